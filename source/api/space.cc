#include <lobatto/space.h>

#include "api/handles.h"
#include "deal_ii/read_space.h"

#include <algorithm>
#include <array>

namespace lobatto
{
using namespace internal;

template <int dim>
Space::Space(const Device &device, const dealii::Mapping<dim> &mapping,
             const dealii::DoFHandler<dim> &dof_handler,
             const dealii::AffineConstraints<double> &constraints)
    : home(device), shared(read_space(backend_of(device), mapping, dof_handler, std::nullopt,
                                      constraints, nullptr))
{
}

template <int dim>
Space::Space(const Device &device, const dealii::Mapping<dim> &mapping,
             const dealii::DoFHandler<dim> &dof_handler,
             const dealii::AffineConstraints<double> &constraints,
             const dealii::Quadrature<1> &quadrature)
    : home(device), shared(read_space(backend_of(device), mapping, dof_handler, std::nullopt,
                                      constraints, &quadrature))
{
}

template <int dim>
Space::Space(const Device &device, const dealii::Mapping<dim> &mapping,
             const dealii::DoFHandler<dim> &dof_handler, const unsigned int level,
             const dealii::AffineConstraints<double> &constraints)
    : home(device),
      shared(read_space(backend_of(device), mapping, dof_handler, level, constraints, nullptr))
{
}

template <int dim>
Space::Space(const Device &device, const dealii::Mapping<dim> &mapping,
             const dealii::DoFHandler<dim> &dof_handler, const unsigned int level,
             const dealii::AffineConstraints<double> &constraints,
             const dealii::Quadrature<1> &quadrature)
    : home(device),
      shared(read_space(backend_of(device), mapping, dof_handler, level, constraints, &quadrature))
{
}

const Device &Space::device() const
{
  function_space_of(*this);
  return home;
}

MPI_Comm Space::get_mpi_communicator() const
{
  return function_space_of(*this)->communicator().original();
}

unsigned int Space::dimension() const
{
  return function_space_of(*this)->dim();
}

unsigned int Space::degree() const
{
  return function_space_of(*this)->basis.degree();
}

unsigned int Space::n_components() const
{
  return function_space_of(*this)->numbering.n_components;
}

dealii::types::global_dof_index Space::n_dofs() const
{
  return function_space_of(*this)->layout()->size;
}

Space::CellCounts Space::cell_counts() const
{
  const Restriction &restriction = function_space_of(*this)->restriction;
  const ResolvedLists &lists = *restriction.cell_lists;
  std::vector<Index> indices(lists.width);
  CellCounts counts;
  const std::array<std::size_t *, 4> by_geometry = {
      {&counts.cartesian, &counts.affine, &counts.multilinear, &counts.curved}};
  for (Index cell = 0; cell < shared->mesh->n_cells(); ++cell) {
    ++*by_geometry.at(static_cast<int>(lists.kinds[cell].geometry));
    counts.in_bricks += lists.kinds[cell].in_brick ? 1 : 0;
    counts.with_hanging_nodes += lists.masks[cell].any() ? 1 : 0;
    lists.read(cell, indices.data());
    if (std::any_of(indices.begin(), indices.end(), [&](const Index index) {
          return index != no_index && index >= restriction.first_slot();
        }))
      ++counts.with_general_constraints;
  }
  return counts;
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
#undef LOBATTO_INSTANTIATE
} // namespace lobatto
