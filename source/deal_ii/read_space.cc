#include "deal_ii/read_space.h"

#include "base/phases.h"
#include "deal_ii/index_sets.h"
#include "deal_ii/read_cells.h"
#include "deal_ii/read_constraints.h"
#include "deal_ii/read_continuous.h"
#include "deal_ii/read_element.h"
#include "deal_ii/read_skeleton.h"
#include "deal_ii/stale_dofs.h"

#include <deal.II/base/quadrature_lib.h>

namespace lobatto::internal
{
namespace
{
template <int dim>
TriangulationWatch watch(const dealii::Triangulation<dim> &mesh)
{
  const auto changed = std::make_shared<std::atomic<bool>>(false);
  return {&mesh, changed,
          std::make_shared<boost::signals2::scoped_connection>(
              mesh.signals.any_change.connect([changed] { *changed = true; }))};
}

/// One pass over the cells gives the mesh, and fills the numbering's `cell_dofs`.
template <int dim>
std::shared_ptr<const Mesh>
read_mesh_and_dofs(const std::shared_ptr<Backend> &device, const CellSelection<dim> &cells,
                   const dealii::Mapping<dim> &mapping, const Rule &rule,
                   const ElementDescription &element, Numbering &numbering, BrickRoles &roles)
{
  const Size n_cells = cells.n_owned_cells();
  GeometryReader<dim> geometry(mapping, cells, rule, n_cells);
  Tree tree;
  UserCells user{watch(cells.mesh()), {}, {}, cells.n_indices()};
  tree.reserve(n_cells);
  user.material_ids.reserve(n_cells);
  user.cell_indices.reserve(n_cells);
  std::vector<dealii::types::global_dof_index> names(element.n_dofs_per_cell);
  numbering.cell_dofs = Buffer<Index>(*device, n_cells * numbering.list_width);
  Buffer<Index>::Writer lists(numbering.cell_dofs, numbering.list_width);
  const GlobalIndex n_dofs = cells.n_dofs();
  cells.for_each_owned_cell([&](const CellIterator<dim> &cell, const TreePosition &position) {
    cells.require_no_refinement_edge(cell);
    require(tree.size() < n_cells,
            "The triangulation has more locally owned cells than it counts.");
    tree.push_back(position);
    user.material_ids.push_back(cell->material_id());
    user.cell_indices.push_back(cells.index_of(cell));
    geometry.add(cell);
    cells.get_dofs(cell, names);
    write_cell_dofs(element, names, n_dofs, numbering.dofs, lists.next_row());
  });
  require(tree.size() == n_cells,
          "The triangulation has fewer locally owned cells than it counts.");
  lists.finish();
  roles = std::move(geometry.brick_roles);
  return std::make_shared<Mesh>(device, std::move(tree), std::move(geometry.shapes),
                                std::move(geometry.boundary), std::move(user));
}
} // namespace

template <int dim>
std::shared_ptr<const FunctionSpace>
read_space(const std::shared_ptr<Backend> &device, const Communicator &ranks,
           const dealii::Mapping<dim> &mapping, const dealii::DoFHandler<dim> &dof_handler,
           const std::optional<unsigned int> level,
           const dealii::AffineConstraints<double> &constraints,
           const dealii::Quadrature<1> *quadrature)
{
  const PhaseScope phase(Phase::reading);
  const ElementDescription element =
      ranks.agree_on([&] { return read_element(dof_handler, quadrature); });
  const CellSelection<dim> cells(dof_handler, level);
  ranks.agree(
      [&] { level ? require_current_level_dofs(dof_handler) : require_current_dofs(dof_handler); });
  const dealii::IndexSet &owned = cells.owned_dofs();

  const std::shared_ptr<Backend> reader = ranks.crew() != nullptr ? cpu_backend() : device;
  std::shared_ptr<const Mesh> mesh;
  const Basis &basis = element.fields[0].basis;
  Numbering numbering = numbering_for(*reader, element.fields, dim);
  BrickRoles roles;
  ranks.agree([&] {
    numbering.dofs = DofTable(ranks, names_of(owned));
    mesh = read_mesh_and_dofs(reader, cells, mapping, basis.rule, element, numbering, roles);
  });
  if (!element.fields[0].is_continuous)
    ranks.agree([&] {
      require(constraints.n_constraints() == 0,
              "A discontinuous space takes no constraints, but got ", constraints.n_constraints(),
              ". Impose boundary values with the physics' with_dirichlet, and periodicity with the "
              "triangulation's add_periodicity.");
      numbering.skeleton =
          SkeletonReader<dim>(mapping, cells, *mesh, basis.rule, ranks.size()).read();
      numbering.read_continuous = continuous_reader(cells, mesh, ranks);
    });
  read_constraints(constraints, owned.size(), numbering);
  Inhomogeneities values = ranks.agree_on([&] {
    return read_inhomogeneities(constraints, numbering.dofs.owned(),
                                numbering.constraints.present());
  });
  auto space =
      make_user_space(device, std::move(mesh), basis, std::move(numbering), std::move(roles));
  space->field_constraints.set_values(std::move(values));
  return space;
}

#define LOBATTO_INSTANTIATE(dim)                                                                   \
  template std::shared_ptr<const FunctionSpace> read_space(                                        \
      const std::shared_ptr<Backend> &, const Communicator &, const dealii::Mapping<dim> &,        \
      const dealii::DoFHandler<dim> &, std::optional<unsigned int>,                                \
      const dealii::AffineConstraints<double> &, const dealii::Quadrature<1> *);
LOBATTO_INSTANTIATE(1)
LOBATTO_INSTANTIATE(2)
LOBATTO_INSTANTIATE(3)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
