#include "operators/boundary_values.h"

#include "base/fail.h"

#include <algorithm>
#include <iterator>

namespace lobatto::internal
{
namespace
{
bool has_lower_dof(const DofValue &a, const DofValue &b)
{
  return a.dof < b.dof;
}

/// Where both have a DoF, `fresh` holds.
Inhomogeneities merged(const Inhomogeneities &fresh, const Inhomogeneities &old)
{
  Inhomogeneities all;
  all.reserve(fresh.size() + old.size());
  std::set_union(fresh.begin(), fresh.end(), old.begin(), old.end(), std::back_inserter(all),
                 has_lower_dof);
  return all;
}
} // namespace

BoundaryValues::BoundaryValues(std::shared_ptr<const FunctionSpace> shared_space,
                               BoundaryDofs given)
    : space(std::move(shared_space)), boundary(std::move(given))
{
  const auto is_on_boundary = on_masters([&](const Index dof) {
    return std::binary_search(boundary.dofs.begin(), boundary.dofs.end(), dof) ? 1. : 0.;
  });
  const auto is_apart = [&](const BoundaryDofs::Follower &follower) {
    return std::none_of(follower.masters.begin(), follower.masters.end(),
                        [&](const Summand &master) { return is_on_boundary(master.dof) != 0; });
  };
  auto &followers = boundary.followers;
  followers.erase(std::remove_if(followers.begin(), followers.end(), is_apart), followers.end());
}

std::function<double(Index)>
BoundaryValues::on_masters(const std::function<double(Index)> &value) const
{
  const DofTable &table = boundary.table;
  DofSet masters;
  for (const BoundaryDofs::Follower &follower : boundary.followers)
    for (const Summand &master : follower.masters)
      if (master.dof >= table.n_owned())
        masters.insert(master.dof);
  const DofTable::ByRank ghosts = table.ghosts_by_owner(&masters);
  const auto replies = table.fetch(ghosts, value);
  std::vector<double> of_ghosts(table.size() - table.n_owned());
  for (Size rank = 0; rank < ghosts.size(); ++rank)
    for (Size k = 0; k < ghosts[rank].size(); ++k)
      of_ghosts[ghosts[rank][k] - table.n_owned()] = replies[rank][k];
  return [value, of_ghosts, n_owned = table.n_owned()](const Index dof) {
    return dof < n_owned ? value(dof) : of_ghosts[dof - n_owned];
  };
}

void BoundaryValues::set(const CoefficientSource &source) const
{
  space->require_current();
  Inhomogeneities fresh;
  space->communicator().agree([&] {
    const Index n = source.n_entries;
    require(n == 1 || n == space->numbering.n_components, "The boundary values have ", n,
            " entries, but the space has ", space->numbering.n_components, " components.");
    std::vector<double> values;
    evaluate_anywhere(source, *space, boundary.positions, values);
    for (Size k = 0; k < boundary.dofs.size(); ++k)
      fresh.push_back({boundary.dofs[k], values[k * n + boundary.components[k] % n]});
  });
  const Inhomogeneities all = merged(fresh, space->field_constraints.values());

  const auto value_of = on_masters([&](const Index dof) {
    const auto found = std::lower_bound(all.begin(), all.end(), DofValue{dof, 0}, has_lower_dof);
    return found != all.end() && found->dof == dof ? found->value : 0;
  });
  fresh.clear();
  for (const auto &[dof, inhomogeneity, masters] : boundary.followers) {
    fresh.push_back({dof, inhomogeneity});
    for (const Summand &master : masters)
      fresh.back().value += master.weight * value_of(master.dof);
  }
  space->field_constraints.set_values(merged(fresh, all));
}
} // namespace lobatto::internal
