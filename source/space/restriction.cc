#include "space/restriction.h"

#include "base/phases.h"
#include "space/list_resolver.h"

namespace lobatto::internal
{
GeneralConstraints::GeneralConstraints(const Numbering &numbering, const DofSet &dofs,
                                       const Buffer<Index> &positions_of_dofs)
{
  Backend &backend = *numbering.backend;
  dofs.for_each([&](const Index dof) {
    for (const Summand summand : numbering.constraints.of(dof)) {
      host_positions.push_back(summand.dof);
      host_weights.push_back(summand.weight);
    }
    host_starts.push_back(host_positions.size());
  });
  if (size() == 0)
    return;
  host_positions = entries_at(backend, positions_of_dofs.data(), host_positions);
  starts = Buffer<Size>(backend, host_starts);
  positions = Buffer<Index>(backend, host_positions);
  weights = Buffer<double>(backend, host_weights);
}

BrickSelection::BrickSelection(const Restriction &restriction, const Size group, const bool hanging,
                               const std::vector<Index> &numbers)
    : picks{nullptr, numbers.front(), restriction.order.bricks[group].first_inner,
            hanging ? restriction.bricks[group].masks.data() : nullptr},
      shells(restriction.bricks[group].shells.data())
{
  if (numbers.back() - numbers.front() < numbers.size())
    return;
  device_numbers = Buffer<Index>(restriction.layout->backend(), numbers);
  picks.numbers = device_numbers.data();
}

Restriction::Restriction(const Mesh &mesh, const Basis &basis, const Numbering &numbering,
                         std::vector<BrickGroup> groups, std::optional<OwnedNames> user_owned)
{
  const PhaseScope phase(Phase::numbering);
  const DofTable &dofs = numbering.dofs;
  const Communicator &ranks = dofs.communicator();
  Backend &backend = mesh.backend();
  Buffer<Index> positions;
  ranks.agree(
      [&] { order = DofOrder(mesh, basis.degree(), numbering, std::move(groups), positions); });
  std::vector<Index> of_ghosts;
  ghost_plan = plan_ghosts(backend, dofs, &positions, of_ghosts);
  backend.upload(positions.data() + dofs.n_owned(), of_ghosts.data(),
                 sizeof(Index) * of_ghosts.size());
  layout = std::make_shared<VectorLayout>(mesh.device, ranks, dofs.owned(), std::move(positions),
                                          std::move(user_owned));

  const PhaseScope inner_phase(Phase::lists);
  ranks.agree([&] { resolve_lists(mesh, basis, numbering, *this); });
  n_unknowns =
      ranks.sum(GlobalIndex(n_owned() - numbering.constraints.present().count_below(n_owned())));
}
} // namespace lobatto::internal
