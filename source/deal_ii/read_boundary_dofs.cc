#include "deal_ii/read_boundary_dofs.h"

#include "deal_ii/index_sets.h"
#include "deal_ii/read_element.h"
#include "deal_ii/versions.h"
#include "mesh/grid_index.h"

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_nothing.h>
#include <deal.II/fe/fe_values.h>

#include <map>

namespace lobatto::internal
{
namespace
{
template <int dim>
void make_hanging_nodes(const dealii::DoFHandler<dim> &dof_handler,
                        dealii::AffineConstraints<double> &constraints)
{
  reinit_constraints(constraints, dof_handler.locally_owned_dofs(),
                     dealii::DoFTools::extract_locally_relevant_dofs(dof_handler));
  dealii::DoFTools::make_hanging_node_constraints(dof_handler, constraints);
  constraints.close();
}

void read_followers(const FunctionSpace &space, const dealii::AffineConstraints<double> &ties,
                    BoundaryDofs &boundary)
{
  require(ties.n_constraints() == 0 || ties.is_closed(),
          "The constraints are not closed. Call close() on them first.");
  for (const auto &line : ties.get_lines())
    if (const Index dof = boundary.table.owned().find(line.index);
        dof != no_index && space.user_constrained().contains(dof)) {
      boundary.followers.push_back({dof, line.inhomogeneity, {}});
      for (const auto &[master, weight] : line.entries)
        boundary.followers.back().masters.push_back({boundary.table.find_or_add(master), weight});
    }
  std::sort(boundary.followers.begin(), boundary.followers.end(),
            [](const auto &a, const auto &b) { return a.dof < b.dof; });
}

/// Calls `visit(id, name, component, point)` for the nodes of the faces with these ids. Ghost cells
/// count, since an owned DoF may be on no own face.
template <int dim, typename Visit>
void for_each_boundary_node(const dealii::Mapping<dim> &mapping,
                            const dealii::DoFHandler<dim> &dof_handler,
                            const std::set<dealii::types::boundary_id> &ids, const Visit &visit)
{
  const ElementDescription element = read_element(dof_handler);
  const dealii::FE_Nothing<dim> no_element;
  std::vector<dealii::types::global_dof_index> names(element.n_dofs_per_cell);
  Index first_component = 0;
  const unsigned int *numbers = element.cell_dof_numbers.data();
  for (const Field &field : element.fields) {
    const std::vector<dealii::Point<1>> nodes_1d(field.basis.nodes.begin(),
                                                 field.basis.nodes.end());
    const dealii::Quadrature<dim> nodes{
        dealii::Quadrature<1>(nodes_1d, std::vector<double>(nodes_1d.size(), 1.))};
    dealii::FEValues<dim> points(mapping, no_element, nodes, dealii::update_quadrature_points);
    for (const auto &cell : dof_handler.active_cell_iterators()) {
      if (!field.is_continuous || cell->is_artificial() || cell->get_fe().n_dofs_per_cell() == 0)
        continue;
      for (int face = 0; face < 2 * dim; ++face) {
        if (!cell->at_boundary(face) || ids.count(cell->face(face)->boundary_id()) == 0)
          continue;
        points.reinit(typename dealii::Triangulation<dim>::cell_iterator(cell));
        cell->get_dof_indices(names);
        for (const int node : face_nodes(dim, int(nodes_1d.size()), face))
          for (Index c = 0; c < field.n_components; ++c)
            visit(cell->face(face)->boundary_id(), names[numbers[c * nodes.size() + node]],
                  first_component + c, points.quadrature_point(node));
      }
    }
    first_component += field.n_components;
    numbers += field.n_entries(dim);
  }
}
} // namespace

template <int dim>
BoundaryDofs read_boundary_dofs(const FunctionSpace &space, const dealii::Mapping<dim> &mapping,
                                const dealii::DoFHandler<dim> &dof_handler,
                                const std::set<dealii::types::boundary_id> &ids,
                                const dealii::ComponentMask &components,
                                const dealii::AffineConstraints<double> *ties)
{
  space.require_current();
  const Communicator &ranks = space.communicator();
  BoundaryDofs boundary;
  boundary.table = DofTable(ranks, space.layout()->user_owned);
  std::set<dealii::types::boundary_id> found;
  ranks.agree([&] {
    require(
        &dof_handler.get_triangulation() == space.user_mesh().user.watch.triangulation &&
            dof_handler.n_dofs() == space.layout()->size &&
            dof_handler.locally_owned_dofs() == owned_set(*space.layout()),
        "The DoFHandler of a DirichletBoundary must be that of its space, on the active cells.");
    require(components.represents_n_components(space.numbering.n_components),
            "The component mask has ", components.size(), " entries, but the space has ",
            space.numbering.n_components, " components.");
    dealii::AffineConstraints<double> hanging_nodes;
    if (ties == nullptr)
      make_hanging_nodes(dof_handler, hanging_nodes);
    const dealii::AffineConstraints<double> &others = ties != nullptr ? *ties : hanging_nodes;
    read_followers(space, others, boundary);

    std::map<Index, std::pair<Index, dealii::Point<dim>>> nodes;
    const auto add = [&](const unsigned int id, const GlobalIndex name, const Index component,
                         const dealii::Point<dim> &point) {
      found.insert(id);
      const Index dof = boundary.table.owned().find(name);
      if (dof == no_index || !components[component])
        return;
      require(space.user_constrained().contains(dof), "DoF ", name, " lies on boundary id ", id,
              ", but the space does not constrain it.");
      if (!space.user_combined().contains(dof) && !others.is_constrained(name))
        nodes.try_emplace(dof, component, point);
    };
    for_each_boundary_node(mapping, dof_handler, ids, add);
    for (const auto &[dof, node] : nodes) {
      boundary.dofs.push_back(dof);
      boundary.components.push_back(node.first);
      for (unsigned int d = 0; d < dim; ++d)
        boundary.positions.push_back(node.second[d]);
    }
  });
  for (const unsigned int id : ids)
    require(ranks.any(found.count(id) > 0), "The mesh has no face with boundary id ", id, ".");
  boundary.table.find_owners(space.layout()->size, "DoF");
  return boundary;
}

#define LOBATTO_INSTANTIATE(dim)                                                                   \
  template BoundaryDofs read_boundary_dofs(                                                        \
      const FunctionSpace &, const dealii::Mapping<dim> &, const dealii::DoFHandler<dim> &,        \
      const std::set<dealii::types::boundary_id> &, const dealii::ComponentMask &,                 \
      const dealii::AffineConstraints<double> *);
LOBATTO_INSTANTIATE(1)
LOBATTO_INSTANTIATE(2)
LOBATTO_INSTANTIATE(3)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
