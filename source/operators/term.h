#pragma once

#include "backend/portable/kernel_arguments.h"
#include "space/halo.h"

#include <functional>
#include <vector>

namespace lobatto::internal
{
/// An element's part of Cᵀ K C.
struct ElementMatrix
{
  /// Of free DoFs; ascending.
  std::vector<Index> positions;
  /// Row by row.
  std::vector<double> entries;
};

/// One integral K of an operator's sum, on this rank's elements. Its results are condensed with
/// the constraints C, and go to the owned entries and the halo. Nothing here communicates.
template <typename Number>
class Term
{
public:
  Term() = default;
  Term(const Term &) = delete;
  Term &operator=(const Term &) = delete;
  virtual ~Term() = default;

  /// It finishes the positions below this, which no other term touches.
  virtual Index n_exclusive() const { return 0; }

  /// Cᵀ K C source, from the elements of `part`. If `fused`, the exclusive entries go to the
  /// destination's `update`.
  virtual void add_product(Part part, bool fused, const LocalVector<const Number> &source,
                           const Destination<Number> &destination) = 0;

  /// Cᵀ K(field), for the field as it is stored.
  virtual void add_residual(const LocalVector<const Number> &field,
                            const LocalVector<Number> &sums) = 0;

  /// Asks for the kernels of the diagonal and of fused products, so that a GPU can compile them
  /// along with others.
  virtual void prepare_smoothing() = 0;

  virtual void add_diagonal(const LocalVector<Number> &sums) = 0;

  virtual void for_each_matrix(const std::function<void(const ElementMatrix &)> &visit) = 0;

  /// The positions of those matrices alone.
  virtual void
  for_each_pattern(const std::function<void(const std::vector<Index> &)> &visit) const = 0;
};
} // namespace lobatto::internal
