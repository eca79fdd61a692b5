#pragma once

// Work that is the same for each entry is written once, as a struct in elementwise/, and runs on
// either back end through these calls.

#include "backend/cuda/gpu.h"
#include "backend/portable/reduction.h"

#include <algorithm>
#include <array>

namespace lobatto::internal
{
constexpr unsigned int loop_block_size = 256;

enum class LoopKind { for_each, for_rows, reduce };

/// Every loop of the program enters its name when that starts, so that a GPU can compile them in a
/// few large programs.
template <LoopKind kind, typename Body>
inline const LoopName &loop_name = register_loop(kind == LoopKind::for_each   ? "for_each_kernel"
                                                 : kind == LoopKind::for_rows ? "for_rows_kernel"
                                                                              : "reduce_kernel",
                                                 typeid(Body));

template <typename Body>
void launch_for_each(Gpu &gpu, Gpu::Kernel kernel, const Size n, const Body &body)
{
  // A GPU starts less than a block each nanosecond, which is too few for a pass over floats.
  const auto per_thread = static_cast<Index>(std::clamp<Size>(n >> 19U, 1, 4));
  const Loop<Body> loop{body, n, nullptr, per_thread};
  const auto n_blocks = static_cast<unsigned int>((n - 1) / loop_block_size / per_thread + 1);
  gpu.launch(kernel, {n_blocks, loop_block_size}, &loop);
}

/// Calls `body(i)` for each i below `n`, in any order.
template <typename Body>
void for_each(Backend &backend, const Size n, const Body &body)
{
  if (n == 0)
    return;
  if (Gpu *gpu = backend.gpu())
    return launch_for_each(*gpu, gpu->loop_kernel(loop_name<LoopKind::for_each, Body>), n, body);
  const Body local = body; // a copy whose members no store can alias
  for (Size i = 0; i < n; ++i)
    local(i);
}

/// Calls `body(row, columns)` for each row below `n`, in any order, with `Columns` that together
/// cover the row.
template <typename Body>
void for_rows(Backend &backend, const Size n, const Body &body)
{
  if (n == 0)
    return;
  if (Gpu *gpu = backend.gpu()) {
    const Loop<Body> loop{body, n, nullptr};
    const auto n_blocks =
        static_cast<unsigned int>((n - 1) * threads_per_row / loop_block_size + 1);
    gpu->launch(gpu->loop_kernel(loop_name<LoopKind::for_rows, Body>), {n_blocks, loop_block_size},
                &loop);
    return;
  }
  const Body local = body;
  for (Size row = 0; row < n; ++row)
    local(row, Columns{0, 1});
}

/// Calls `body(i, terms)` for each i below `n`, which sets `Body::n_results` terms, and combines
/// them over this rank with `Body::combine`. Waits for the device.
template <typename Body>
std::array<double, Body::n_results> reduce(Backend &backend, const Size n, const Body &body)
{
  using Results = std::array<double, Body::n_results>;
  const auto combine = [](Results &results, const double *terms) {
    for (int k = 0; k < Body::n_results; ++k)
      results[k] = Body::combine(results[k], terms[k]);
  };
  Results results{};
  if (n == 0)
    return results;

  if (Gpu *gpu = backend.gpu()) {
    const Loop<Body> loop{body, n, gpu->reduction_scratch()};
    const auto n_blocks = static_cast<unsigned int>(
        std::min<Size>({(n - 1) / loop_block_size + 1, Size(8) * gpu->limits().n_multiprocessors,
                        Gpu::max_reduction_blocks}));
    gpu->launch(gpu->loop_kernel(loop_name<LoopKind::reduce, Body>),
                {n_blocks, loop_block_size, sizeof(double) * loop_block_size}, &loop);
    gpu->synchronize();
    for (Size block = 0; block < n_blocks; ++block)
      combine(results, loop.partial_results + block * Body::n_results);
    return results;
  }

  // Independent chains hide the latency of the additions.
  constexpr Size n_chains = 4;
  const Body local = body;
  std::array<Results, n_chains> chains{};
  Results terms{};
  Size i = 0;
  for (; i + n_chains <= n; i += n_chains)
    for (Size chain = 0; chain < n_chains; ++chain) {
      local(i + chain, terms.data());
      combine(chains[chain], terms.data());
    }
  for (; i < n; ++i) {
    local(i, terms.data());
    combine(results, terms.data());
  }
  for (const Results &chain : chains)
    combine(results, chain.data());
  return results;
}
} // namespace lobatto::internal
