#include "solvers/lanczos.h"

#include "algebra/sums.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "solvers/bisection.h"

#include <cmath>
#include <limits>

namespace lobatto::internal
{
template <typename Number>
std::vector<double> ritz_values(LinearMap<Number> &matrix, LinearMap<Number> &preconditioner,
                                const Number *start, const unsigned int n_steps)
{
  const Layout &layout = matrix.range;
  Backend &backend = layout->backend();
  const Size n = layout->n_owned;
  const auto dot = [&](const Buffer<Number> &x, const Buffer<Number> &y) {
    const double sum = sum_over(*layout, Dot<Number>{{}, x.data(), y.data()});
    require(std::isfinite(sum), "The Lanczos iteration met a number that is not finite.");
    return sum;
  };

  // With M the preconditioner, the vectors v are M-orthonormal. `residual` is beta v and z is M of
  // that: their norms are divided out in the recurrence, and never in a pass of their own.
  Buffer<Number> residual, previous, z, product;
  layout->communicator.agree([&] {
    for (Buffer<Number> *vector : {&residual, &previous, &z, &product})
      *vector = Buffer<Number>::zeros(backend, n);
  });
  backend.copy(residual.data(), start, sizeof(Number) * n);

  std::vector<double> diagonal, off_diagonal;
  double previous_beta = 1;
  for (unsigned int step = 0; step < n_steps; ++step) {
    preconditioner.multiply(z.data(), residual.data());
    const double beta_squared = dot(residual, z), beta = std::sqrt(std::abs(beta_squared));
    if (beta <=
        (step == 0 ? 0 : 200 * std::numeric_limits<Number>::epsilon() * std::abs(diagonal.back())))
      break;
    require(beta_squared > 0, "The preconditioner is not positive definite.");
    if (step > 0)
      off_diagonal.push_back(beta);

    matrix.multiply(product.data(), z.data());
    const double alpha = dot(product, z) / beta_squared;
    diagonal.push_back(alpha);
    for_each(backend, n,
             Combine<Number>{previous.data(), Number(step == 0 ? 0 : -beta / previous_beta),
                             product.data(), Number(1 / beta), residual.data(),
                             Number(-alpha / beta)});
    previous.swap(residual);
    previous_beta = beta;
  }
  return diagonal.empty()
             ? diagonal
             : selected_eigenvalues<double>(*cpu_backend(), {diagonal, off_diagonal}, {});
}

template std::vector<double> ritz_values(LinearMap<float> &, LinearMap<float> &, const float *,
                                         unsigned int);
template std::vector<double> ritz_values(LinearMap<double> &, LinearMap<double> &, const double *,
                                         unsigned int);
} // namespace lobatto::internal
