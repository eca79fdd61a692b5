#include "backend/start_sums.h"

#include "backend/loops.h"

#include <cstring>

namespace lobatto::internal
{
template <typename Number>
void start_sums(Backend &backend, const Size n, const StartSums<Number> &body)
{
  if (backend.gpu() != nullptr)
    return for_each(backend, n, body);
  const auto [positions, sums, x, is_constrained] = body;
  for_each(backend, positions.n_listed, body);
  const Size first = positions.first_of_rest, end = first + (n - positions.n_listed);
  std::fill(sums + first, sums + end, 0);
  for (Size i = first; i < end; ++i) {
    const void *next = std::memchr(is_constrained + i, 1, end - i);
    if (next == nullptr)
      break;
    for (i = static_cast<const unsigned char *>(next) - is_constrained;
         i < end && is_constrained[i] != 0; ++i)
      sums[i] = x[i];
  }
}

template void start_sums(Backend &, Size, const StartSums<float> &);
template void start_sums(Backend &, Size, const StartSums<double> &);
} // namespace lobatto::internal
