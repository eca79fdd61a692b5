#include "deal_ii/read_continuous.h"

#include "deal_ii/index_sets.h"
#include "deal_ii/read_constraints.h"
#include "deal_ii/read_element.h"
#include "deal_ii/versions.h"

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_nothing.h>

#include <deal.II/grid/grid_tools.h>

#include <deal.II/hp/fe_collection.h>

namespace lobatto::internal
{
namespace
{
template <int dim>
void distribute_on(const UserCells &user, const bool has_empty_cells, const int degree,
                   const Index n_components, dealii::DoFHandler<dim> &dof_handler)
{
  dealii::hp::FECollection<dim> elements(
      dealii::FESystem<dim>(dealii::FE_Q<dim>(degree), n_components));
  if (has_empty_cells) {
    elements.push_back(dealii::FESystem<dim>(dealii::FE_Nothing<dim>(), n_components));
    std::vector<bool> has_element(user.n_cell_indices);
    for (const unsigned int index : user.cell_indices)
      has_element[index] = true;
    for (const auto &cell : dof_handler.active_cell_iterators())
      if (cell->is_locally_owned())
        cell->set_active_fe_index(has_element[cell->active_cell_index()] ? 0 : 1);
  }
  dof_handler.distribute_dofs(elements);
}

/// The periodic pairs of one level, of which one face is an active cell's. All ranks take each the
/// same way round.
template <int dim>
auto periodic_pairs(const dealii::DoFHandler<dim> &dof_handler)
{
  std::vector<dealii::GridTools::PeriodicFacePair<CellIterator<dim>>> pairs;
  const dealii::Triangulation<dim> &mesh = dof_handler.get_triangulation();
  for (const auto &[first, other] : mesh.get_periodic_face_map()) {
    const auto &[second, orientation] = other;
    const auto rank = [](const auto &face) {
      return std::tuple(face.first->face(face.second)->boundary_id(), face.second,
                        face.first->id());
    };
    const auto is_owned = [](const auto &cell) {
      return cell->is_active() && cell->is_locally_owned();
    };
    const auto has_owned_child = [&](const auto &face) {
      for (unsigned int k = 0; k < face.first->n_children(); ++k)
        if (is_owned(face.first->child(k)) && face.first->child(k)->at_boundary(face.second))
          return true;
      return false;
    };
    if (first.first->level() != second.first->level() || !(rank(first) < rank(second)) ||
        (first.first->has_children() && second.first->has_children()) ||
        !(is_owned(first.first) || is_owned(second.first) || has_owned_child(first) ||
          has_owned_child(second)))
      continue;
    auto &pair = pairs.emplace_back();
    pair.orientation = orientation;
    for (const int k : {0, 1}) {
      const auto &[cell, number] = k == 0 ? first : second;
      pair.cell[k] = CellIterator<dim>(&mesh, cell->level(), cell->index(), &dof_handler);
      pair.face_idx[k] = number;
    }
  }
  return pairs;
}

template <int dim>
Numbering read_continuous_dofs(const dealii::DoFHandler<dim> &dof_handler, const Mesh &mesh,
                               const Communicator &ranks)
{
  const ElementDescription element = read_element(dof_handler);
  const CellSelection<dim> cells(dof_handler, std::nullopt);
  Numbering numbering = numbering_for(mesh.backend(), element.fields, dim);
  dealii::AffineConstraints<double> constraints;
  ranks.agree([&] {
    numbering.dofs = DofTable(ranks, names_of(cells.owned_dofs()));
    numbering.cell_dofs =
        Buffer<Index>(mesh.backend(), Size(mesh.n_cells()) * numbering.list_width);
    Buffer<Index>::Writer lists(numbering.cell_dofs, numbering.list_width);
    std::vector<dealii::types::global_dof_index> names(element.n_dofs_per_cell);
    cells.for_each_owned_cell(
        [&](const CellIterator<dim> &cell, const TreePosition & /*position*/) {
          cells.get_dofs(cell, names);
          write_cell_dofs(element, names, cells.n_dofs(), numbering.dofs, lists.next_row());
        });
    lists.finish();

    // On a shared mesh, the DoFs beyond a periodic face may not count as relevant.
    reinit_constraints(constraints, cells.owned_dofs(),
                       cells.is_shared()
                           ? dealii::complete_index_set(cells.n_dofs())
                           : dealii::DoFTools::extract_locally_relevant_dofs(dof_handler));
    dealii::DoFTools::make_hanging_node_constraints(dof_handler, constraints);
    dealii::DoFTools::make_periodicity_constraints<dim, dim>(periodic_pairs(dof_handler),
                                                             constraints);
    constraints.close();
  });
  read_owners_constraints(constraints, cells.n_dofs(), numbering);
  return numbering;
}
} // namespace

template <int dim>
std::function<Numbering(int, Index)> continuous_reader(const CellSelection<dim> &cells,
                                                       std::shared_ptr<const Mesh> mesh,
                                                       const Communicator &ranks)
{
  return [triangulation = &cells.mesh(), is_level = cells.is_level(),
          has_empty_cells = cells.may_have_empty_cells(), mesh = std::move(mesh),
          ranks](const int degree, const Index n_components) {
    require(!is_level, "Multigrid takes no discontinuous space of a level. Use the active cells.");
    dealii::DoFHandler<dim> dof_handler(*triangulation);
    distribute_on(mesh->user, has_empty_cells, degree, n_components, dof_handler);
    return read_continuous_dofs(dof_handler, *mesh, ranks);
  };
}

#define LOBATTO_INSTANTIATE(dim)                                                                   \
  template std::function<Numbering(int, Index)> continuous_reader(                                 \
      const CellSelection<dim> &, std::shared_ptr<const Mesh>, const Communicator &);
LOBATTO_INSTANTIATE(1)
LOBATTO_INSTANTIATE(2)
LOBATTO_INSTANTIATE(3)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
