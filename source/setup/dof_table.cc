#include "setup/dof_table.h"

namespace lobatto::internal
{
DofTable::DofTable(Communicator communicator, OwnedNames owned)
    : ranks(std::move(communicator)), owned_names(std::move(owned))
{
}

Index DofTable::find_ghost(const GlobalIndex name) const
{
  const auto ghost = ghost_numbers.find(name);
  return ghost != ghost_numbers.end() ? ghost->second : no_index;
}

Index DofTable::add_ghost(const GlobalIndex name, const int owner)
{
  const Index dof = size();
  ghost_numbers.emplace(name, dof);
  ghost_names.push_back(name);
  ghost_owners.push_back(owner);
  return dof;
}

DofTable::ByRank DofTable::ghosts_by_owner(const std::vector<bool> &selected) const
{
  ByRank ghosts(ranks.size());
  for (Index dof = n_owned(); dof < size(); ++dof)
    if (selected.empty() || selected[dof])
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

void DofTable::flag_at_owners(std::vector<bool> &flags) const
{
  for (const auto &dofs : request(ghosts_by_owner(flags)))
    for (const Index dof : dofs)
      flags[dof] = true;
}
} // namespace lobatto::internal
