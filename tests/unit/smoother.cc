// The Chebyshev iteration over an inner preconditioner that is no diagonal.

#include <lobatto/sparse_matrix.h>

#include "api/access.h"
#include "on_each_device.h"
#include "solvers/chebyshev.h"
#include "sparse/assembled_matrix.h"

#include <cmath>

namespace smoother_tests
{
using lobatto::internal::Access;
using lobatto::internal::Buffer;
using Map = lobatto::internal::LinearMap<double>;

constexpr unsigned int n = 31;

/// tridiag(off_diagonal, diagonal, off_diagonal), whose eigenvectors are sines.
std::shared_ptr<Map> tridiagonal(const lobatto::Device &device, const double diagonal,
                                 const double off_diagonal)
{
  lobatto::CsrArrays<double> arrays{n};
  for (unsigned int i = 0; i < n; ++i) {
    for (unsigned int j = std::max(i, 1U) - 1; j < std::min(i + 2, n); ++j) {
      arrays.columns.push_back(j);
      arrays.values.push_back(i == j ? diagonal : off_diagonal);
    }
    arrays.row_starts.push_back(arrays.columns.size());
  }
  return Access::system_matrix(lobatto::SparseMatrix<double>(device, arrays));
}

struct Borrowed final : Map
{
  explicit Borrowed(const std::shared_ptr<Map> &map) : Map(map->range, map->domain), map(map) {}
  void multiply(double *dst, const double *x) override { map->multiply(dst, x); }

  std::shared_ptr<Map> map;
};

LOBATTO_SUITE_ON_EACH_DEVICE(Smoother);

TEST_P(Smoother, DampsAnEigenvectorByTheChebyshevPolynomial)
{
  constexpr unsigned int degree = 4;
  constexpr double low = 0.5, high = 6;
  lobatto::internal::ChebyshevSmoother<double> smoother(
      tridiagonal(device, 2, -1), std::make_unique<Borrowed>(tridiagonal(device, 1, -0.25)),
      lobatto::ChebyshevData::Kind::first, degree, {low, high});

  const double angle = 20 * std::acos(-1.) / (n + 1), of_matrix = 2 - 2 * std::cos(angle);
  const double eigenvalue = of_matrix * (1 - 0.5 * std::cos(angle));
  const double damping =
      std::cos(degree * std::acos((high + low - 2 * eigenvalue) / (high - low))) /
      std::cosh(degree * std::acosh((high + low) / (high - low)));
  std::vector<double> rhs(n);
  for (unsigned int i = 0; i < n; ++i)
    rhs[i] = of_matrix * std::sin((i + 1) * angle);

  lobatto::internal::Backend &backend = *Access::shared(device);
  Buffer<double> b(backend, rhs), first(backend, n), second(backend, n);
  lobatto::internal::Iterates<double> x{first.data(), second.data()};
  for (const int n_calls : {1, 2}) {
    smoother.smooth(x, b.data(), n_calls == 1);
    const std::vector<double> result = (x.current == first.data() ? first : second).download();
    for (unsigned int i = 0; i < n; ++i)
      EXPECT_NEAR(result[i], (1 - std::pow(damping, n_calls)) * std::sin((i + 1) * angle), 1e-13);
  }
}
} // namespace smoother_tests
