#include "space/restriction.h"

#include "space/list_resolver.h"

#include <algorithm>
#include <cmath>

namespace lobatto::internal
{
namespace
{
/// Whether the mapping leaves the bricks as the triangulation has them: equal Cartesian cells.
bool bricks_are_cartesian(const Mesh &mesh, const DofOrder &order)
{
  for (const BrickGroup &group : order.bricks)
    for (const Index first : group.first_cells)
      for (Index cell = first; cell < first + group.n_cells(mesh.dim); ++cell) {
        if (mesh.shapes.kind(cell) != Geometry::cartesian)
          return false;
        for (int d = 0; d < mesh.dim; ++d)
          if (const double width = mesh.shapes.width(first, d);
              std::abs(mesh.shapes.width(cell, d) - width) > 2 * geometric_round_off * width)
            return false;
      }
  return true;
}

/// Inner DoFs are finished by their one cell or brick, unless constraints tie them to others.
Index first_entangled_position(const Restriction &restriction, const Substitutions &constraints)
{
  Index first = std::min(restriction.n_owned(), restriction.ghost_plan.lowest_shared_position);
  for (const Index dof : constraints.dofs()) {
    first = std::min(first, restriction.positions[dof]);
    for (const Summand &summand : *constraints.find(dof))
      first = std::min(first, restriction.positions[summand.dof]);
  }
  return first;
}

void upload_rows(Backend &backend, GeneralConstraints &general)
{
  std::vector<Size> starts = {0};
  std::vector<Index> masters;
  std::vector<double> weights;
  for (const Combination &combination : general.combinations) {
    for (const Summand &summand : combination) {
      masters.push_back(summand.dof);
      weights.push_back(summand.weight);
    }
    starts.push_back(masters.size());
  }
  general.starts = Buffer<Size>(backend, starts);
  general.positions = Buffer<Index>(backend, masters);
  general.weights = Buffer<double>(backend, weights);
}
} // namespace

Restriction::Restriction(const Mesh &mesh, const Basis &basis, const Numbering &numbering,
                         const BrickWidths &brick_widths)
    : order(mesh, basis.degree(), numbering, brick_widths), positions(std::move(order.positions))
{
  const DofTable &dofs = numbering.dofs;
  layout =
      std::make_shared<VectorLayout>(mesh.device, dofs.communicator(), dofs.owned(), positions);
  ghost_plan = plan_ghosts(mesh.backend(), dofs, positions);
  dofs.communicator().agree([&] {
    ListResolver resolver(mesh, basis, numbering, *this);
    const Index entangled = first_entangled_position(*this, numbering.constraints);
    n_cell_exclusive = entangled >= order.end_of_cell_interiors ? order.end_of_cell_interiors : 0;
    if (entangled >= order.end_of_brick_interiors && bricks_are_cartesian(mesh, order))
      for (BrickGroup &group : order.bricks)
        bricks.push_back(resolver.resolve_bricks(group));
    cell_lists = std::make_shared<ResolvedLists>(resolver.resolve_cells(!bricks.empty()));
    upload_rows(mesh.backend(), general);

    std::vector<unsigned char> flags(n_owned());
    n_unknowns = n_owned();
    for (const Index dof : numbering.constraints.dofs())
      if (dof < n_owned()) {
        flags[positions[dof]] = 1;
        --n_unknowns;
      }
    is_constrained = Buffer<unsigned char>(mesh.backend(), flags);
  });
  n_unknowns = dofs.communicator().sum(n_unknowns);
}
} // namespace lobatto::internal
