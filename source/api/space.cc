#include <lobatto/space.h>

#include <lobatto/deal_ii_versions.h>
#include <lobatto/vector.h>

#include "api/read_cells.h"
#include "api/read_constraints.h"
#include "api/read_element.h"
#include "base/huge_pages.h"
#include "setup/level.h"

#include <deal.II/base/quadrature_lib.h>

namespace lobatto
{
using namespace internal;

namespace
{
template <int dim>
void watch(const dealii::Triangulation<dim> &mesh, UserMesh &user)
{
  user.changed = std::make_shared<std::atomic<bool>>(false);
  user.watch = std::make_shared<boost::signals2::scoped_connection>(
      mesh.signals.any_change.connect([changed = user.changed] { *changed = true; }));
}

OwnedNames names_of(const dealii::IndexSet &owned)
{
  if (owned.n_intervals() == 1)
    return {owned.nth_index_in_set(0), static_cast<Index>(owned.n_elements())};
  std::vector<GlobalIndex> names;
  names.reserve(owned.n_elements());
  for (const GlobalIndex name : owned)
    names.push_back(name);
  return names;
}

template <int dim>
void read_cells(const dealii::Mapping<dim> &mapping, const CellSelection<dim> &cells,
                const ElementDescription &element, Discretisation &space, UserMesh &user)
{
  user.n_cell_indices = cells.n_indices();
  GeometryReader<dim> geometry(mapping, cells, space, user);
  std::vector<dealii::types::global_dof_index> names(element.cell_dof_numbers.size());
  // Growing the largest array step by step would touch twice the memory.
  Size n_cells = 0;
  cells.for_each_owned_cell([&](const auto &, const auto &) { ++n_cells; });
  space.cell_dofs = large_vector<Index>(n_cells * names.size());
  const GlobalIndex n_dofs = cells.n_dofs();
  cells.for_each_owned_cell([&](const CellIterator<dim> &cell, const TreePosition &position) {
    cells.require_no_refinement_edge(cell);
    space.tree.push_back(position);
    user.material_ids.push_back(cell->material_id());
    user.cell_indices.push_back(cells.index_of(cell));
    geometry.add(cell);
    cells.get_dofs(cell, names);
    auto low = names[0], high = names[0];
    for (const auto name : names) {
      low = std::min(low, name);
      high = std::max(high, name);
    }
    if (high >= n_dofs)
      fail("The DoFHandler does not fit its mesh. Call distribute_dofs after refining.");
    const auto append = [&](const auto &local_number) {
      space.cell_dofs.resize(space.cell_dofs.size() + names.size());
      std::transform(element.cell_dof_numbers.begin(), element.cell_dof_numbers.end(),
                     space.cell_dofs.end() - names.size(),
                     [&](const unsigned int number) { return local_number(names[number]); });
    };
    if (const OwnedNames &owned = space.dofs.owned(); owned.spans(low, high))
      append([first = owned[0]](const GlobalIndex name) { return Index(name - first); });
    else
      append([&](const GlobalIndex name) { return space.dofs.find_or_add(name, 0); });
  });
}

template <int dim>
std::shared_ptr<const Level> read_level(const Device &device, const dealii::Mapping<dim> &mapping,
                                        const dealii::DoFHandler<dim> &dof_handler,
                                        const std::optional<unsigned int> level,
                                        const dealii::AffineConstraints<double> &constraints,
                                        const dealii::Quadrature<1> *quadrature)
{
  const ElementDescription element = read_element(dof_handler);
  const CellSelection<dim> cells(dof_handler, level);
  const Communicator ranks(communicator_of(dof_handler));
  const dealii::IndexSet &owned = cells.owned_dofs();

  Discretisation space;
  UserMesh user;
  ranks.agree([&] {
    constexpr GlobalIndex limit = GlobalIndex(1) << 31U;
    require(owned.n_elements() < limit, "A rank owns ", owned.n_elements(),
            " DoFs, but the limit is ", limit, ". Use more ranks.");
    space.dim = dim;
    space.n_components = element.n_components;
    space.basis = Basis(
        element.nodes,
        read_rule(quadrature != nullptr ? *quadrature : dealii::QGauss<1>(element.nodes.size())));
    space.dofs = DofTable(ranks, names_of(owned));
    read_cells(mapping, cells, element, space, user);
  });
  read_constraints(constraints, owned, space);
  ranks.agree([&] { user.inhomogeneities = read_inhomogeneities(constraints, space); });
  watch(dof_handler.get_triangulation(), user);
  return std::make_shared<Level>(device, std::move(space), std::move(user));
}
} // namespace

template <int dim>
Space::Space(const Device &device, const dealii::Mapping<dim> &mapping,
             const dealii::DoFHandler<dim> &dof_handler,
             const dealii::AffineConstraints<double> &constraints)
    : shared_level(read_level(device, mapping, dof_handler, std::nullopt, constraints, nullptr))
{
}

template <int dim>
Space::Space(const Device &device, const dealii::Mapping<dim> &mapping,
             const dealii::DoFHandler<dim> &dof_handler,
             const dealii::AffineConstraints<double> &constraints,
             const dealii::Quadrature<1> &quadrature)
    : shared_level(read_level(device, mapping, dof_handler, std::nullopt, constraints, &quadrature))
{
}

template <int dim>
Space::Space(const Device &device, const dealii::Mapping<dim> &mapping,
             const dealii::DoFHandler<dim> &dof_handler, const unsigned int level,
             const dealii::AffineConstraints<double> &constraints)
    : shared_level(read_level(device, mapping, dof_handler, level, constraints, nullptr))
{
}

template <int dim>
Space::Space(const Device &device, const dealii::Mapping<dim> &mapping,
             const dealii::DoFHandler<dim> &dof_handler, const unsigned int level,
             const dealii::AffineConstraints<double> &constraints,
             const dealii::Quadrature<1> &quadrature)
    : shared_level(read_level(device, mapping, dof_handler, level, constraints, &quadrature))
{
}

const Device &Space::device() const
{
  return shared_level->layout->device;
}

MPI_Comm Space::get_mpi_communicator() const
{
  return shared_level->communicator().original();
}

unsigned int Space::dimension() const
{
  return shared_level->space.dim;
}

unsigned int Space::degree() const
{
  return shared_level->space.basis.degree();
}

unsigned int Space::n_components() const
{
  return shared_level->space.n_components;
}

dealii::types::global_dof_index Space::n_dofs() const
{
  return shared_level->layout->size;
}

Space::CellCounts Space::cell_counts() const
{
  const Level &level = *shared_level;
  const ResolvedLists &lists = level.cell_lists;
  std::vector<Index> indices(lists.width);
  CellCounts counts;
  const std::array<std::size_t *, 4> by_geometry = {
      {&counts.cartesian, &counts.affine, &counts.multilinear, &counts.curved}};
  for (Index cell = 0; cell < level.space.n_cells(); ++cell) {
    ++*by_geometry.at(static_cast<int>(lists.kinds[cell].geometry));
    counts.in_bricks += lists.kinds[cell].in_brick ? 1 : 0;
    counts.with_hanging_nodes += lists.masks[cell].any() ? 1 : 0;
    lists.read(cell, indices.data());
    if (std::any_of(indices.begin(), indices.end(), [&](const Index index) {
          return index != no_index && index >= level.first_slot();
        }))
      ++counts.with_general_constraints;
  }
  return counts;
}

template <typename Number>
Vector<Number>::Vector(const Space &space)
{
  reinit(space);
}

template <typename Number>
void Vector<Number>::reinit(const Space &space)
{
  reinit(space.level()->layout);
}

#define LOBATTO_INSTANTIATE(dim)                                                                   \
  template Space::Space(const Device &, const dealii::Mapping<dim> &,                              \
                        const dealii::DoFHandler<dim> &,                                           \
                        const dealii::AffineConstraints<double> &);                                \
  template Space::Space(const Device &, const dealii::Mapping<dim> &,                              \
                        const dealii::DoFHandler<dim> &,                                           \
                        const dealii::AffineConstraints<double> &, const dealii::Quadrature<1> &); \
  template Space::Space(const Device &, const dealii::Mapping<dim> &,                              \
                        const dealii::DoFHandler<dim> &, unsigned int,                             \
                        const dealii::AffineConstraints<double> &);                                \
  template Space::Space(const Device &, const dealii::Mapping<dim> &,                              \
                        const dealii::DoFHandler<dim> &, unsigned int,                             \
                        const dealii::AffineConstraints<double> &, const dealii::Quadrature<1> &);
LOBATTO_INSTANTIATE(1)
LOBATTO_INSTANTIATE(2)
LOBATTO_INSTANTIATE(3)
template Vector<float>::Vector(const Space &);
template Vector<double>::Vector(const Space &);
template void Vector<float>::reinit(const Space &);
template void Vector<double>::reinit(const Space &);
} // namespace lobatto
