#include "solvers/arnoldi.h"

#include "backend/elementwise/on_demand/krylov_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"

#include <cmath>
#include <numeric>

namespace lobatto::internal
{
template <typename Number>
Arnoldi<Number>::Arnoldi(const VectorLayout &layout, Number *residual, const double norm)
    : layout(layout), rhs{norm}
{
  append(residual, norm);
}

template <typename Number>
void Arnoldi<Number>::append(Number *vector, const double norm)
{
  if (norm > 0)
    for_each(layout.backend(), layout.n_owned,
             ScaledCopy<Number, Number>{vector, vector, 1 / norm});
  basis.push_back(vector);
}

// With L the overlaps, they solve (I + L) h = Vᵀ image. So the basis is read once, and the ranks
// meet once.
template <typename Number>
std::vector<double> Arnoldi<Number>::coefficients_of(const Number *image)
{
  using Dots = PairsOfDots<Number>;
  const Size n = basis.size();
  std::vector<double> sums(2 * n);
  for (Size first = 0; first < n; first += Dots::capacity) {
    Dots dots{{}, image, basis.back(), int(std::min<Size>(Dots::capacity, n - first)), {}};
    std::copy_n(&basis[first], dots.count, dots.vectors);
    const auto results = reduce(layout.backend(), layout.n_owned, dots);
    std::copy_n(results.begin(), dots.count, &sums[first]);
    std::copy_n(results.begin() + Dots::capacity, dots.count, &sums[n + first]);
  }
  layout.communicator.sum(sums.data(), sums.size());
  overlaps.emplace_back(sums.begin() + n, sums.end() - 1);
  sums.resize(n);
  for (Size k = 0; k < n; ++k)
    sums[k] -= std::inner_product(overlaps[k].begin(), overlaps[k].end(), sums.begin(), 0.);
  return sums;
}

template <typename Number>
double Arnoldi<Number>::add(Number *y, const std::vector<const Number *> &vectors,
                            const std::vector<double> &factors) const
{
  constexpr Size capacity = AddVectors<Number>::capacity;
  double square = 0;
  for (Size first = 0; first < factors.size(); first += capacity) {
    AddVectors<Number> pass{{}, y, false, int(std::min(capacity, factors.size() - first)), {}, {}};
    std::copy_n(&vectors[first], pass.count, pass.vectors);
    std::copy_n(&factors[first], pass.count, pass.factors);
    square = reduce(layout.backend(), layout.n_owned, pass)[0];
  }
  return std::sqrt(layout.communicator.sum(square));
}

template <typename Number>
double Arnoldi<Number>::extend(Number *image)
{
  std::vector<double> column = coefficients_of(image), negated(column.size());
  std::transform(column.begin(), column.end(), negated.begin(), std::negate());
  const double norm = add(image, basis, negated);
  append(image, norm);

  for (Size k = 0; k + 1 < column.size(); ++k) {
    const double upper = column[k], lower = column[k + 1];
    column[k] = cosines[k] * upper + sines[k] * lower;
    column[k + 1] = cosines[k] * lower - sines[k] * upper;
  }
  const double length = std::hypot(column.back(), norm);
  cosines.push_back(column.back() / length);
  sines.push_back(norm / length);
  column.back() = length;
  columns.push_back(std::move(column));
  rhs.push_back(-sines.back() * rhs.back());
  rhs[rhs.size() - 2] *= cosines.back();
  return std::abs(rhs.back());
}

template <typename Number>
void Arnoldi<Number>::add_solution(Number *x, const std::vector<const Number *> &directions) const
{
  std::vector<double> factors(rhs.begin(), rhs.end() - 1);
  for (Size k = factors.size(); k-- > 0;) {
    factors[k] /= columns[k][k];
    for (Size row = 0; row < k; ++row)
      factors[row] -= columns[k][row] * factors[k];
  }
  add(x, directions, factors);
}

template class Arnoldi<float>;
template class Arnoldi<double>;
} // namespace lobatto::internal
