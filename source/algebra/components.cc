#include "algebra/components.h"

namespace lobatto::internal
{
std::vector<Representative>
connect_across_ranks(const DofTable &dofs, const std::vector<Index> &members, DisjointSets &groups)
{
  const Communicator &ranks = dofs.communicator();
  std::vector<Representative> chosen;
  chosen.reserve(members.size());
  for (const Index dof : members)
    chosen.push_back({dofs.name(dof), dofs.owner(dof)});
  const auto offer = [&](const Index item, const Representative candidate) {
    Representative &known = chosen[groups.first_of(item)];
    const bool is_better = scramble(candidate.name) < scramble(known.name);
    if (is_better)
      known = candidate;
    return is_better;
  };
  for (Index item = 0; item < members.size(); ++item)
    offer(item, chosen[item]);

  DofTable::ByRank ghosts = dofs.ghosts_by_owner(), requested = dofs.request(ghosts);
  for (DofTable::ByRank *lists : {&ghosts, &requested})
    for (std::vector<Index> &list : *lists)
      for (Index &dof : list)
        dof = Index(std::lower_bound(members.begin(), members.end(), dof) - members.begin());
  const auto pass_on = [&](const DofTable::ByRank &from, const DofTable::ByRank &to) {
    std::vector<std::vector<Representative>> mail(ranks.size());
    for (int rank = 0; rank < ranks.size(); ++rank)
      for (const Index item : from[rank])
        mail[rank].push_back(chosen[groups.first_of(item)]);
    mail = ranks.exchange(mail);
    bool changed = false;
    for (int rank = 0; rank < ranks.size(); ++rank)
      for (Size k = 0; k < to[rank].size(); ++k)
        changed = offer(to[rank][k], mail[rank][k]) || changed;
    return changed;
  };
  for (bool changed = true; ranks.any(changed);) {
    changed = pass_on(ghosts, requested);
    changed = pass_on(requested, ghosts) || changed;
  }

  for (Index item = 0; item < members.size(); ++item)
    chosen[item] = chosen[groups.first_of(item)];
  return chosen;
}
} // namespace lobatto::internal
