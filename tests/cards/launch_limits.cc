// Every degree and quadrature fits into a block of every card.

#include "backend/element_kernels.h"
#include "base/gauss.h"
#include "command.h"
#include "idle_gpu.h"
#include "physics/built_in.h"

#include <algorithm>
#include <iostream>

namespace lobatto::testing::launch_limits
{
using namespace internal;

template <template <typename> class Work>
void launch_once(const Launcher<Work, double> &launcher)
{
  launcher(Work<double>{});
}

/// On stored cells, on recomputed ones and on bricks.
void launch_general_kernels(Gpu &gpu, ElementSpec spec, const Basis &basis)
{
  launch_once(element_kernel<double>(gpu, spec, basis));
  ElementSpec recomputed = spec;
  recomputed.geometry = Geometry::polynomial;
  recomputed.mapping_degree = 4;
  if (recomputes_jacobians(gpu, spec.dim, recomputed.mapping_degree, basis.n_points()))
    launch_once(element_kernel<double>(gpu, recomputed, basis));
  spec.block.whole_side = 16;
  spec.block.cells_per_side = block_side<double>(gpu, spec, basis);
  if (spec.block.cells_per_side > 1)
    launch_once(element_kernel<double>(gpu, spec, basis));
}

void launch_all_kernels(Gpu &gpu, const int dim, const int degree)
{
  const Basis standard = standard_basis(degree);
  for (int n_points = 2; n_points <= max_points_1d; ++n_points) {
    const Basis basis(standard.nodes, standard_basis(n_points - 1).rule);
    for (const PointFunction *function :
         {&point_function<physics::Mass>(), &point_function<physics::Laplace>(),
          &point_function<physics::Elasticity>()})
      launch_general_kernels(gpu, {function, dim, Geometry::curved, true, ElementTask::product},
                             basis);
  }
  for (int n_cells = 1; n_cells * degree < 17; n_cells *= 2) {
    for (const bool by_cell : {false, true})
      if (const KroneckerSpec spec{dim, n_cells, false, false, by_cell};
          n_cells == 1 ? !by_cell : holds_brick<double>(gpu, spec, standard))
        launch_once(kronecker_kernel<double>(gpu, spec, standard));
    launch_once(transfer_kernel<double>(gpu, {dim, false, false, n_cells}, Matrix(degree + 1, 2)));
  }
}

int run()
{
  // From Maxwell and Pascal to Hopper.
  for (const std::size_t kibibytes : {48, 64, 96, 99, 163, 227}) {
    IdleGpu gpu(kibibytes << 10U);
    for (int dim = 1; dim <= 3; ++dim)
      for (int degree = 1; degree < max_nodes_1d; ++degree)
        launch_all_kernels(gpu, dim, degree);
    const auto is_too_large = [&](const LaunchShape &shape) {
      return shape.shared_bytes > gpu.limits().shared_bytes_per_block || shape.n_threads > 1024;
    };
    std::cout << kibibytes
              << " KiB: " << std::count_if(gpu.launches.begin(), gpu.launches.end(), is_too_large)
              << " of " << gpu.launches.size()
              << " launches are too large; the largest brick fits in"
              << (holds_brick<float>(gpu, {3, 4, false, false}, standard_basis(4)) ? " float" : "")
              << (holds_brick<double>(gpu, {3, 4, false, false}, standard_basis(4)) ? " and double"
                                                                                    : "")
              << '\n';
  }
  return 0;
}

const Command command("launch-limits", run);
} // namespace lobatto::testing::launch_limits
