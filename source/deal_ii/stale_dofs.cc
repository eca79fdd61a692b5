#include "deal_ii/stale_dofs.h"

#include "base/fail.h"

#include <deal.II/dofs/dof_accessor.h>

#include <deal.II/fe/fe.h>

namespace lobatto::internal
{
namespace
{
/// An archive for `DoFHandler::save`, the one public call that shows the tables. It only notes
/// where they are.
template <int dim>
struct DofTables
{
  template <typename Entry>
  using ByLevelAndDimension = std::vector<std::array<std::vector<Entry>, dim + 1>>;
  using Offset = typename dealii::DoFHandler<dim>::offset_type;

  template <typename Member>
  DofTables &operator&(const Member &member)
  {
    // The types may be equal, and then the DoFs come before their starts.
    if constexpr (std::is_same_v<Member, ByLevelAndDimension<dealii::types::global_dof_index>>)
      dofs = dofs != nullptr ? dofs : &member;
    if constexpr (std::is_same_v<Member, ByLevelAndDimension<Offset>>)
      starts = &member;
    if constexpr (std::is_same_v<Member, std::vector<std::vector<Offset>>>)
      cache_starts = &member;
    return *this;
  }

  const ByLevelAndDimension<dealii::types::global_dof_index> *dofs = nullptr;
  const ByLevelAndDimension<Offset> *starts = nullptr;
  /// deal.II 9.4 alone keeps a copy of all DoFs of each cell.
  const std::vector<std::vector<Offset>> *cache_starts = nullptr;
};

/// Whether entry `index` of a table of starts exists, and has this many DoFs.
template <typename Offset>
bool has_dofs(const std::vector<Offset> &starts, const std::size_t index, const unsigned int n_dofs)
{
  return index + 1 < starts.size() && starts[index + 1] - starts[index] == n_dofs;
}

template <int dim>
bool vertices_fit(const dealii::Triangulation<dim> &mesh, const DofTables<dim> &tables)
{
  const std::vector<bool> &is_used = mesh.get_used_vertices();
  const auto &starts = (*tables.starts)[0][0];
  bool fits = starts.size() == is_used.size() + 1;
  for (std::size_t vertex = 0; fits && vertex < is_used.size(); ++vertex)
    fits = is_used[vertex] || has_dofs(starts, vertex, 0) ||
           (*tables.dofs)[0][0][starts[vertex]] == dealii::numbers::invalid_dof_index;
  return fits;
}

template <int dim>
bool cell_fits(const typename dealii::DoFHandler<dim>::active_cell_iterator &cell,
               const dealii::FiniteElement<dim> &element, const DofTables<dim> &tables)
{
  const std::size_t level = cell->level();
  if (level >= tables.starts->size())
    return false;
  if (tables.cache_starts != nullptr)
    return has_dofs((*tables.cache_starts)[level], cell->index(), element.n_dofs_per_cell());
  const unsigned int n_inner = element.template n_dofs_per_object<dim>();
  bool fits = has_dofs((*tables.starts)[level][dim], cell->index(), n_inner);
  for (unsigned int v = 0; fits && n_inner == 0 && v < cell->n_vertices(); ++v)
    fits = has_dofs((*tables.starts)[0][0], cell->vertex_index(v), element.n_dofs_per_vertex());
  return fits;
}

/// With several elements, only the active cells that a rank knows have starts.
template <int dim>
bool hp_cells_fit(const dealii::DoFHandler<dim> &dof_handler, const DofTables<dim> &tables)
{
  const std::size_t n_levels = dof_handler.get_triangulation().n_levels();
  if (n_levels > tables.starts->size())
    return false;
  for (std::size_t level = 0; level < n_levels; ++level) {
    std::size_t n_inner = 0, n_cached = 0;
    for (const auto &cell : dof_handler.active_cell_iterators_on_level(level)) {
      if (cell->is_artificial())
        continue;
      const auto starts_at = [index = std::size_t(cell->index())](const auto &starts,
                                                                  const std::size_t expected) {
        return index < starts.size() && starts[index] == expected;
      };
      if (!starts_at((*tables.starts)[level][dim], n_inner) ||
          (tables.cache_starts != nullptr && !starts_at((*tables.cache_starts)[level], n_cached)))
        return false;
      n_inner += cell->get_fe().template n_dofs_per_object<dim>();
      n_cached += cell->get_fe().n_dofs_per_cell();
    }
    if (n_inner != (*tables.dofs)[level][dim].size())
      return false;
  }
  return true;
}

template <int dim>
bool tables_fit(const dealii::DoFHandler<dim> &dof_handler, const DofTables<dim> &tables)
{
  if (dof_handler.has_hp_capabilities())
    return hp_cells_fit(dof_handler, tables);
  bool fits = vertices_fit(dof_handler.get_triangulation(), tables);
  for (const auto &cell : dof_handler.active_cell_iterators())
    fits = fits && (!cell->is_locally_owned() || cell_fits(cell, dof_handler.get_fe(), tables));
  return fits;
}
} // namespace

// No public call shows the tables of the levels, but an explicit instantiation may name any member.
// It defines this function, which gives the coarsest and the finest level of each vertex's DoFs.
using LevelRanges = std::vector<std::pair<unsigned int, unsigned int>>;
LevelRanges levels_of_vertices(const dealii::DoFHandler<1> &dof_handler);
LevelRanges levels_of_vertices(const dealii::DoFHandler<2> &dof_handler);
LevelRanges levels_of_vertices(const dealii::DoFHandler<3> &dof_handler);

template <int dim, auto vertex_table>
struct LevelTableReader
{
  friend LevelRanges levels_of_vertices(const dealii::DoFHandler<dim> &dof_handler)
  {
    LevelRanges ranges;
    for (const auto &vertex : dof_handler.*vertex_table)
      ranges.emplace_back(vertex.get_coarsest_level(), vertex.get_finest_level());
    return ranges;
  }
};

template struct LevelTableReader<1, &dealii::DoFHandler<1>::mg_vertex_dofs>;
template struct LevelTableReader<2, &dealii::DoFHandler<2>::mg_vertex_dofs>;
template struct LevelTableReader<3, &dealii::DoFHandler<3>::mg_vertex_dofs>;

template <int dim>
void require_current_dofs(const dealii::DoFHandler<dim> &dof_handler)
{
  DofTables<dim> tables;
  dof_handler.save(tables, 0);
  if (tables.dofs == nullptr || tables.starts == nullptr)
    return;
  require(tables_fit(dof_handler, tables),
          "The DoFHandler does not fit its mesh. Call distribute_dofs after refining.");
}

template <int dim>
void require_current_level_dofs(const dealii::DoFHandler<dim> &dof_handler)
{
  const dealii::Triangulation<dim> &mesh = dof_handler.get_triangulation();
  LevelRanges expected(mesh.n_vertices(), {1, 0}); // as deal.II marks an unused vertex
  for (const auto &cell : mesh.cell_iterators())   // coarsest first
    for (const unsigned int v : cell->vertex_indices()) {
      auto &[coarsest, finest] = expected[cell->vertex_index(v)];
      coarsest = coarsest > finest ? cell->level() : coarsest;
      finest = cell->level();
    }
  require(levels_of_vertices(dof_handler) == expected,
          "The DoFHandler's levels do not fit its mesh. Call distribute_mg_dofs after refining.");
}

#define LOBATTO_INSTANTIATE(dim)                                                                   \
  template void require_current_dofs(const dealii::DoFHandler<dim> &);                             \
  template void require_current_level_dofs(const dealii::DoFHandler<dim> &);
LOBATTO_INSTANTIATE(1)
LOBATTO_INSTANTIATE(2)
LOBATTO_INSTANTIATE(3)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
