#pragma once

// Eigenvalues of a symmetric tridiagonal matrix T of size n ≥ 1, which is given by its n diagonal
// and n − 1 off-diagonal entries, in float or double. No call here is collective.

#include <lobatto/device.h>

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace lobatto
{
/// The options of `tridiagonal_eigenvalues`. Without a selection, all eigenvalues are computed.
struct BisectionData
{
  /// `{first, end}` selects the eigenvalues with first ≤ index < end. The smallest has index 0.
  std::optional<std::pair<std::size_t, std::size_t>> index_range = {};

  /// `{lower, upper}` selects those with lower < λ ≤ upper. Either end may be infinite.
  std::optional<std::pair<double, double>> interval = {};

  /// The absolute error that is allowed. Whatever it is, an error of a few ε‖T‖ may remain.
  double tolerance = 0;
};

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
