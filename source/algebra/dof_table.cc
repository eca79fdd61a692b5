#include "algebra/dof_table.h"

#include "base/fail.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
/// Consecutive names that one rank owns.
struct Claim
{
  GlobalIndex begin, end;
  std::int64_t owner;
};
} // namespace

DofTable::DofTable(Communicator communicator, OwnedNames owned)
    : ranks(std::move(communicator)), owned_names(std::move(owned))
{
}

Index DofTable::add_ghost(const GlobalIndex name, const int owner)
{
  ghost_names.push_back(name);
  ghost_owners.push_back(owner);
  const bool grows = 2 * ghost_names.size() > ghost_slots.size();
  if (grows)
    ghost_slots.assign(4 * ghost_slots.size(), no_index);
  for (Index ghost = grows ? 0 : ghost_names.size() - 1; ghost < ghost_names.size(); ++ghost)
    ghost_slots[slot_of(ghost_names[ghost])] = ghost;
  return size() - 1;
}

// Each rank keeps the directory for an equal share of the names, so that none needs all of it.
void DofTable::find_owners(const GlobalIndex n_names, const char *what)
{
  const GlobalIndex share = n_names / ranks.size() + 1;
  const auto keeper_of = [&](const GlobalIndex name) {
    return std::min<Size>(name / share, ranks.size() - 1);
  };

  std::vector<std::vector<Claim>> claims(ranks.size());
  for (auto [begin, end] : owned_names.ranges())
    while (begin < end) {
      const GlobalIndex stop = std::min(end, (begin / share + 1) * share);
      claims[keeper_of(begin)].push_back({begin, stop, ranks.rank()});
      begin = stop;
    }
  std::vector<Claim> directory;
  for (const auto &of_rank : ranks.exchange(claims))
    directory.insert(directory.end(), of_rank.begin(), of_rank.end());
  std::sort(directory.begin(), directory.end(),
            [](const Claim &a, const Claim &b) { return a.begin < b.begin; });

  std::vector<std::vector<GlobalIndex>> mail(ranks.size());
  for (const GlobalIndex name : ghost_names)
    mail[keeper_of(name)].push_back(name);
  mail = ranks.exchange(mail);
  ranks.agree([&] {
    const auto require_one_owner = [&](const bool holds, const GlobalIndex name) {
      require(holds, what, " ", name, " is not owned by exactly one rank.");
    };
    GlobalIndex next = std::min(n_names, share * ranks.rank());
    for (const Claim &claim : directory) {
      require_one_owner(claim.begin == next, std::min(claim.begin, next));
      next = claim.end;
    }
    require_one_owner(next >= std::min(n_names, share * (ranks.rank() + 1)), next);
    for (auto &questions : mail)
      for (GlobalIndex &name : questions) {
        require_one_owner(name < next, name);
        name = std::partition_point(directory.begin(), directory.end(), [&](const Claim &claim) {
                 return claim.end <= name;
               })->owner;
      }
  });
  mail = ranks.exchange(mail);
  std::vector<Size> n_read(ranks.size());
  for (Size k = 0; k < ghost_names.size(); ++k) {
    const Size keeper = keeper_of(ghost_names[k]);
    ghost_owners[k] = static_cast<int>(mail[keeper][n_read[keeper]++]);
  }
}

DofTable::ByRank DofTable::ghosts_by_owner(const DofSet *selected) const
{
  ByRank ghosts(ranks.size());
  for (Index dof = n_owned(); dof < size(); ++dof)
    if (selected == nullptr || selected->contains(dof))
      ghosts[owner(dof)].push_back(dof);
  return ghosts;
}

DofTable::ByRank DofTable::request(const ByRank &ghosts) const
{
  std::vector<std::vector<GlobalIndex>> names(ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank)
    for (const Index ghost : ghosts[rank])
      names[rank].push_back(name(ghost));
  names = ranks.exchange(names);
  ByRank requested(ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank)
    for (const GlobalIndex wanted : names[rank])
      requested[rank].push_back(find(wanted));
  return requested;
}

std::vector<GlobalIndex> DofTable::ask_owners(const ByRank &ghosts,
                                              const std::function<GlobalIndex(Index)> &value) const
{
  const std::vector<std::vector<GlobalIndex>> replies = fetch(ghosts, value);
  std::vector<GlobalIndex> values(ghost_names.size(), no_name);
  for (int rank = 0; rank < ranks.size(); ++rank)
    for (Size k = 0; k < ghosts[rank].size(); ++k)
      values[ghosts[rank][k] - n_owned()] = replies[rank][k];
  return values;
}

void DofTable::flag_at_owners(DofSet &set) const
{
  for (const auto &dofs : request(ghosts_by_owner(&set)))
    for (const Index dof : dofs)
      set.insert(dof);
}
} // namespace lobatto::internal
