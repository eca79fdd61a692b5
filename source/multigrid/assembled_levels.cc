#include "multigrid/assembled_levels.h"

#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "solvers/chebyshev_set_up.h"
#include "solvers/gmres_smoother.h"
#include "sparse/assembled_matrix.h"

namespace lobatto::internal
{
namespace
{
template <typename Number>
std::shared_ptr<AssembledMatrix<Number>> upload_rows(const Layout &range, const Layout &domain,
                                                     const HostRows<double> &rows)
{
  auto matrix = std::make_shared<AssembledMatrix<Number>>(
      std::make_shared<SparsePattern>(range, domain, rows));
  range->communicator.agree([&] {
    matrix->values = Buffer<Number>::in_pieces(
        range->backend(), rows.values.size(), 1,
        [&](const Size k, Number *value) { *value = static_cast<Number>(rows.values[k]); });
  });
  return matrix;
}

template <typename Number>
class AssembledTransfer final : public Transfer<Number>
{
public:
  explicit AssembledTransfer(std::shared_ptr<AssembledMatrix<Number>> prolongation)
      : matrix(std::move(prolongation)), product(matrix->range->template allocate<Number>())
  {
  }

  void add_to_fine(Number *fine, const Number *coarse) override
  {
    matrix->multiply(product.data(), coarse);
    for_each(matrix->range->backend(), product.size(), Combine<Number>{fine, 1, product.data(), 1});
  }

  void to_coarse(Number *coarse, const Number *fine) override
  {
    matrix->multiply_transposed(coarse, fine);
  }

private:
  std::shared_ptr<AssembledMatrix<Number>> matrix;
  Buffer<Number> product;
};
} // namespace

Layout consecutive_layout(const VectorLayout &finer, const Index n_owned)
{
  return std::make_shared<VectorLayout>(finer.device, finer.communicator,
                                        OwnedNames(finer.communicator.offset(n_owned), n_owned));
}

template <typename Number>
void append_levels(VCycle<Number> &cycle, AssembledLevels levels, ChebyshevData smoother)
{
  // A user's bounds are for the levels of the mesh.
  smoother.min_eigenvalue = smoother.max_eigenvalue = 0;
  smoother.n_lanczos_steps = std::max(smoother.n_lanczos_steps, ChebyshevData().n_lanczos_steps);
  const VectorLayout &of_mesh = *cycle.stages.back().matrix->range;
  Layout finer = consecutive_layout(of_mesh, of_mesh.n_owned);
  for (Size k = 0; k < levels.prolongations.size(); ++k) {
    const bool is_last = k == levels.matrices.size();
    const Layout layout =
        is_last ? levels.last.layout : consecutive_layout(of_mesh, n_rows_of(levels.matrices[k]));
    cycle.stages.back().transfer = std::make_shared<AssembledTransfer<Number>>(
        upload_rows<Number>(finer, layout, std::exchange(levels.prolongations[k], {})));
    cycle.vectors.push_back(cycle.make_vectors(*layout));
    if (is_last)
      break;
    const auto matrix = upload_rows<Number>(layout, layout, std::exchange(levels.matrices[k], {}));
    cycle.stages.push_back(
        {matrix,
         levels.last.factor == CoarseSystem::Factor::lu
             ? make_jacobi_gmres<Number>(matrix, matrix->diagonal(), smoother.degree)
             : make_jacobi_chebyshev<Number>(matrix, smoother),
         nullptr});
    finer = layout;
  }
  cycle.coarse_solver = make_direct_solver<Number>(std::move(levels.last));
}

template void append_levels(VCycle<float> &, AssembledLevels, ChebyshevData);
template void append_levels(VCycle<double> &, AssembledLevels, ChebyshevData);
} // namespace lobatto::internal
