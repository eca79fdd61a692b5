#pragma once

// From a symmetric matrix and options to a smoother. What takes a matrix is collective, and throws
// unless it is positive.

#include "solvers/chebyshev.h"

namespace lobatto::internal
{
/// Throws if the options make no sense.
void require_valid(const ChebyshevData &options);

template <typename Number>
std::unique_ptr<DiagonalMap<Number>> invert_diagonal(const SystemMatrix<Number> &matrix,
                                                     Buffer<Number> diagonal);

/// Of `inner` times the matrix, ascending.
template <typename Number>
std::vector<double> ritz_values_from_noise(SystemMatrix<Number> &matrix, LinearMap<Number> &inner,
                                           const DiagonalMap<Number> &jacobi, unsigned int n_steps);

/// The upper bound for Chebyshev over `inner`: that of the valid options, or from Lanczos steps.
template <typename Number>
double smoothing_bound(SystemMatrix<Number> &matrix, LinearMap<Number> &inner,
                       const DiagonalMap<Number> &jacobi, const ChebyshevData &options);

/// The same from the largest Ritz value.
double smoothing_bound(double ritz_value);

template <typename Number>
std::unique_ptr<ChebyshevSmoother<Number>>
make_chebyshev(std::shared_ptr<LinearMap<Number>> matrix, std::unique_ptr<LinearMap<Number>> inner,
               const ChebyshevData &options, double high);

/// All of this, over the inverse diagonal.
template <typename Number>
std::unique_ptr<ChebyshevSmoother<Number>>
make_jacobi_chebyshev(const std::shared_ptr<SystemMatrix<Number>> &matrix,
                      const ChebyshevData &options);
} // namespace lobatto::internal
