#include <lobatto/tridiagonal.h>

#include "api/shared_device.h"
#include "solvers/bisection.h"

namespace lobatto
{
using namespace internal;

template <typename Number>
std::vector<Number>
tridiagonal_eigenvalues(const Device &device, const std::vector<Number> &diagonal,
                        const std::vector<Number> &off_diagonal, const BisectionData &data)
{
  return selected_eigenvalues<Number>(*own_backend(device), {diagonal, off_diagonal}, data);
}

template <typename Number>
std::pair<double, double> gershgorin_bounds(const std::vector<Number> &diagonal,
                                            const std::vector<Number> &off_diagonal)
{
  const ScaledTridiagonal matrix(diagonal, off_diagonal);
  const auto [lower, upper] = matrix.gershgorin_bounds();
  return {matrix.unscale(lower), matrix.unscale(upper)};
}

template <typename Number>
std::size_t sturm_count(const std::vector<Number> &diagonal,
                        const std::vector<Number> &off_diagonal, const double shift)
{
  require(!std::isnan(shift), "The shift is not a number.");
  const ScaledTridiagonal matrix(diagonal, off_diagonal);
  return matrix.count_up_to(matrix.scale(shift));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOBATTO_INSTANTIATE(Entries)                                                               \
  template Entries tridiagonal_eigenvalues(const Device &, const Entries &, const Entries &,       \
                                           const BisectionData &);                                 \
  template std::pair<double, double> gershgorin_bounds(const Entries &, const Entries &);          \
  template std::size_t sturm_count(const Entries &, const Entries &, double);
// NOLINTEND(bugprone-macro-parentheses)

LOBATTO_INSTANTIATE(std::vector<float>)
LOBATTO_INSTANTIATE(std::vector<double>)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto
