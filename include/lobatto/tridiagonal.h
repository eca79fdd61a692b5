#pragma once

// Eigenvalues of a symmetric tridiagonal matrix T of size n ≥ 1, which is given by its n diagonal
// and n − 1 off-diagonal entries, in float or double. No call here is collective.

#include <lobatto/device.h>
#include <lobatto/solver_options.h>

#include <cstddef>
#include <utility>
#include <vector>

namespace lobatto
{
/// The selected eigenvalues in ascending order, each as often as its multiplicity.
template <typename Number>
std::vector<Number>
tridiagonal_eigenvalues(const Device &device, const std::vector<Number> &diagonal,
                        const std::vector<Number> &off_diagonal, const BisectionData &data = {});

/// `{lower, upper}`: the smallest interval that holds all Gershgorin discs, and so all eigenvalues.
template <typename Number>
std::pair<double, double> gershgorin_bounds(const std::vector<Number> &diagonal,
                                            const std::vector<Number> &off_diagonal);

/// The number of eigenvalues that are at most `shift`.
template <typename Number>
std::size_t sturm_count(const std::vector<Number> &diagonal,
                        const std::vector<Number> &off_diagonal, double shift);
} // namespace lobatto
