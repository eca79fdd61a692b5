#pragma once

#include <lobatto/deal_ii_versions.h>
#include <lobatto/solver_options.h>
#include <lobatto/vector.h>

#include <memory>
#include <type_traits>
#include <utility>

namespace lobatto
{
template <typename Number>
class Operator;
template <typename Number>
class SparseMatrix;

/// Chebyshev iteration over Jacobi, as a smoother or a preconditioner for a symmetric positive
/// `Operator` or `SparseMatrix`. It keeps its matrix alive. All calls that compute are collective.
template <typename Number>
class Chebyshev : public internal::Subscriptor
{
public:
  using AdditionalData = ChebyshevData;
  using size_type = dealii::types::global_dof_index;

  Chebyshev() = default;

  template <typename Matrix,
            typename = std::enable_if_t<std::is_base_of_v<Operator<Number>, Matrix> ||
                                        std::is_base_of_v<SparseMatrix<Number>, Matrix>>>
  explicit Chebyshev(const Matrix &matrix, const AdditionalData &data = {})
  {
    initialize(matrix, data);
  }

  template <typename Matrix>
  void initialize(const Matrix &matrix, const AdditionalData &data = {})
  {
    set_up(matrix, data);
  }

  void clear();

  /// Recomputes the diagonal and the bounds, after the matrix's `update`, `copy_from` or scaling.
  /// Assigning to the matrix, or initialising it again, makes another one, which this does not see.
  void update();

  /// `{min, max}`: the interval of D⁻¹A that is used. It starts at 0 for the fourth kind.
  std::pair<double, double> eigenvalue_bounds() const;

  size_type m() const;
  size_type n() const;

  /// Iterates on A dst = src from zero.
  void vmult(Vector<Number> &dst, const Vector<Number> &src) const;

  /// Iterates on A dst = src from the given `dst`.
  void step(Vector<Number> &dst, const Vector<Number> &src) const;

  template <typename HostVector>
  void vmult(HostVector &dst, const HostVector &src) const;

  template <typename HostVector>
  void step(HostVector &dst, const HostVector &src) const;

  template <typename AnyVector>
  void Tvmult(AnyVector &dst, const AnyVector &src) const
  {
    vmult(dst, src);
  }

  template <typename AnyVector>
  void Tstep(AnyVector &dst, const AnyVector &src) const
  {
    step(dst, src);
  }

private:
  void set_up(const Operator<Number> &matrix, const AdditionalData &data);
  void set_up(const SparseMatrix<Number> &matrix, const AdditionalData &data);
  internal::StandaloneChebyshev<Number> &iteration() const;
  const std::shared_ptr<const internal::VectorLayout> &layout() const;

  std::shared_ptr<internal::StandaloneChebyshev<Number>> shared;
  /// For products with deal.II's vectors.
  mutable Vector<Number> input, output;
};
} // namespace lobatto
