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
  const Line *find(const Index dof) const
  {
    return has(dof) ? &lines[numbers[pages[dof / page_size] + dof % page_size]] : nullptr;
  }

  bool has(const Index dof) const
  {
    return dof / page_size < present.size() && (present[dof / page_size] & bit_of(dof)) != 0;
  }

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

  /// A line travels as a record that names its DoF, then one record for each term.
  struct Record
  {
    GlobalIndex name;
    double weight;
    int owner;
    int n_terms;
  };
  using Mail = std::vector<std::vector<Record>>;

  /// Sends the lines of `recipients[r]` to rank r, and returns what arrives. `new_owner`, if given,
  /// replaces the owners of their terms. Collective.
  Mail send(const DofTable &table, const DofTable::ByRank &recipients,
            const std::function<int(int)> &new_owner = nullptr) const;

  /// Fills the DoFs that have no line. May add ghosts to `table`.
  void receive(DofTable &table, const Mail &mail);

private:
  /// One substitution in the line of `dof`. Returns whether it changed.
  bool resolve(Index dof);

  static constexpr Index page_size = 64;
  static std::uint64_t bit_of(const Index dof) { return std::uint64_t(1) << (dof % page_size); }

  // A word for each page of DoFs. The bits stay in the cache, where most look-ups end.
  std::vector<std::uint64_t> present;
  // Where each page starts in `numbers`. Most have no line, and take no room there.
  std::vector<Index> pages;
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
