#pragma once

#include <lobatto/vector.h>

#include <deal.II/lac/solver_control.h>

#include <functional>
#include <type_traits>

namespace lobatto
{
template <typename Number>
class Multigrid;
template <typename Number>
class Operator;

/// Preconditioned conjugate gradients that stay on the device.
template <typename Number>
class SolverCG
{
public:
  /// `control` sees the l2 norm of the residual, and must outlive the solver.
  explicit SolverCG(dealii::SolverControl &control) : control(control) {}

  /// Solves from the given `x`. `matrix` and `preconditioner` have a `vmult` on `Vector`.
  /// Collective.
  ///
  /// Throws `dealii::SolverControl::NoConvergence` when `control` gives up, with the `diagnosis` of
  /// a `Multigrid` in its text. Throws `Error` for a right-hand side that is not finite or a matrix
  /// or preconditioner that is not positive, as those of a saddle point are not.
  template <typename Matrix, typename Preconditioner>
  void solve(const Matrix &matrix, Vector<Number> &x, const Vector<Number> &b,
             const Preconditioner &preconditioner)
  {
    iterate([&](Vector<Number> &dst, const Vector<Number> &src) { matrix.vmult(dst, src); }, x, b,
            [&](Vector<Number> &dst, const Vector<Number> &src) { preconditioner.vmult(dst, src); },
            internal::as_a<Operator<Number>>(matrix),
            internal::as_a<Multigrid<Number>>(preconditioner),
            std::is_same_v<Preconditioner, Multigrid<Number>>);
  }

private:
  using Map = std::function<void(Vector<Number> &, const Vector<Number> &)>;

  /// A class that is derived from `Multigrid` may have a `vmult` of its own.
  void iterate(const Map &matrix, Vector<Number> &x, const Vector<Number> &b,
               const Map &preconditioner, const Operator<Number> *own_matrix,
               const Multigrid<Number> *multigrid, bool is_multigrid_alone);

  dealii::SolverControl &control;
};
} // namespace lobatto
