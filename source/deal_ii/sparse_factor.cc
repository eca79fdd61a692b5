// UMFPACK is called directly, since deal.II's wrapper refines each solution by as many steps as it
// likes, and a preconditioner must be one fixed map.

#include "base/fail.h"
#include "multigrid/direct_solver.h"

#include <deal.II/lac/sparse_direct.h>

#include <array>

namespace lobatto::internal
{
#ifdef DEAL_II_WITH_UMFPACK

namespace
{
using UmfpackIndex = dealii::types::suitesparse_index;

void require_success(const UmfpackIndex status, const Index n)
{
  require(status != UMFPACK_ERROR_out_of_memory,
          "The host's memory is too small for the direct solver's ", n,
          " unknowns. Set coarsening to geometric.");
  require(status == UMFPACK_OK, "The direct solver failed with UMFPACK's status ", status, ".");
}

/// Both triangles, compressed.
struct UmfpackMatrix
{
  UmfpackMatrix(const Index n, const std::vector<MatrixEntry> &lower) : starts(n + 1)
  {
    std::vector<UmfpackIndex> i, j;
    std::vector<double> entries;
    const auto add = [&](const Index row, const Index column, const double value) {
      i.push_back(row);
      j.push_back(column);
      entries.push_back(value);
    };
    for (const auto &[row, column, value] : lower) {
      add(row, column, value);
      if (row != column)
        add(column, row, value);
    }
    rows.resize(entries.size());
    values.resize(entries.size());
    require_success(umfpack_dl_triplet_to_col(n, n, UmfpackIndex(entries.size()), i.data(),
                                              j.data(), entries.data(), starts.data(), rows.data(),
                                              values.data(), nullptr),
                    n);
  }

  std::vector<UmfpackIndex> starts, rows;
  std::vector<double> values;
};
} // namespace

bool has_sparse_factor()
{
  return true;
}

std::function<void(double *)> factorise_sparse(const Index n, std::vector<MatrixEntry> entries)
{
  const UmfpackMatrix matrix(n, std::exchange(entries, {}));
  std::array<double, UMFPACK_CONTROL> control{};
  umfpack_dl_defaults(control.data());
  control[UMFPACK_STRATEGY] = UMFPACK_STRATEGY_SYMMETRIC;
  control[UMFPACK_SYM_PIVOT_TOLERANCE] = 0;
  control[UMFPACK_IRSTEP] = 0;

  void *symbolic = nullptr, *numeric = nullptr;
  require_success(umfpack_dl_symbolic(n, n, matrix.starts.data(), matrix.rows.data(),
                                      matrix.values.data(), &symbolic, control.data(), nullptr),
                  n);
  const UmfpackIndex status =
      umfpack_dl_numeric(matrix.starts.data(), matrix.rows.data(), matrix.values.data(), symbolic,
                         &numeric, control.data(), nullptr);
  umfpack_dl_free_symbolic(&symbolic);
  const std::shared_ptr<void> factor(numeric, [](void *owned) { umfpack_dl_free_numeric(&owned); });
  require_success(status, n);

  // The work arrays are here so that a solve cannot fail.
  return [=, rhs = std::vector<double>(n), work = std::vector<double>(n),
          indices = std::vector<UmfpackIndex>(n)](double *x) mutable {
    std::copy_n(x, n, rhs.begin());
    umfpack_dl_wsolve(UMFPACK_A, nullptr, nullptr, nullptr, x, rhs.data(), factor.get(),
                      control.data(), nullptr, indices.data(), work.data());
  };
}

#else

bool has_sparse_factor()
{
  return false;
}

std::function<void(double *)> factorise_sparse(Index /*n*/, std::vector<MatrixEntry> /*entries*/)
{
  fail("Coarsening through the thickness needs a deal.II with UMFPACK.");
}

#endif
} // namespace lobatto::internal
