#pragma once

#include "algebra/owned_names.h"
#include "base/communicator.h"

#include <unordered_map>
#include <vector>

namespace lobatto::internal
{
/// The DoFs that a rank knows, by a local number: first its own in the order of their global names,
/// then ghosts as they turn up.
class DofTable
{
public:
  DofTable() = default;

  DofTable(Communicator communicator, OwnedNames owned);

  const Communicator &communicator() const { return ranks; }
  Index n_owned() const { return owned_names.size(); }
  Index size() const { return n_owned() + static_cast<Index>(ghost_names.size()); }
  const OwnedNames &owned() const { return owned_names; }

  GlobalIndex name(const Index dof) const
  {
    return dof < n_owned() ? owned_names[dof] : ghost_names[dof - n_owned()];
  }

  int owner(const Index dof) const
  {
    return dof < n_owned() ? ranks.rank() : ghost_owners[dof - n_owned()];
  }

  /// Finds the owners of all ghosts. Throws unless each name below `n_names` has exactly one;
  /// `what` says what they name. Collective.
  void find_owners(GlobalIndex n_names, const char *what);

  /// `no_index` if the name is not known.
  Index find(const GlobalIndex name) const
  {
    const Index own = owned_names.find(name);
    return own != no_index ? own : find_ghost(name);
  }

  /// Without an owner, `find_owners` must follow.
  Index find_or_add(const GlobalIndex name, const int owner = -1)
  {
    const Index known = find(name);
    return known != no_index ? known : add_ghost(name, owner);
  }

  /// Lists of DoFs, one for each rank.
  using ByRank = std::vector<std::vector<Index>>;

  /// The ghosts that are `selected`, or all of them if that is empty.
  ByRank ghosts_by_owner(const std::vector<bool> &selected = {}) const;

  /// Tells the owners of `ghosts`. Returns the owned DoFs that each rank has named. Collective.
  ByRank request(const ByRank &ghosts) const;

  /// Gives each ghost's entry of `values` that of its owner. Collective.
  void import_ghosts(std::vector<GlobalIndex> &values) const;

  /// Sets the flag of each owned DoF that some rank has flagged as a ghost. Collective.
  void flag_at_owners(std::vector<bool> &flags) const;

private:
  Index find_ghost(GlobalIndex name) const;
  Index add_ghost(GlobalIndex name, int owner);

  Communicator ranks;
  OwnedNames owned_names;
  std::vector<GlobalIndex> ghost_names;
  std::vector<int> ghost_owners;
  std::unordered_map<GlobalIndex, Index> ghost_numbers;
};
} // namespace lobatto::internal
