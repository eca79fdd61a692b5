// Each vector lane halves the interval of one eigenvalue.

#include "backend/bisection.h"

namespace lobatto::internal::LOBATTO_ISA
{
namespace
{
constexpr int n_bytes = vector_bytes(InstructionSet::LOBATTO_ISA);
constexpr Size n_lanes = n_bytes / sizeof(double);
using Reals = double __attribute__((vector_size(n_bytes)));
using Counts = unsigned long long __attribute__((vector_size(n_bytes)));

// The vector types differ between instruction sets, so the linker cannot mix these up.
using Sequence = SturmSequence<Reals, Counts>;

/// Independent recurrences hide the latency of each other's steps.
constexpr Size n_chains = 3;

void count(const BisectionTask &task, Sequence (&sequences)[n_chains])
{
  for (Size row = 0; row < task.n_rows; row += sturm_steps_per_rescaling) {
#pragma GCC unroll 8
    for (int step = 0; step < sturm_steps_per_rescaling; ++step)
      for (Sequence &sequence : sequences)
        sequence.advance(task.rows[row + step]);
    for (Sequence &sequence : sequences)
      sequence.rescale();
  }
}
} // namespace

void bisect(const BisectionTask &task)
{
  Counts lanes = {};
  for (Size lane = 0; lane < n_lanes; ++lane)
    lanes[lane] = lane;
  for (Size first = 0; first < task.n_eigenvalues; first += n_chains * n_lanes) {
    Reals lower[n_chains];
    Counts index[n_chains];
    for (Size chain = 0; chain < n_chains; ++chain) {
      lower[chain] = Reals{} + task.lower;
      index[chain] = lanes + (task.first_index + first + chain * n_lanes);
    }
    double width = task.width;
    while (width > task.tolerance) {
      width /= 2;
      Sequence sequences[n_chains];
      for (Size chain = 0; chain < n_chains; ++chain)
        sequences[chain].shift = lower[chain] + width;
      count(task, sequences);
      for (Size chain = 0; chain < n_chains; ++chain)
        lower[chain] =
            sequences[chain].n_below <= index[chain] ? sequences[chain].shift : lower[chain];
    }
    for (Size k = 0; k < n_chains * n_lanes && first + k < task.n_eigenvalues; ++k)
      task.eigenvalues[first + k] = lower[k / n_lanes][k % n_lanes] + width / 2;
  }
}
} // namespace lobatto::internal::LOBATTO_ISA
