#include "deal_ii/read_space.h"

#include "base/huge_pages.h"
#include "deal_ii/index_sets.h"
#include "deal_ii/read_cells.h"
#include "deal_ii/read_constraints.h"
#include "deal_ii/read_element.h"
#include "deal_ii/stale_dofs.h"
#include "deal_ii/versions.h"

#include <deal.II/base/quadrature_lib.h>

namespace lobatto::internal
{
namespace
{
template <int dim>
void watch(const dealii::Triangulation<dim> &mesh, UserCells &user)
{
  user.triangulation = &mesh;
  user.changed = std::make_shared<std::atomic<bool>>(false);
  user.watch = std::make_shared<boost::signals2::scoped_connection>(
      mesh.signals.any_change.connect([changed = user.changed] { *changed = true; }));
}

/// Appends the DoFs of a cell, which has these `names` in deal.II's order.
void append_cell_dofs(const ElementDescription &element,
                      const std::vector<dealii::types::global_dof_index> &names,
                      const GlobalIndex n_dofs, Numbering &numbering)
{
  auto low = names[0], high = names[0];
  for (const auto name : names) {
    low = std::min(low, name);
    high = std::max(high, name);
  }
  if (high >= n_dofs)
    fail("The DoFHandler does not fit its mesh. Call distribute_dofs after refining.");
  const auto append = [&](const auto &local_number) {
    numbering.cell_dofs.resize(numbering.cell_dofs.size() + names.size());
    std::transform(element.cell_dof_numbers.begin(), element.cell_dof_numbers.end(),
                   numbering.cell_dofs.end() - names.size(),
                   [&](const unsigned int number) { return local_number(names[number]); });
  };
  if (const OwnedNames &owned = numbering.dofs.owned(); owned.spans(low, high))
    append([first = owned[0]](const GlobalIndex name) { return Index(name - first); });
  else
    append([&](const GlobalIndex name) { return numbering.dofs.find_or_add(name); });
}

/// One pass over the cells gives the mesh, and fills the numbering's `cell_dofs`.
template <int dim>
std::shared_ptr<const Mesh>
read_mesh_and_dofs(const std::shared_ptr<Backend> &device, const CellSelection<dim> &cells,
                   GeometryReader<dim> &geometry, const ElementDescription &element,
                   Numbering &numbering)
{
  std::vector<TreePosition> tree;
  UserCells user;
  user.n_cell_indices = cells.n_indices();
  std::vector<dealii::types::global_dof_index> names(element.cell_dof_numbers.size());
  // Growing the largest array step by step would touch twice the memory.
  Size n_cells = 0;
  cells.for_each_owned_cell([&](const auto &, const auto &) { ++n_cells; });
  numbering.cell_dofs = large_vector<Index>(n_cells * names.size());
  const GlobalIndex n_dofs = cells.n_dofs();
  cells.for_each_owned_cell([&](const CellIterator<dim> &cell, const TreePosition &position) {
    cells.require_no_refinement_edge(cell);
    tree.push_back(position);
    user.material_ids.push_back(cell->material_id());
    user.cell_indices.push_back(cells.index_of(cell));
    geometry.add(cell);
    cells.get_dofs(cell, names);
    append_cell_dofs(element, names, n_dofs, numbering);
  });
  watch(cells.mesh(), user);
  return std::make_shared<Mesh>(device, std::move(tree), std::move(geometry.shapes),
                                std::move(geometry.boundary), std::move(user));
}
} // namespace

template <int dim>
std::shared_ptr<const FunctionSpace>
read_space(const std::shared_ptr<Backend> &device, const dealii::Mapping<dim> &mapping,
           const dealii::DoFHandler<dim> &dof_handler, const std::optional<unsigned int> level,
           const dealii::AffineConstraints<double> &constraints,
           const dealii::Quadrature<1> *quadrature)
{
  const ElementDescription element = read_element(dof_handler);
  const CellSelection<dim> cells(dof_handler, level);
  const Communicator ranks(communicator_of(dof_handler));
  ranks.agree(
      [&] { level ? require_current_level_dofs(dof_handler) : require_current_dofs(dof_handler); });
  const dealii::IndexSet &owned = cells.owned_dofs();

  std::shared_ptr<const Mesh> mesh;
  Basis basis;
  Numbering numbering{element.n_components, element.cell_dof_numbers.size() / element.n_components};
  BrickWidths brick_widths;
  ranks.agree([&] {
    constexpr GlobalIndex limit = GlobalIndex(1) << 31U;
    require(owned.n_elements() < limit, "A rank owns ", owned.n_elements(),
            " DoFs, but the limit is ", limit, ". Use more ranks.");
    basis = Basis(
        element.nodes,
        read_rule(quadrature != nullptr ? *quadrature : dealii::QGauss<1>(element.nodes.size())));
    numbering.dofs = DofTable(ranks, names_of(owned));
    GeometryReader<dim> geometry(mapping, cells, basis.rule);
    mesh = share_mesh(read_mesh_and_dofs(device, cells, geometry, element, numbering), basis.rule);
    brick_widths = std::move(geometry.brick_widths);
  });
  read_constraints(constraints, owned.size(), numbering);
  ranks.agree([&] { numbering.inhomogeneities = read_inhomogeneities(constraints, numbering); });
  return std::make_shared<FunctionSpace>(std::move(mesh), std::move(basis), std::move(numbering),
                                         std::move(brick_widths));
}

#define LOBATTO_INSTANTIATE(dim)                                                                   \
  template std::shared_ptr<const FunctionSpace> read_space(                                        \
      const std::shared_ptr<Backend> &, const dealii::Mapping<dim> &,                              \
      const dealii::DoFHandler<dim> &, std::optional<unsigned int>,                                \
      const dealii::AffineConstraints<double> &, const dealii::Quadrature<1> *);
LOBATTO_INSTANTIATE(1)
LOBATTO_INSTANTIATE(2)
LOBATTO_INSTANTIATE(3)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
