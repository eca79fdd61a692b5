#pragma once

#include <lobatto/vector.h>

#include <functional>

namespace lobatto
{
/// Estimates of the extreme eigenvalues. They lie inside the true spectrum.
struct Spectrum
{
  double min_eigenvalue = 0;
  double max_eigenvalue = 0;

  /// The ratio of their magnitudes, or infinity if zero lies between them.
  double condition_number() const;
};

/// @cond INTERNAL
namespace internal
{
template <typename Matrix>
using MapOnVectorsOf = std::function<void(Vector<typename Matrix::value_type> &,
                                          const Vector<typename Matrix::value_type> &)>;

template <typename Matrix>
Spectrum lanczos_spectrum(const Matrix &matrix, const MapOnVectorsOf<Matrix> &preconditioner,
                          unsigned int n_steps);
} // namespace internal
/// @endcond

/// The spectrum of P A, by `n_steps` Lanczos steps and bisection. Collective.
///
/// `matrix` is a symmetric `Operator` or `SparseMatrix`; an operator's constrained DoFs are left
/// out. `preconditioner` is symmetric and positive, and has a `vmult` on `Vector`, as `Chebyshev`,
/// `Multigrid` and `dealii::PreconditionIdentity` do.
template <typename Matrix, typename Preconditioner>
Spectrum estimate_spectrum(const Matrix &matrix, const Preconditioner &preconditioner,
                           const unsigned int n_steps = 30)
{
  return internal::lanczos_spectrum(
      matrix, [&](auto &dst, const auto &src) { preconditioner.vmult(dst, src); }, n_steps);
}
} // namespace lobatto
