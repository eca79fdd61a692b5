#pragma once

#include <lobatto/vector.h>

#include <deal.II/lac/solver_control.h>

#include <deque>
#include <functional>

namespace lobatto
{
template <typename Number>
class Multigrid;

/// Flexible GMRES that stays on the device, for saddle points and operators that are not symmetric.
///
/// It takes one vector, and two more for each step until it restarts. It keeps them for its next
/// solve.
template <typename Number>
class SolverFGMRES
{
public:
  struct AdditionalData
  {
    /// It restarts after so many steps, or sooner if the device's memory runs out after ten.
    unsigned int max_basis_size = 100;
  };

  /// `control` sees the l2 norm of the residual, and must outlive the solver. With a `Multigrid`,
  /// the pressure's rows are weighted if units make them far smaller or larger than the others.
  explicit SolverFGMRES(dealii::SolverControl &control) : control(control) {}
  SolverFGMRES(dealii::SolverControl &control, const AdditionalData &data)
      : control(control), data(data)
  {
  }

  /// Solves from the given `x`. `matrix` and `preconditioner` have a `vmult` on `Vector`, and the
  /// second need not be linear. Collective.
  ///
  /// Throws `dealii::SolverControl::NoConvergence` when `control` gives up, with the `diagnosis` of
  /// a `Multigrid` in its text. Where that has found an enclosed flow, a net flux of up to 1% is
  /// taken out of `b`, and a larger one is an `Error`.
  template <typename Matrix, typename Preconditioner>
  void solve(const Matrix &matrix, Vector<Number> &x, const Vector<Number> &b,
             const Preconditioner &preconditioner)
  {
    iterate([&](Vector<Number> &dst, const Vector<Number> &src) { matrix.vmult(dst, src); }, x, b,
            [&](Vector<Number> &dst, const Vector<Number> &src) { preconditioner.vmult(dst, src); },
            internal::as_a<Multigrid<Number>>(preconditioner));
  }

private:
  using Map = std::function<void(Vector<Number> &, const Vector<Number> &)>;

  void iterate(const Map &matrix, Vector<Number> &x, const Vector<Number> &b,
               const Map &preconditioner, const Multigrid<Number> *multigrid);

  /// Whether there are vectors like `b` for this step of a cycle.
  bool make_room(std::size_t step, const Vector<Number> &b);

  dealii::SolverControl &control;
  AdditionalData data;
  /// A vector of the basis, then its direction, and so on.
  std::deque<Vector<Number>> vectors;
};
} // namespace lobatto
