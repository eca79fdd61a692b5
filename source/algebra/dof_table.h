#pragma once

#include "algebra/dof_set.h"
#include "algebra/owned_names.h"
#include "backend/portable/random.h"
#include "base/communicator.h"

#include <vector>

namespace lobatto::internal
{
/// The DoFs that a rank knows, by a local number: first its own, then ghosts as they turn up.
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

  /// The ghosts that are `selected`, or all of them if that is null.
  ByRank ghosts_by_owner(const DofSet *selected = nullptr) const;

  /// Tells the owners of `ghosts`. Returns the owned DoFs that each rank has named. Collective.
  ByRank request(const ByRank &ghosts) const;

  /// `value(dof)` on the owner of each of `ghosts`, in their order. Collective.
  template <typename Value>
  auto fetch(const ByRank &ghosts, const Value &value) const
  {
    const ByRank requested = request(ghosts);
    std::vector<std::vector<decltype(value(0))>> replies(ranks.size());
    for (int rank = 0; rank < ranks.size(); ++rank)
      for (const Index dof : requested[rank])
        replies[rank].push_back(value(dof));
    return ranks.exchange(replies);
  }

  /// By ghost: `value(dof)` on its owner for those of `ghosts`, else `no_name`. Collective.
  std::vector<GlobalIndex> ask_owners(const ByRank &ghosts,
                                      const std::function<GlobalIndex(Index)> &value) const;

  /// Adds each owned DoF that some rank has in its set as a ghost. Collective.
  void flag_at_owners(DofSet &set) const;

  const std::vector<GlobalIndex> &names_of_ghosts() const { return ghost_names; }

private:
  /// Where the name is in `ghost_slots`, or would be.
  Size slot_of(const GlobalIndex name) const
  {
    // Neighbouring names get neighbouring slots, and so share cache lines.
    const Size mask = ghost_slots.size() - 1;
    Size slot = (scramble(name / 16) * 16 + name % 16) & mask;
    while (ghost_slots[slot] != no_index && ghost_names[ghost_slots[slot]] != name)
      slot = (slot + 17) & mask;
    return slot;
  }

  Index find_ghost(const GlobalIndex name) const
  {
    const Index ghost = ghost_slots[slot_of(name)];
    return ghost != no_index ? n_owned() + ghost : no_index;
  }

  Index add_ghost(GlobalIndex name, int owner);

  Communicator ranks;
  OwnedNames owned_names;
  std::vector<GlobalIndex> ghost_names;
  std::vector<int> ghost_owners;
  /// An open hash table of ghosts, at most half full. Unlike `std::unordered_map`, it needs no
  /// allocation for each ghost.
  std::vector<Index> ghost_slots = std::vector<Index>(16, no_index);
};
} // namespace lobatto::internal
