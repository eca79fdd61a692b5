#include "backend/face_kernels.h"

#include "backend/cpu/launchers.h"
#include "backend/cuda/launchers.h"

#include <cmath>
#include <numeric>

namespace lobatto::internal
{
Matrix ends_of(const Basis &basis)
{
  const Matrix values = basis.values_at({0, 1}), derivatives = basis.derivatives_at({0, 1});
  Matrix ends(4, basis.n_nodes());
  for (int side = 0; side < 2; ++side)
    for (int k = 0; k < basis.n_nodes(); ++k) {
      ends(2 * side, k) = values(side, k);
      ends(2 * side + 1, k) = (2 * side - 1) * derivatives(side, k);
    }
  return ends;
}

PenaltyMatrices::PenaltyMatrices(const Basis &basis) : mass(basis.mass()), ends(ends_of(basis))
{
  const Matrix inverse = mass.inverse().value();
  stiffness = inverse * basis.stiffness();
  lifts = inverse * ends.transposed();
}

bool has_penalty_kernel(const Basis &basis)
{
  const auto norm = [](const Matrix &matrix) {
    const std::vector<double> &entries = matrix.entries;
    return std::sqrt(std::inner_product(entries.begin(), entries.end(), entries.begin(), 0.));
  };
  // Gauss-Lobatto nodes stay below a third of this.
  constexpr double largest_condition = 200;
  const std::optional<Matrix> inverse = basis.mass().inverse();
  return inverse && norm(*inverse) * norm(basis.mass()) < largest_condition;
}

template <typename Number>
Launcher<TraceWork, Number> trace_kernel(Backend &backend, const TraceSpec &spec,
                                         const Basis &basis)
{
  return backend.gpu() ? gpu_trace_kernel<Number>(*backend.gpu(), spec, basis)
                       : cpu_trace_kernel<Number>(spec, basis);
}

template <typename Number>
Launcher<PenaltyWork, Number> penalty_kernel(Backend &backend, const PenaltySpec &spec,
                                             const Basis &basis)
{
  return backend.gpu() ? gpu_penalty_kernel<Number>(*backend.gpu(), spec, basis)
                       : cpu_penalty_kernel<Number>(spec, basis);
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template Launcher<TraceWork, Number> trace_kernel(Backend &, const TraceSpec &, const Basis &);  \
  template Launcher<PenaltyWork, Number> penalty_kernel(Backend &, const PenaltySpec &,            \
                                                        const Basis &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
