#include "backend/bisection.h"

#include "backend/portable/reduction.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
constexpr unsigned int block_size = 128;
constexpr unsigned int tile_size = 1024;

/// More lanes take fewer rounds but more arithmetic, so they pay only until the device is full.
unsigned int lanes_per_eigenvalue(const Gpu &gpu, const Size n_eigenvalues)
{
  const Size n_busy_threads = Size(256) * gpu.limits().n_multiprocessors;
  unsigned int n_lanes = 32;
  while (n_lanes > 1 && n_lanes * n_eigenvalues > n_busy_threads)
    n_lanes /= 2;
  return n_lanes;
}

void launch(Gpu &gpu, BisectionTask task, const SturmRow *rows, double *eigenvalues)
{
  task.rows = rows;
  task.eigenvalues = eigenvalues;
  const unsigned int n_lanes = lanes_per_eigenvalue(gpu, task.n_eigenvalues);
  const auto n_blocks =
      static_cast<unsigned int>((task.n_eigenvalues * n_lanes - 1) / block_size + 1);
  const std::string name =
      instantiation_name("bisection_kernel", {std::to_string(n_lanes), std::to_string(tile_size)});
  gpu.launch(gpu.kernel({"backend/cuda/kernels/bisection.cuh", name}),
             {n_blocks, block_size, tile_size * sizeof(SturmRow)}, &task);
}
} // namespace

void bisect(Gpu &gpu, const BisectionTask &task)
{
  if (task.n_rows <= tile_size) {
    // Each block reads the matrix once, which is quicker over the bus than an allocation would be.
    static_assert(3 * tile_size <= Gpu::max_reduction_blocks * max_reduction_results);
    double *eigenvalues = gpu.reduction_scratch();
    auto *rows = reinterpret_cast<SturmRow *>(eigenvalues + tile_size);
    std::copy_n(task.rows, task.n_rows, rows);
    launch(gpu, task, rows, eigenvalues);
    gpu.synchronize();
    std::copy_n(eigenvalues, task.n_eigenvalues, task.eigenvalues);
    return;
  }
  Buffer<SturmRow> rows(gpu, task.n_rows);
  Buffer<double> eigenvalues(gpu, task.n_eigenvalues);
  gpu.upload(rows.data(), task.rows, sizeof(SturmRow) * task.n_rows);
  launch(gpu, task, rows.data(), eigenvalues.data());
  gpu.download(task.eigenvalues, eigenvalues.data(), sizeof(double) * task.n_eigenvalues);
}
} // namespace lobatto::internal
