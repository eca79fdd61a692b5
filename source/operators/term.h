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

/// The destination of one of a product's launches. Those that follow may run beside it.
template <typename Number>
Destination<Number> for_next_launch(Destination<Number> &destination, const Index n_exclusive)
{
  Destination<Number> own = destination;
  own.n_exclusive = n_exclusive;
  destination.beside_previous = true;
  return own;
}

/// One integral K of an operator's sum, on this rank's elements. Its results are condensed with
/// the constraints C, and go to the owned entries and the halo. Nothing here communicates, but for
/// products on the inner faces of a discontinuous space. On such a space the term on the cells
/// comes first and stores its product, if the destination has `exclusive` entries.
template <typename Number>
class Term
{
public:
  Term() = default;
  Term(const Term &) = delete;
  Term &operator=(const Term &) = delete;
  virtual ~Term() = default;

  /// For each batch of bricks, whether it finishes their interiors, which no other term touches.
  virtual std::vector<bool> finished_bricks() const { return {}; }

  /// On a discontinuous space: whether its products can be fused, if it is the only term.
  virtual bool finishes_all_cells() const { return false; }

  virtual void set_time(double time) = 0;

  /// Cᵀ K C source, from the elements of `part`. If `fused`, the exclusive entries go to the
  /// destination's `update`. It sets `n_exclusive` itself.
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
