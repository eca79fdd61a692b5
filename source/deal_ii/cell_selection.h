#pragma once

#include "algebra/owned_names.h"
#include "base/fail.h"
#include "mesh/boundary.h"
#include "mesh/tree.h"

#include <deal.II/distributed/shared_tria.h>

#include <deal.II/dofs/dof_accessor.h>
#include <deal.II/dofs/dof_handler.h>

#include <deal.II/fe/fe.h>

#include <algorithm>
#include <optional>

namespace lobatto::internal
{
template <int dim>
using CellIterator = typename dealii::DoFHandler<dim>::cell_iterator;

/// The cells and DoFs that a space is built on: the active ones that have an element, or those of
/// a multigrid level.
template <int dim>
class CellSelection
{
public:
  CellSelection(const dealii::DoFHandler<dim> &dof_handler, const std::optional<unsigned int> level)
      : dof_handler(dof_handler), level(level),
        has_empty_elements(dof_handler.get_fe_collection().size() > 1),
        shared(dynamic_cast<const dealii::parallel::shared::Triangulation<dim> *>(&mesh()))
  {
    if (!level)
      return;
    require(dof_handler.has_level_dofs(),
            "The DoFHandler has no DoFs on its levels. Call distribute_mg_dofs first.");
    require(*level < mesh().n_global_levels(), "The mesh has the levels 0 to ",
            mesh().n_global_levels() - 1, ", and no level ", *level, ".");
  }

  const dealii::Triangulation<dim> &mesh() const { return dof_handler.get_triangulation(); }
  bool may_have_empty_cells() const { return has_empty_elements; }
  bool is_shared() const { return shared != nullptr; }
  bool is_level() const { return level.has_value(); }
  GlobalIndex n_dofs() const { return level ? dof_handler.n_dofs(*level) : dof_handler.n_dofs(); }

  const dealii::IndexSet &owned_dofs() const
  {
    return level ? dof_handler.locally_owned_mg_dofs(*level) : dof_handler.locally_owned_dofs();
  }

  void get_dofs(const CellIterator<dim> &cell,
                std::vector<dealii::types::global_dof_index> &names) const
  {
    if (level)
      cell->get_mg_dof_indices(names);
    else
      cell->get_dof_indices(names);
  }

  /// Whether the next two can take the cell. A shared mesh may leave a periodic neighbour
  /// artificial, but knows it all the same.
  bool knows(const CellIterator<dim> &cell) const
  {
    return level ? cell->level_subdomain_id() != dealii::numbers::artificial_subdomain_id
                 : !cell->is_artificial() || (shared != nullptr && !has_empty_elements);
  }

  /// The same on all ranks.
  GlobalIndex name_of(const CellIterator<dim> &cell) const
  {
    return level               ? cell->global_level_cell_index()
           : shared != nullptr ? cell->active_cell_index()
                               : cell->global_active_cell_index();
  }

  /// `n_ranks` is the size of the mesh's communicator.
  int rank_of(const CellIterator<dim> &cell, const int n_ranks) const
  {
    if (n_ranks == 1)
      return 0;
    return int(level                   ? cell->level_subdomain_id()
               : cell->is_artificial() ? shared->get_true_subdomain_ids_of_cells()[index_of(cell)]
                                       : cell->subdomain_id());
  }

  /// Where users keep a cell's data.
  unsigned int index_of(const CellIterator<dim> &cell) const
  {
    return level ? cell->index() : cell->active_cell_index();
  }

  unsigned int n_indices() const
  {
    if (!level)
      return mesh().n_active_cells();
    return *level < mesh().n_levels() ? mesh().n_raw_cells(*level) : 0;
  }

  /// Calls `visit(cell, position)` for this rank's cells, depth first.
  template <typename Visit>
  void for_each_owned_cell(const Visit &visit) const
  {
    for (const auto &cell : dof_handler.cell_iterators_on_level(0))
      // A fully distributed mesh gives a rank with no cells a dummy one, which has no id.
      if (cell->has_children() || owns(cell))
        visit_descendants(cell, {cell->id().get_coarse_cell_id(), 0, 0}, visit);
  }

  Size n_owned_cells() const
  {
    if (const auto *parallel =
            dynamic_cast<const dealii::parallel::TriangulationBase<dim> *>(&mesh());
        !level && !has_empty_elements)
      return parallel != nullptr ? parallel->n_locally_owned_active_cells()
                                 : mesh().n_active_cells();
    Size n = 0;
    for_each_owned_cell([&](const auto &, const auto &) { ++n; });
    return n;
  }

  /// Nothing for a face between two cells of the space.
  std::optional<unsigned int> boundary_id(const CellIterator<dim> &cell, const int face) const
  {
    if (cell->at_boundary(face))
      return cell->face(face)->boundary_id();
    if (!has_empty_elements)
      return std::nullopt;
    std::vector<CellIterator<dim>> neighbours = {cell->neighbor(face)};
    if constexpr (dim == 1)
      while (neighbours[0]->has_children())
        neighbours[0] = neighbours[0]->child(1 - face);
    else if (cell->face(face)->has_children()) {
      neighbours.clear();
      for (unsigned int k = 0; k < cell->face(face)->n_active_descendants(); ++k)
        neighbours.push_back(cell->neighbor_child_on_subface(face, k));
    }
    const Size n_empty =
        std::count_if(neighbours.begin(), neighbours.end(),
                      [&](const auto &other) { return other->is_active() && is_empty(other); });
    if (n_empty == 0)
      return std::nullopt;
    return n_empty == neighbours.size() ? exposed_face_id : partly_exposed_face_id;
  }

  /// Throws if a level ends at this cell inside the domain.
  void require_no_refinement_edge(const CellIterator<dim> &cell) const
  {
    for (unsigned int face = 0; level && face < 2 * dim; ++face)
      if ((!cell->at_boundary(face) || cell->has_periodic_neighbor(face)) &&
          cell->neighbor_or_periodic_neighbor(face)->level() < cell->level())
        fail("Level ", *level,
             " has refinement edges, and local smoothing is not supported. On an adaptive mesh, "
             "use lobatto::Multigrid or deal.II's global coarsening.");
  }

  bool is_selected(const CellIterator<dim> &cell) const
  {
    return level ? cell->level() == static_cast<int>(*level) : cell->is_active();
  }

  /// For an active cell that is not artificial.
  bool is_empty(const CellIterator<dim> &cell) const
  {
    return has_empty_elements && cell->get_fe().n_dofs_per_cell() == 0;
  }

private:
  bool owns(const CellIterator<dim> &cell) const
  {
    return is_selected(cell) && (level ? cell->is_locally_owned_on_level()
                                       : cell->is_locally_owned() && !is_empty(cell));
  }

  template <typename Visit>
  void visit_descendants(const CellIterator<dim> &cell, const TreePosition &position,
                         const Visit &visit) const
  {
    if (is_selected(cell)) {
      if (owns(cell))
        visit(cell, position);
      return;
    }
    const unsigned int n_children = cell->n_children();
    const bool regular = n_children == 1U << dim && dim * (position.depth + 1) < 64;
    for (unsigned int k = 0; k < n_children; ++k)
      visit_descendants(
          cell->child(k),
          regular ? TreePosition{position.root, position.path << dim | k, position.depth + 1}
                  : TreePosition{scramble(position.hash() + k), 0, 0},
          visit);
  }

  const dealii::DoFHandler<dim> &dof_handler;
  std::optional<unsigned int> level;
  bool has_empty_elements;
  const dealii::parallel::shared::Triangulation<dim> *shared;
};
} // namespace lobatto::internal
