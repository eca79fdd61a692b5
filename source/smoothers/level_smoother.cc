#include "smoothers/level_smoother.h"

#include "base/phases.h"
#include "smoothers/cell_bound.h"
#include "smoothers/inner_preconditioners.h"
#include "solvers/chebyshev_set_up.h"
#include "solvers/gmres_smoother.h"

namespace lobatto::internal
{
template <typename Number>
LevelSmoother<Number> make_level_smoother(const std::shared_ptr<MatrixFreeOperator<Number>> &matrix,
                                          Buffer<Number> diagonal,
                                          const MultigridData::Smoothing smoothing,
                                          const ChebyshevData &options)
{
  using Smoothing = MultigridData::Smoothing;
  const bool is_symmetric = matrix->is_symmetric();
  if (!is_symmetric && smoothing == Smoothing::diagonal)
    return {make_jacobi_gmres<Number>(matrix, std::move(diagonal), options.degree), {}};
  std::unique_ptr<DiagonalMap<Number>> owned_jacobi = invert_diagonal(*matrix, std::move(diagonal));
  const DiagonalMap<Number> &jacobi = *owned_jacobi;
  const auto iterate_over = [&](std::unique_ptr<LinearMap<Number>> inner,
                                const std::optional<double> ritz_value = std::nullopt) {
    if (!is_symmetric)
      return LevelSmoother<Number>{
          make_gmres_smoother<Number>(matrix, std::move(inner), options.degree), {}};
    const double high = ritz_value ? smoothing_bound(*ritz_value)
                                   : smoothing_bound(*matrix, *inner, jacobi, options);
    auto chebyshev = make_chebyshev<Number>(matrix, std::move(inner), options, high);
    const std::pair<double, double> interval = chebyshev->interval;
    return LevelSmoother<Number>{std::move(chebyshev), interval};
  };
  if (smoothing == Smoothing::diagonal) {
    const PhaseScope phase(Phase::eigenvalues);
    owned_jacobi->is_jacobi = true;
    return iterate_over(std::move(owned_jacobi),
                        options.max_eigenvalue == 0
                            ? ritz_value_of_one_cell(*matrix, options.n_lanczos_steps)
                            : std::nullopt);
  }

  const CellEnergies energies(*matrix->space, matrix->form().cells);
  if (smoothing == Smoothing::cells)
    return iterate_over(make_cell_schwarz(*matrix->space, energies, jacobi));
  LevelSmoother<Number> result = iterate_over(make_line_solver(*matrix, energies, jacobi));
  if (smoothing == Smoothing::lines_and_cells)
    result.smoother = std::make_unique<SmootherPair<Number>>(
        std::move(result.smoother),
        iterate_over(make_cell_schwarz(*matrix->space, energies, jacobi)).smoother);
  return result;
}

const char *name_of(const MultigridData::Smoothing smoothing)
{
  constexpr std::array<const char *, 5> names = {
      {"automatic", "diagonal", "lines", "cells", "lines and cells"}};
  return names.at(static_cast<Size>(smoothing));
}

template LevelSmoother<float>
make_level_smoother(const std::shared_ptr<MatrixFreeOperator<float>> &, Buffer<float>,
                    MultigridData::Smoothing, const ChebyshevData &);
template LevelSmoother<double>
make_level_smoother(const std::shared_ptr<MatrixFreeOperator<double>> &, Buffer<double>,
                    MultigridData::Smoothing, const ChebyshevData &);
} // namespace lobatto::internal
