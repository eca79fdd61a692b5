#include <lobatto/operator.h>

#include "api/arguments.h"
#include "api/point_arrays.h"
#include "coupled/blocks.h"
#include "deal_ii/index_sets.h"
#include "deal_ii/matrix_entries.h"
#include "deal_ii/read_constraints.h"
#include "operators/load_vector.h"
#include "operators/lumped_mass.h"
#include "operators/new_state.h"
#include "operators/physics_form.h"
#include "trilinos/trilinos_matrix.h"

#include <deal.II/lac/sparse_matrix.h>
#include <deal.II/lac/sparsity_pattern.h>

namespace lobatto
{
using namespace internal;

namespace
{
template <typename Number>
void add_load_to(Vector<Number> &vector, const MatrixFreeOperator<Number> &matrix, const Load &load)
{
  BoundarySources fluxes;
  for (const auto &[boundary_id, flux] : load.boundary_fluxes)
    fluxes.emplace_back(boundary_id, &source_of(flux));
  add_load(matrix, source_of(load.source), fluxes, vector.data());
}

/// Collective.
DeviceInhomogeneities inhomogeneities_on(const FunctionSpace &space,
                                         const dealii::AffineConstraints<double> &constraints)
{
  return {space, space.communicator().agree_on([&] {
            return read_inhomogeneities(constraints, space.layout()->user_owned,
                                        space.user_constrained());
          })};
}
} // namespace

template <typename Number>
Operator<Number>::Operator(const Space &space, const Physics &physics)
{
  initialize(space, physics);
}

template <typename Number>
void Operator<Number>::initialize(const Space &space, const Physics &physics)
{
  const auto &function_space = function_space_of(space);
  auto fresh = std::make_shared<MatrixFreeOperator<Number>>(
      function_space, evaluate_physics<Number>(data_of(physics), *function_space));
  // Here all ranks can hear of an error in a user's physics.
  function_space->communicator().agree([&] { function_space->backend().finish_kernels(); });
  clear();
  shared = std::move(fresh);
}

template <typename Number>
void Operator<Number>::clear()
{
  shared.reset();
  transpose.reset();
  for (Vector<Number> *vector : {&input, &output, &product})
    *vector = Vector<Number>();
}

template <typename Number>
void Operator<Number>::update(const Physics &physics)
{
  const PointFunction *function = system_matrix()->form().cells.function;
  if (function->view.kind == ViewKind::streamline)
    function = function->inner;
  const PhysicsData &data = data_of(physics);
  require(&data.on_cells() == function, "update keeps the point function ", function->name,
          ", but got ", data.on_cells().name, ". Call initialize for other physics.");
  shared->replace_form(evaluate_physics<Number>(data, *shared->space));
}

template <typename Number>
void Operator<Number>::set_time(const double time)
{
  require(std::isfinite(time), "The time is not finite.");
  system_matrix()->set_time(time);
}

template <typename Number>
const std::shared_ptr<MatrixFreeOperator<Number>> &Operator<Number>::system_matrix() const
{
  require(shared != nullptr, "The operator is empty. Call initialize first.");
  return shared;
}

template <typename Number>
const std::shared_ptr<const VectorLayout> &Operator<Number>::layout() const
{
  system_matrix()->space->require_current();
  return shared->range;
}

template <typename Number>
typename Operator<Number>::size_type Operator<Number>::m() const
{
  return shared ? shared->range->size : 0;
}

template <typename Number>
typename Operator<Number>::size_type Operator<Number>::n() const
{
  return m();
}

template <typename Number>
void Operator<Number>::initialize_dof_vector(Vector<Number> &vector) const
{
  Access::allocate(vector, layout());
}

template <typename Number>
void Operator<Number>::vmult(Vector<Number> &dst, const Vector<Number> &src) const
{
  require_operands(*layout(), dst, src);
  shared->require_linear("vmult");
  shared->multiply(dst.data(), src.data());
}

template <typename Number>
void Operator<Number>::vmult_add(Vector<Number> &dst, const Vector<Number> &src) const
{
  require_operands(*layout(), dst, src);
  Access::fit_to(product, layout());
  vmult(product, src);
  dst += product;
}

template <typename Number>
Operator<Number> Operator<Number>::transposed() const
{
  Operator result;
  result.shared = system_matrix()->transposed();
  return result;
}

template <typename Number>
const Operator<Number> &Operator<Number>::for_transposed_products() const
{
  system_matrix()->require_linear("Tvmult");
  if (shared->is_symmetric())
    return *this;
  if (!transpose)
    transpose = std::make_shared<Operator>(transposed());
  return *transpose;
}

template <typename Number>
Operator<Number> Operator<Number>::block(const Space &subspace) const
{
  system_matrix()->require_linear("A block");
  const auto &part = require_subspace(subspace, *shared->space);
  Operator result;
  result.shared = shared->derive(part, [whole = shared->space, part](const Form<Number> &form) {
    return form_of_block(form, *whole, part);
  });
  return result;
}

template <typename Number>
void Operator<Number>::evaluate_residual(Vector<Number> &dst, const Vector<Number> &field) const
{
  require_operands(*layout(), dst, field);
  shared->evaluate_residual(dst.data(), field.data());
}

template <typename Number>
void Operator<Number>::evaluate_state(PointValues<Number> &dst, const Vector<Number> &field) const
{
  require_layout(field, *layout(), "field");
  const int n_states = shared->traits().n_states;
  require(n_states > 0, "The physics ", shared->form().cells.function->name, " has no state.");
  require(array_of(dst).n_entries() == Index(n_states), "The PointValues have ", dst.n_entries(),
          " entries at each point, not ", n_states, ".");
  shared->space->communicator().agree(
      [&] { require_same_points(*Access::space(dst), *shared->space); });
  evaluate_new_state(*shared, field.data(), array_of(dst));
}

template <typename Number>
Vector<Number> Operator<Number>::compute_right_hand_side(const Load &load) const
{
  Vector<Number> result;
  Access::allocate(result, layout(), true);
  const FunctionSpace &space = *shared->space;
  if (load.boundary_values != nullptr)
    lift(*shared, inhomogeneities_on(space, *load.boundary_values), result.data());
  else
    lift(*shared, space.field_constraints.device_values(), result.data());
  add_load_to(result, *shared, load);
  return result;
}

template <typename Number>
Vector<Number> Operator<Number>::compute_load(const Load &load) const
{
  Vector<Number> result;
  Access::allocate(result, layout());
  add_load_to(result, *shared, load);
  return result;
}

template <typename Number>
Vector<Number> Operator<Number>::compute_inverse_lumped_mass() const
{
  Vector<Number> result;
  Access::allocate(result, layout(), true);
  invert_lumped_mass(*shared, result.data());
  return result;
}

template <typename Number>
Vector<Number> Operator<Number>::compute_diagonal() const
{
  Vector<Number> result;
  Access::allocate(result, layout(), true);
  shared->compute_diagonal(result.data());
  return result;
}

template <typename Number>
void Operator<Number>::assemble(dealii::TrilinosWrappers::SparseMatrix &matrix) const
{
  system_matrix()->require_linear("Assembly");
  internal::assemble(*shared, names_by_position(*shared->space), owned_set(*layout()), matrix);
}

template <typename Number>
void Operator<Number>::assemble(dealii::SparsityPattern &pattern,
                                dealii::SparseMatrix<Number> &matrix) const
{
  system_matrix()->require_linear("Assembly");
  require(layout()->communicator.size() == 1,
          "A dealii::SparseMatrix lives on one rank. Assemble into a Trilinos matrix.");
  const std::vector<GlobalIndex> numbers = names_by_position(*shared->space);
  dealii::DynamicSparsityPattern entries(m());
  fill_pattern(*shared, numbers, entries);
  matrix.clear();
  pattern.copy_from(entries);
  matrix.reinit(pattern);
  fill_entries(*shared, numbers, matrix);
}

template <typename Number>
Number Operator<Number>::el(size_type /*row*/, size_type /*column*/) const
{
  fail("An Operator stores no entries. Use compute_diagonal or assemble.");
}

template class Operator<float>;
template class Operator<double>;
} // namespace lobatto
