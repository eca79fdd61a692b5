#pragma once

#include "algebra/linear_map.h"
#include "sparse/sparse_pattern.h"

#include <optional>

namespace lobatto::internal
{
/// Of the magnitudes of entries.
enum class Norm { largest, sum };

/// The values of a sparse matrix on a device. Pointers are to the owned entries of vectors there.
/// All calls but `download` are collective.
template <typename Number>
class AssembledMatrix final : public SystemMatrix<Number>
{
public:
  /// Leaves the values undefined.
  explicit AssembledMatrix(std::shared_ptr<const SparsePattern> pattern);

  HostRows<Number> download() const;

  /// Writes left · this · right into `result`, which has an equal pattern and may be this matrix.
  /// A side that is missing is not scaled.
  void scale(AssembledMatrix &result, std::optional<const Number *> left,
             std::optional<const Number *> right);

  /// Of each row and column of left · this · right.
  void find_norms(Norm norm, const Number *left, const Number *right, Number *row_norms,
                  Number *column_norms);

  /// Throws unless rows and columns are partitioned alike. `user` names who asks.
  void require_square(const char *user) const;

  /// Symmetry is not checked: CG and Chebyshev also work on a matrix whose Dirichlet rows, but not
  /// columns, were cleared.
  void require_symmetric(const char *user) const override { require_square(user); }

  void multiply(Number *dst, const Number *x) override;
  void multiply_transposed(Number *dst, const Number *x);
  void compute_diagonal(Number *diagonal) override;
  void fill_start_vector(Number *vector) override;

  std::shared_ptr<const SparsePattern> pattern;
  Buffer<Number> values;

private:
  LocalVector<const Number> with_ghosts(const Number *owned);

  template <typename Body>
  void visit(const Body &body, Number *results = nullptr) const;

  Buffer<Number> ghost_values;
  std::unique_ptr<GhostExchange<Number>> exchange;
};
} // namespace lobatto::internal
