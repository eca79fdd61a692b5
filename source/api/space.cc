#include <lobatto/space.h>

#include "api/arguments.h"
#include "api/shared_device.h"
#include "deal_ii/read_space.h"
#include "deal_ii/versions.h"
#include "space/subspace.h"

#include <array>

namespace lobatto
{
using namespace internal;

namespace
{
template <int dim>
std::shared_ptr<const FunctionSpace>
read_onto(const Device &device, const dealii::Mapping<dim> &mapping,
          const dealii::DoFHandler<dim> &dof_handler, const std::optional<unsigned int> level,
          const dealii::AffineConstraints<double> &constraints,
          const dealii::Quadrature<1> *quadrature)
{
  require(dof_handler.get_fe_collection().size() > 0,
          "The DoFHandler has no DoFs. Call distribute_dofs first.");
  const Placement place(device, communicator_of(dof_handler));
  return read_space(place.backend, place.ranks, mapping, dof_handler, level, constraints,
                    quadrature);
}

template <typename Number>
void require_part_and_whole(const FunctionSpace &space, const Vector<Number> &part,
                            const Vector<Number> &whole)
{
  require(space.embedding.whole != nullptr,
          "extract and insert are for a space that subspace() gave.");
  require_layout(part, *space.layout(), "vector of the subspace");
  require_layout(whole, *space.embedding.whole, "whole vector");
}
} // namespace

const std::shared_ptr<const FunctionSpace> &internal::require_subspace(const Space &subspace,
                                                                       const FunctionSpace &whole)
{
  const auto &part = function_space_of(subspace);
  require(part->embedding.whole == whole.layout(),
          "A block needs a subspace() of the operator's own space.");
  return part;
}

template <int dim>
Space::Space(const Device &device, const dealii::Mapping<dim> &mapping,
             const dealii::DoFHandler<dim> &dof_handler,
             const dealii::AffineConstraints<double> &constraints)
    : home(device),
      shared(read_onto(device, mapping, dof_handler, std::nullopt, constraints, nullptr))
{
}

template <int dim>
Space::Space(const Device &device, const dealii::Mapping<dim> &mapping,
             const dealii::DoFHandler<dim> &dof_handler,
             const dealii::AffineConstraints<double> &constraints,
             const dealii::Quadrature<1> &quadrature)
    : home(device),
      shared(read_onto(device, mapping, dof_handler, std::nullopt, constraints, &quadrature))
{
}

template <int dim>
Space::Space(const Device &device, const dealii::Mapping<dim> &mapping,
             const dealii::DoFHandler<dim> &dof_handler, const unsigned int level,
             const dealii::AffineConstraints<double> &constraints)
    : home(device), shared(read_onto(device, mapping, dof_handler, level, constraints, nullptr))
{
}

template <int dim>
Space::Space(const Device &device, const dealii::Mapping<dim> &mapping,
             const dealii::DoFHandler<dim> &dof_handler, const unsigned int level,
             const dealii::AffineConstraints<double> &constraints,
             const dealii::Quadrature<1> &quadrature)
    : home(device), shared(read_onto(device, mapping, dof_handler, level, constraints, &quadrature))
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
  int highest = 0;
  for (const Field &field : function_space_of(*this)->cells->fields)
    highest = std::max(highest, field.basis.degree());
  return highest;
}

unsigned int Space::n_components() const
{
  return function_space_of(*this)->numbering.n_components;
}

dealii::types::global_dof_index Space::n_dofs() const
{
  return function_space_of(*this)->layout()->size;
}

template <typename Number>
void Space::distribute(Vector<Number> &field) const
{
  require_layout(field, *function_space_of(*this)->layout(), "vector");
  shared->require_current();
  shared->field_constraints.distribute(field.data());
}

template <typename Number>
void Space::set_zero(Vector<Number> &vector) const
{
  require_layout(vector, *function_space_of(*this)->layout(), "vector");
  shared->require_current();
  shared->field_constraints.set_zero(vector.data());
}

Space Space::subspace(const unsigned int first_component, const unsigned int n_components) const
{
  Space part = *this;
  part.shared = subspace_of(*function_space_of(*this), first_component, n_components);
  return part;
}

template <typename Number>
void Space::extract(Vector<Number> &part, const Vector<Number> &whole) const
{
  require_part_and_whole(*function_space_of(*this), part, whole);
  internal::extract(*shared, part.data(), whole.data());
}

template <typename Number>
void Space::insert(Vector<Number> &whole, const Vector<Number> &part) const
{
  require_part_and_whole(*function_space_of(*this), part, whole);
  internal::insert(*shared, whole.data(), part.data());
}

template void Space::extract(Vector<float> &, const Vector<float> &) const;
template void Space::extract(Vector<double> &, const Vector<double> &) const;
template void Space::insert(Vector<float> &, const Vector<float> &) const;
template void Space::insert(Vector<double> &, const Vector<double> &) const;
template void Space::distribute(Vector<float> &) const;
template void Space::distribute(Vector<double> &) const;
template void Space::set_zero(Vector<float> &) const;
template void Space::set_zero(Vector<double> &) const;

Space::CellCounts Space::cell_counts() const
{
  const ElementSet &cells = *function_space_of(*this)->cells;
  CellCounts counts;
  const std::array<std::size_t *, 4> by_geometry = {
      {&counts.cartesian, &counts.affine, &counts.multilinear, &counts.curved}};
  for (const Batch &batch : cells.order.batches) {
    *by_geometry.at(is_box(batch.geometry) ? 0 : static_cast<int>(batch.geometry)) += batch.count;
    counts.in_bricks += batch.brick_batch != 0 ? batch.count : 0;
    counts.with_general_constraints += batch.ties == Ties::general ? batch.count : 0;
  }
  for (Index cell = 0; cell < shared->mesh->n_cells(); ++cell) {
    counts.with_hanging_nodes += cells.mask(cell).any() ? 1 : 0;
    counts.unrefined += shared->mesh->tree[cell].depth == 0 ? 1 : 0;
  }
  counts.in_broken_bricks =
      shared->mesh->n_cells() - shared->restriction.order.single_cells.size() - counts.in_bricks;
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
