#pragma once

#include <lobatto/deal_ii_versions.h>
#include <lobatto/load.h>
#include <lobatto/physics.h>
#include <lobatto/space.h>
#include <lobatto/vector.h>

#include <memory>

/// @cond
DEAL_II_NAMESPACE_OPEN
template <typename Number>
class SparseMatrix;
class SparsityPattern;
namespace TrilinosWrappers
{
class SparseMatrix;
}
DEAL_II_NAMESPACE_CLOSE
/// @endcond

namespace lobatto
{
/// The matrix Cᵀ K C on the free DoFs and the identity on the constrained ones, never assembled. K
/// integrates the physics, and C is the homogeneous part of the space's constraints.
///
/// Products take `Vector`, or any deal.II vector that `Vector::copy_from` takes, at the price of
/// two copies. All calls that compute are collective. Copies of an operator share its coefficients.
/// It keeps work arrays, so even its const calls must not run on two threads at once.
template <typename Number>
class Operator : public internal::Subscriptor
{
public:
  using value_type = Number;
  using size_type = dealii::types::global_dof_index;

  Operator() = default;
  Operator(const Space &space, const Physics &physics);

  void initialize(const Space &space, const Physics &physics);
  void clear();

  /// Replaces the coefficients with those of `physics`, which has the same point function. The
  /// set-up and the compiled kernels are kept. If it throws, the operator is unchanged.
  void update(const Physics &physics);

  /// Changes the `point.time` of its point functions, at no cost.
  void set_time(double time);

  size_type m() const;
  size_type n() const;

  void initialize_dof_vector(Vector<Number> &vector) const;

  template <typename HostVector>
  void initialize_dof_vector(HostVector &vector) const;

  void vmult(Vector<Number> &dst, const Vector<Number> &src) const;
  void vmult_add(Vector<Number> &dst, const Vector<Number> &src) const;

  template <typename HostVector>
  void vmult(HostVector &dst, const HostVector &src) const;

  template <typename HostVector>
  void vmult_add(HostVector &dst, const HostVector &src) const;

  /// Unless the physics is symmetric, the first call builds the transpose.
  template <typename AnyVector>
  void Tvmult(AnyVector &dst, const AnyVector &src) const
  {
    for_transposed_products().vmult(dst, src);
  }

  template <typename AnyVector>
  void Tvmult_add(AnyVector &dst, const AnyVector &src) const
  {
    for_transposed_products().vmult_add(dst, src);
  }

  // These follow this operator's `update` and `set_time`. They need linear physics.

  /// For adjoint problems.
  Operator transposed() const;

  /// The diagonal block of a `Space::subspace`. For the others, see `OperatorBlock`.
  Operator block(const Space &subspace) const;

  /// Integrates the physics, which may be nonlinear, for the whole `field` as it is stored,
  /// boundary values and hanging nodes included. The result is condensed, and zero on constrained
  /// DoFs.
  void evaluate_residual(Vector<Number> &dst, const Vector<Number> &field) const;

  /// The `point.new_state` that the physics gives for the whole `field`. The operator keeps its own
  /// state until an `update`, so `dst` may be the one that it was built with.
  void evaluate_state(PointValues<Number> &dst, const Vector<Number> &field) const;

  /// The b of A x = b: the load, less the lifting of the constraints' inhomogeneities, and zero on
  /// constrained DoFs. After the solve, `Space::distribute` completes the solution.
  Vector<Number> compute_right_hand_side(const Load &load) const;

  /// The load alone, with no lifting, to go with `evaluate_residual`.
  Vector<Number> compute_load(const Load &load) const;

  /// For `Mass`: entry i is 1 / ∫ c φᵢ, where φᵢ includes the hanging nodes that follow DoF i. It
  /// is zero on constrained DoFs.
  Vector<Number> compute_inverse_lumped_mass() const;

  /// Entry i is eᵢᵀ A eᵢ.
  Vector<Number> compute_diagonal() const;

  /// Builds the matrix, with its sparsity pattern, in deal.II's numbering.
  void assemble(dealii::TrilinosWrappers::SparseMatrix &matrix) const;

  /// The same on one rank. `pattern` must outlive `matrix`.
  void assemble(dealii::SparsityPattern &pattern, dealii::SparseMatrix<Number> &matrix) const;

  /// Throws, since no entry is stored. `dealii::PreconditionChebyshev` needs it to compile; give
  /// that class the inverse of `compute_diagonal()`.
  Number el(size_type row, size_type column) const;

private:
  friend struct internal::Access;

  const std::shared_ptr<internal::MatrixFreeOperator<Number>> &system_matrix() const;
  const std::shared_ptr<const internal::VectorLayout> &layout() const;
  const Operator &for_transposed_products() const;

  std::shared_ptr<internal::MatrixFreeOperator<Number>> shared;
  /// For products with deal.II's vectors.
  mutable Vector<Number> input, output;
  mutable Vector<Number> product;
  mutable std::shared_ptr<Operator> transpose;
};
} // namespace lobatto
