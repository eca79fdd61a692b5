#include "backend/cpu/lanes.h"
#include "backend/cpu/sweeps.h"

namespace lobatto::internal::LOBATTO_ISA
{
template <typename Number>
void run(const CpuTransferKernel<Number> &kernel, const TransferWork<Number> &work, void *scratch)
{
  constexpr Size lanes = Pack<Number>::lanes;
  const Sweep<Number> &matrix = kernel.sweep;
  const int dim = kernel.spec.dim;
  const bool transpose = kernel.spec.transpose;
  const Size n_fine = power(transpose ? matrix.n_in : matrix.n_out, dim);
  Pack<Number> *coarse = static_cast<Pack<Number> *>(scratch), *fine = coarse + n_fine;
  Pack<Number> *between = fine + n_fine;

  const Size n_lists = Size(work.coarse_lists.n_elements) * work.coarse_lists.n_components;
  for (Size first = 0; first < n_lists; first += lanes) {
    const LaneLists<Number> lists{work.coarse_lists,
                                  dim,
                                  transpose ? matrix.n_out : matrix.n_in,
                                  first,
                                  1,
                                  lanes_in_use<Number>(first, n_lists)};
    const auto for_each_fine_dof = [&](const auto &visit) {
      for (Index lane = 0; lane < lists.n_lanes; ++lane) {
        const Index *indices = work.fine_indices + (first + lane) * n_fine;
        for (Size i = 0; i < n_fine; ++i)
          if (indices[i] != no_index)
            visit(work.fine[indices[i]], lane_of(fine, lane)[i * lanes]);
      }
    };
    if (transpose) {
      clear(fine, n_fine);
      for_each_fine_dof([](const Number entry, Number &node) { node = entry; });
      sweep_all(dim, {&matrix, &matrix, &matrix}, fine, coarse, between, false);
      lists.template scatter<false>({0, nullptr, work.coarse, {}}, nullptr, coarse);
    } else {
      lists.gather(work.coarse, coarse);
      sweep_all(dim, {&matrix, &matrix, &matrix}, coarse, fine, between, false);
      for_each_fine_dof([](Number &entry, const Number node) { entry += node; });
    }
  }
}

template void run(const CpuTransferKernel<float> &, const TransferWork<float> &, void *);
template void run(const CpuTransferKernel<double> &, const TransferWork<double> &, void *);
} // namespace lobatto::internal::LOBATTO_ISA
