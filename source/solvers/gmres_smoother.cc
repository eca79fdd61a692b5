// The iterates of a damped Richardson iteration span GMRES's space, and come from fused products.
// Their best combination then takes one reduction.

#include "solvers/gmres_smoother.h"

#include "algebra/sums.h"
#include "backend/elementwise/on_demand/krylov_entries.h"
#include "backend/elementwise/solver_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "base/lapack.h"
#include "solvers/chebyshev.h"

#include <cmath>
#include <limits>

namespace lobatto::internal
{
namespace
{
template <typename Number>
class GmresSmoother final : public Smoother<Number>
{
  using Products = ProductsOfSteps<Number>;
  static constexpr int max_steps = Products::max_steps;

public:
  GmresSmoother(std::shared_ptr<LinearMap<Number>> system, std::unique_ptr<LinearMap<Number>> inner,
                const unsigned int n_steps)
      : matrix(std::move(system)), layout(*matrix->range), n_steps(static_cast<int>(n_steps)),
        richardson(matrix, std::move(inner), ChebyshevData::Kind::first, 1, {1, 3})
  {
    for (int k = 0; k <= std::min(this->n_steps, max_steps); ++k)
      iterates[k] = layout.allocate<Number>();
  }

  void smooth(Iterates<Number> &x, const Number *rhs, bool from_zero) override
  {
    for (int n_left = n_steps; n_left > 0; n_left -= max_steps, from_zero = false) {
      if (!from_zero)
        matrix->multiply_and_update({x.spare, rhs}, x.current);
      correct(x.current, from_zero ? rhs : x.spare, std::min(n_left, max_steps), from_zero);
    }
  }

private:
  void correct(Number *x, const Number *residual, const int n, const bool from_zero)
  {
    Products products{{}, n, {}};
    AddVectors<Number> sum{{}, x, from_zero, n, {}, {}};
    for (int k = 0; k <= n; ++k) {
      Iterates<Number> pair{iterates[k > 0 ? k - 1 : 0].data(), iterates[k].data()};
      richardson.smooth(pair, residual, k == 0);
      sum.vectors[k] = products.iterates[k] = iterates[k].data();
    }
    auto terms = reduce(layout.backend(), layout.n_owned, products);
    layout.communicator.sum(terms.data(), terms.size());
    least_squares(n, terms.data(), sum.factors);
    for_each(layout.backend(), layout.n_owned, sum);
  }

  /// The factors that make r_0 + Σ factor_k d_k least. Zeros if there is no residual.
  static void least_squares(const int n, const double *terms, double *factors)
  {
    // The vectors are dependent once their space holds the solution.
    constexpr double shift = std::is_same_v<Number, float> ? 1e-11 : 1e-13;
    std::array<double, Size(max_steps) * max_steps> gram{};
    for (int k = 0; k < n; ++k) {
      factors[k] = -*terms++;
      for (int l = 0; l <= k; ++l)
        gram[k * n + l] = *terms++ * (l == k ? 1 + shift : 1);
    }
    const int one = 1;
    int info = 0;
    dposv_("U", &n, &one, gram.data(), &n, factors, &n, &info, 1);
    if (info != 0)
      std::fill_n(factors, n, 0);
  }

  std::shared_ptr<LinearMap<Number>> matrix;
  const VectorLayout &layout;
  int n_steps;
  ChebyshevSmoother<Number> richardson;
  std::array<Buffer<Number>, max_steps + 1> iterates;
};
} // namespace

template <typename Number>
std::unique_ptr<Smoother<Number>> make_gmres_smoother(std::shared_ptr<LinearMap<Number>> matrix,
                                                      std::unique_ptr<LinearMap<Number>> inner,
                                                      const unsigned int n_steps)
{
  return std::make_unique<GmresSmoother<Number>>(std::move(matrix), std::move(inner), n_steps);
}

template <typename Number>
std::unique_ptr<Smoother<Number>> make_jacobi_gmres(std::shared_ptr<LinearMap<Number>> matrix,
                                                    Buffer<Number> diagonal,
                                                    const unsigned int n_steps)
{
  const Layout layout = matrix->range;
  const double n_bad = sum_over(*layout, InvertDiagonal<Number>{{}, diagonal.data(), true});
  require(n_bad == 0, "The operator cannot be smoothed: ", std::llround(n_bad),
          " diagonal entries are zero or not finite. Convection needs some diffusion, and physics "
          "with a pressure must declare saddle_point.");
  return make_gmres_smoother<Number>(
      std::move(matrix), std::make_unique<DiagonalMap<Number>>(layout, std::move(diagonal)),
      n_steps);
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template std::unique_ptr<Smoother<Number>> make_gmres_smoother(                                  \
      std::shared_ptr<LinearMap<Number>>, std::unique_ptr<LinearMap<Number>>, unsigned int);       \
  template std::unique_ptr<Smoother<Number>> make_jacobi_gmres(std::shared_ptr<LinearMap<Number>>, \
                                                               Buffer<Number>, unsigned int);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
