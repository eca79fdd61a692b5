#include "sparse/symmetry.h"

#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"

#include <cmath>

namespace lobatto::internal
{
template <typename Number>
void require_symmetric_entries(AssembledMatrix<Number> &matrix, const char *user)
{
  const VectorLayout &layout = *matrix.range;
  Buffer<Number> x = layout.allocate<Number>(), of_rows = layout.allocate<Number>(),
                 of_columns = layout.allocate<Number>();
  for_each(layout.backend(), x.size(), Fill<Number>{x.data(), 1});
  matrix.find_norms(Norm::sum, x.data(), x.data(), of_rows.data(), of_columns.data());
  const std::vector<Number> row_norms = of_rows.download();

  matrix.fill_start_vector(x.data());
  matrix.multiply(of_rows.data(), x.data());
  matrix.multiply_transposed(of_columns.data(), x.data());
  const std::vector<Number> product = of_rows.download(), transposed = of_columns.download();
  constexpr double tolerance = 1e-5;
  layout.communicator.agree([&] {
    for (Index i = 0; i < layout.n_owned; ++i)
      if (std::abs(product[i] - transposed[i]) > tolerance * row_norms[i])
        fail(user, " needs a symmetric matrix, but row ", layout.owned[i],
             " differs from its column. Boundary values must be eliminated from the columns too.");
  });
}

template void require_symmetric_entries(AssembledMatrix<float> &, const char *);
template void require_symmetric_entries(AssembledMatrix<double> &, const char *);
} // namespace lobatto::internal
