#pragma once

#include <lobatto/vector.h>

#include <functional>

namespace lobatto
{
struct Spectrum;

/// The spectrum of P A, by `n_steps` Lanczos steps and bisection. Collective.
///
/// `matrix` is a symmetric `Operator` or `SparseMatrix`; an operator's constrained DoFs are left
/// out. `preconditioner` is symmetric and positive, and has a `vmult` on `Vector`, as `Chebyshev`,
/// `Multigrid` and `dealii::PreconditionIdentity` do.
template <typename Matrix, typename Preconditioner>
Spectrum estimate_spectrum(const Matrix &matrix, const Preconditioner &preconditioner,
                           unsigned int n_steps = 30);

/// Estimates of the extreme eigenvalues. They lie inside the true spectrum.
struct Spectrum
{
  double min_eigenvalue = 0;
  double max_eigenvalue = 0;

  /// The ratio of their magnitudes, or infinity if zero lies between them.
  double condition_number() const;

private:
  template <typename Matrix, typename Preconditioner>
  friend Spectrum estimate_spectrum(const Matrix &, const Preconditioner &, unsigned int);

  template <typename Matrix, typename AnyVector>
  static Spectrum
  estimate(const Matrix &matrix,
           const std::function<void(AnyVector &, const AnyVector &)> &preconditioner,
           unsigned int n_steps);
};

template <typename Matrix, typename Preconditioner>
Spectrum estimate_spectrum(const Matrix &matrix, const Preconditioner &preconditioner,
                           const unsigned int n_steps)
{
  return Spectrum::estimate<Matrix, Vector<typename Matrix::value_type>>(
      matrix, {[&](auto &dst, const auto &src) { preconditioner.vmult(dst, src); }}, n_steps);
}
} // namespace lobatto
