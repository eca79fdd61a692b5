#include "coupled/mass_inverse.h"

#include "solvers/chebyshev_set_up.h"
#include "solvers/gmres_smoother.h"

namespace lobatto::internal
{
template <typename Number>
MassInverse<Number>::MassInverse(std::shared_ptr<MatrixFreeOperator<Number>> given)
    : AnyMultigrid<Number>(std::move(given)),
      spare(this->matrix->range->template allocate<Number>())
{
  update();
}

template <typename Number>
void MassInverse<Number>::update()
{
  const auto &matrix = this->matrix;
  if (matrix->is_symmetric()) {
    auto jacobi = invert_diagonal(*matrix, matrix->diagonal());
    std::vector<double> ritz = ritz_values_from_noise(*matrix, *jacobi, *jacobi, 10);
    ritz.resize(std::max<Size>(ritz.size(), 1), 1);
    const double high = smoothing_bound(ritz.back());
    // So few steps do nothing for what lies further down.
    const std::pair bounds(std::max(0.9 * ritz.front(), high / 50), high);
    iteration = std::make_unique<ChebyshevSmoother<Number>>(
        matrix, std::move(jacobi), ChebyshevData::Kind::first, n_steps, bounds);
    interval = bounds;
  } else {
    iteration = make_jacobi_gmres<Number>(matrix, matrix->diagonal(), n_steps);
    interval = {};
  }
  this->suits_cg = matrix->is_symmetric();
}

template <typename Number>
void MassInverse<Number>::apply(Number *dst, const Number *src)
{
  Iterates<Number> x{dst, spare.data()};
  iteration->smooth(x, src, true);
  if (x.current != dst)
    this->matrix->range->backend().copy(dst, x.current, sizeof(Number) * spare.size());
}

template <typename Number>
std::vector<LevelSummary> MassInverse<Number>::summary(bool /*measure_time*/)
{
  const FunctionSpace &space = *this->matrix->space;
  const Communicator &ranks = space.communicator();
  return {{Index(space.basis.degree()), space.layout()->size,
           Index(ranks.n_ranks_with(space.mesh->n_cells() > 0)), interval,
           ranks.sum(std::uint64_t(space.device_bytes() + 2 * sizeof(Number) * spare.size())), 0,
           this->suits_cg ? "Chebyshev" : "GMRES", std::is_same_v<Number, float>, "diagonal",
           n_steps}};
}

template class MassInverse<float>;
template class MassInverse<double>;
} // namespace lobatto::internal
