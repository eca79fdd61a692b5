#pragma once

#include "space/restriction.h"

#include <functional>

namespace lobatto::internal
{
/// A loop over elements runs in three parts, so that each exchange of ghosts overlaps half of the
/// elements that need none.
enum class Part {
  during_import,
  between,
  during_export,
  /// Not one of the three: every element at once.
  whole
};

struct ElementRange
{
  Index offset;
  Index count;
};

/// The elements of `batch` that belong to `part`.
ElementRange range_of(const Batch &batch, Part part, Index alignment);

/// The entries beyond a rank's own that its elements read and add to: ghosts, and the slots of
/// general constraints. Calls that move them are collective.
template <typename Number>
class Halo
{
public:
  explicit Halo(const Restriction &restriction);

  LocalVector<const Number> source(const Number *owned) const
  {
    return {owned, values.data(), restriction.n_owned()};
  }

  /// Sums into `owned` and into the halo.
  LocalVector<Number> sums(Number *owned)
  {
    return {owned, partial_sums.data(), restriction.n_owned()};
  }

  /// Makes `source(owned)` valid.
  void import_from(const Number *owned);

  /// Adds what `sums(owned)` has put into the halo to its owners.
  void export_to(Number *owned);

  /// Runs `work`, which adds to `sums(owned)`, and exports. If it throws on any rank, all throw,
  /// and the halo stays fit for use.
  void collect(Number *owned, const std::function<void(const LocalVector<Number> &)> &work);

  /// Imports, calls `work` for the parts, and exports to `sums(owned_sums)`.
  void overlap(const Number *owned_source, Number *owned_sums,
               const std::function<void(Part)> &work);

private:
  void fill_slots(const Number *owned);
  void drain_slots(Number *owned);

  const Restriction &restriction;
  Backend &backend;
  GhostExchange<Number> exchange;
  /// `partial_sums` is zero between uses.
  Buffer<Number> values, partial_sums;
};
} // namespace lobatto::internal
