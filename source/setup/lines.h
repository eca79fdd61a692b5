#pragma once

#include "setup/dof_table.h"

#include <vector>

namespace lobatto::internal
{
struct Term
{
  Index dof;
  double weight;
};

/// A linear combination of DoFs.
using Line = std::vector<Term>;

/// Sorts by DoF, merges repeated ones, and drops weights of at most `negligible`.
void simplify(Line &line, double negligible);

/// A line for some of the DoFs of a `DofTable`: homogeneous constraints, or rows of an
/// interpolation.
class Lines
{
public:
  /// Null if the DoF has no line. Valid until the next `set`.
  const Line *find(const Index dof) const { return has(dof) ? &lines[numbers[dof]] : nullptr; }

  bool has(const Index dof) const { return dof < present.size() && present[dof]; }

  void set(Index dof, Line line);
  void erase(Index dof);

  /// The DoFs that have a line, ascending.
  std::vector<Index> dofs() const;

  /// `line`, with each DoF that has a line replaced by that. Simplified.
  Line substitute(const Line &line) const;

  /// Gives each ghost its owner's line, or none. May add ghosts to `table`. Collective.
  void pull_from_owners(DofTable &table);

  /// Gives each owned DoF that has no line one from a rank that has it as a ghost. Collective.
  void push_to_owners(DofTable &table);

  /// Substitutes until no line names a DoF that has one, on any rank. Collective.
  void close(DofTable &table);

private:
  /// Sends the lines of `recipients[r]` to rank r. Incoming ones fill the DoFs that have none.
  void send(DofTable &table, const DofTable::ByRank &recipients);

  /// One substitution in the line of `dof`. Returns whether it changed.
  bool resolve(Index dof);

  // The bits stay in the cache, where most look-ups end.
  std::vector<bool> present;
  std::vector<Index> numbers;
  std::vector<Line> lines;
};

/// What a DoF is to a kernel's index list: itself, the one DoF that it equals, or `no_index` for
/// zero. `needs_line` if it is none of these.
constexpr Index needs_line = no_index - 1;

inline Index direct_index(const Lines &constraints, const Index dof)
{
  const Line *line = constraints.find(dof);
  if (line == nullptr)
    return dof;
  if (line->empty())
    return no_index;
  return line->size() == 1 && magnitude(line->front().weight - 1) < 1e-14 ? line->front().dof
                                                                          : needs_line;
}
} // namespace lobatto::internal
