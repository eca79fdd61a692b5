#pragma once

#include "algebra/dof_table.h"

#include <vector>

namespace lobatto::internal
{
struct Summand
{
  Index dof;
  double weight;
};

/// A linear combination of DoFs.
using Combination = std::vector<Summand>;

/// Sorts by DoF, merges repeated ones, and drops weights of at most `negligible`.
void simplify(Combination &combination, double negligible);

/// A combination of other DoFs for some of the DoFs of a `DofTable`: homogeneous constraints, or
/// rows of an interpolation.
class Substitutions
{
public:
  /// Null if the DoF has no combination. Valid until the next `set`.
  const Combination *find(const Index dof) const
  {
    return has(dof) ? &combinations[numbers[pages[dof / page_size] + dof % page_size]] : nullptr;
  }

  bool has(const Index dof) const
  {
    return dof / page_size < present.size() && (present[dof / page_size] & bit_of(dof)) != 0;
  }

  void set(Index dof, Combination combination);
  void erase(Index dof);

  /// The DoFs that have a combination, ascending.
  std::vector<Index> dofs() const;

  /// `combination`, with each DoF that has a combination replaced by that. Simplified.
  Combination substitute(const Combination &combination) const;

  /// Gives each ghost its owner's combination, or none. May add ghosts to `table`. Collective.
  void pull_from_owners(DofTable &table);

  /// Gives each owned DoF that has no combination one from a rank that has it as a ghost.
  /// Collective.
  void push_to_owners(DofTable &table);

  /// Substitutes until no combination names a DoF that has one, on any rank. Collective.
  void close(DofTable &table);

  /// A combination travels as a record that names its DoF, then one record for each summand.
  struct Record
  {
    GlobalIndex name;
    double weight;
    int owner;
    int n_summands;
  };
  using Mail = std::vector<std::vector<Record>>;

  /// Sends the combinations of `recipients[r]` to rank r, and returns what arrives. `new_owner`, if
  /// given, replaces the owners of their summands. Collective.
  Mail send(const DofTable &table, const DofTable::ByRank &recipients,
            const std::function<int(int)> &new_owner = nullptr) const;

  /// Fills the DoFs that have no combination. May add ghosts to `table`.
  void receive(DofTable &table, const Mail &mail);

private:
  /// One substitution in the combination of `dof`. Returns whether it changed.
  bool resolve(Index dof);

  static constexpr Index page_size = 64;
  static std::uint64_t bit_of(const Index dof) { return std::uint64_t(1) << (dof % page_size); }

  // A word for each page of DoFs. The bits stay in the cache, where most look-ups end.
  std::vector<std::uint64_t> present;
  // Where each page starts in `numbers`. Most have no combination, and take no room there.
  std::vector<Index> pages;
  std::vector<Index> numbers;
  std::vector<Combination> combinations;
};

/// What a DoF is to a kernel's index list: itself, the one DoF that it equals, or `no_index` for
/// zero. `needs_combination` if it is none of these.
constexpr Index needs_combination = no_index - 1;

inline Index direct_index(const Substitutions &constraints, const Index dof)
{
  const Combination *combination = constraints.find(dof);
  if (combination == nullptr)
    return dof;
  if (combination->empty())
    return no_index;
  return combination->size() == 1 && magnitude(combination->front().weight - 1) < 1e-14
             ? combination->front().dof
             : needs_combination;
}
} // namespace lobatto::internal
