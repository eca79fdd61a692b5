#pragma once

#include "operators/matrix_free_operator.h"
#include "solvers/smoother.h"

#include <lobatto/solver_options.h>

namespace lobatto::internal
{
template <typename Number>
struct LevelSmoother
{
  std::unique_ptr<Smoother<Number>> smoother;
  /// Of its first Chebyshev iteration.
  std::pair<double, double> interval;
};

/// `smoothing` is not `automatic`. The iteration is Chebyshev's, which throws unless the matrix is
/// positive, or GMRES if it is not symmetric. Collective.
template <typename Number>
LevelSmoother<Number> make_level_smoother(const std::shared_ptr<MatrixFreeOperator<Number>> &matrix,
                                          Buffer<Number> diagonal,
                                          MultigridData::Smoothing smoothing,
                                          const ChebyshevData &options);

/// As in `LevelSummary`.
const char *name_of(MultigridData::Smoothing smoothing);
} // namespace lobatto::internal
