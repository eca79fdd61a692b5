#include "space/function_space.h"

#include "base/fail.h"
#include "base/phases.h"
#include "space/gather_numbering.h"

namespace lobatto::internal
{
FunctionSpace::FunctionSpace(std::shared_ptr<const Mesh> shared_mesh, Basis field_basis,
                             Numbering field_numbering, std::vector<BrickGroup> bricks,
                             std::shared_ptr<const SpaceOrigin> shared_origin)
    : bytes(shared_mesh->backend().allocated_bytes()), mesh(std::move(shared_mesh)),
      basis(std::move(field_basis)), numbering(std::move(field_numbering)),
      origin(std::move(shared_origin)),
      restriction(*mesh, basis, numbering, std::move(bricks),
                  origin ? std::optional(origin->owned) : std::nullopt)
{
  bytes = backend().allocated_bytes() - bytes + sizeof(Index) * numbering.cell_dofs.size();
}

void FunctionSpace::require_current() const
{
  require(mesh->is_current(),
          "The mesh was refined or cleared after the Space was built. Build a new Space.");
}

std::shared_ptr<const FunctionSpace> make_user_space(const std::shared_ptr<Backend> &device,
                                                     std::shared_ptr<const Mesh> mesh, Basis basis,
                                                     Numbering numbering, BrickRoles roles)
{
  const Communicator ranks = numbering.dofs.communicator();
  std::shared_ptr<const SpaceOrigin> origin;
  if (ranks.crew() != nullptr) {
    const PhaseScope phase(Phase::hand_over);
    origin = std::make_shared<SpaceOrigin>(SpaceOrigin{
        mesh, CellGathering(Gathering(ranks), *mesh), numbering.dofs.owned(),
        numbering.constraints.present(), numbering.constraints.combined(), numbering.skeleton});
    mesh = origin->gathering.move_mesh(*mesh, device, basis.rule);
    roles = origin->gathering.move(roles);
    numbering = gather_numbering(origin->gathering, numbering, *device);
  }
  const PhaseScope phase(Phase::numbering);
  mesh = share_mesh(std::move(mesh), basis.rule);
  ranks.agree([&] { mesh->device_shapes.require_positive_curved_cells(basis.rule); });
  std::vector<BrickGroup> bricks =
      numbering.is_mixed() ? std::vector<BrickGroup>()
                           : find_bricks(*mesh, basis.degree(), numbering.n_components, roles);
  return std::make_shared<FunctionSpace>(std::move(mesh), std::move(basis), std::move(numbering),
                                         std::move(bricks), std::move(origin));
}
} // namespace lobatto::internal
