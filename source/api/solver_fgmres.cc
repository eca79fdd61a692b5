#include <lobatto/solver_fgmres.h>

#include <lobatto/error.h>
#include <lobatto/multigrid.h>

#include "api/krylov.h"
#include "multigrid/any_multigrid.h"
#include "solvers/arnoldi.h"

#include <limits>

namespace lobatto
{
using namespace internal;

template <typename Number>
bool SolverFGMRES<Number>::make_room(const std::size_t step, const Vector<Number> &b)
{
  constexpr std::size_t least_useful_basis = 10;
  try {
    while (vectors.size() < 2 * step + 3) {
      Vector<Number> fresh;
      fresh.reinit(b, true);
      vectors.push_back(std::move(fresh));
    }
  } catch (const Error &) {
    if (step < least_useful_basis)
      throw;
    return false;
  }
  return true;
}

template <typename Number>
void SolverFGMRES<Number>::iterate(const Map &matrix, Vector<Number> &x, const Vector<Number> &b,
                                   const Map &preconditioner, const Multigrid<Number> *multigrid)
{
  require(data.max_basis_size > 0, "FGMRES needs a max_basis_size of at least 1.");
  const VectorLayout &layout = require_system(x, b);
  if (!vectors.empty() && !layout.fits(Access::layout(vectors[0]).get()))
    vectors.clear();
  make_room(0, b);
  AnyMultigrid<Number> *cycle =
      multigrid != nullptr ? unless_moved_from(Access::shared(*multigrid), "Multigrid").get()
                           : nullptr;
  if (cycle != nullptr) {
    require_layout(b, *cycle->matrix->range, "right-hand side");
    const double round_off =
        1e3 * std::numeric_limits<Number>::epsilon() * euclidean_norm(layout, b.data());
    cycle->require_balance(b.data(), std::max(control.tolerance(), round_off));
  }

  // Residuals are weighted, and reported in the scale of b.
  const auto weigh = [&](Vector<Number> &residual, const bool undo = false) {
    return cycle != nullptr && cycle->weigh(residual.data(), undo);
  };
  const bool is_weighted = weigh(vectors[0] = b) && !b.all_zero();
  const double scale =
      is_weighted ? euclidean_norm(layout, b.data()) / euclidean_norm(layout, vectors[0].data())
                  : 1;
  const auto restart = [&] {
    find_residual(vectors[0], matrix, x, b);
    if (cycle != nullptr)
      cycle->balance(vectors[0].data());
    weigh(vectors[0]);
    return euclidean_norm(layout, vectors[0].data());
  };
  unsigned int step = 0;
  double residual = restart();
  auto state = control.check(step, scale * residual);
  const auto goes_on = [&] { return state == dealii::SolverControl::iterate && residual > 0; };
  while (goes_on()) {
    Arnoldi<Number> arnoldi(layout, vectors[0].data(), residual);
    std::vector<const Number *> directions;
    for (Size k = 0; k < data.max_basis_size && goes_on() && make_room(k, b); ++k) {
      Vector<Number> &last = vectors[2 * k], &direction = vectors[2 * k + 1],
                     &image = vectors[2 * k + 2];
      weigh(last, true);
      preconditioner(direction, last);
      weigh(last);
      matrix(image, direction);
      weigh(image);
      directions.push_back(direction.data());
      residual = arnoldi.extend(image.data());
      require(std::isfinite(residual), "FGMRES broke down in step ", step + 1,
              ": the operator or the preconditioner gave zero, or a number that is not finite.");
      state = control.check(++step, scale * residual);
    }
    arnoldi.add_solution(x.data(), directions);
    if (goes_on())
      residual = restart();
  }
  AssertThrow(state != dealii::SolverControl::failure,
              Stalled("FGMRES", step, scale * residual,
                      multigrid != nullptr ? multigrid->diagnosis() : ""));
}

template class SolverFGMRES<float>;
template class SolverFGMRES<double>;
} // namespace lobatto
