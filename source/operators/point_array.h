#pragma once

#include "setup/element_set.h"

#include <functional>
#include <vector>

namespace lobatto::internal
{
/// Numbers at the points of an `ElementSet`, on the device, as its kernels read them.
template <typename Number>
class PointArray
{
public:
  /// Zeros. `elements` must outlive the object.
  PointArray(const ElementSet &elements, Index n_entries);

  const ElementSet &elements() const { return set; }
  Index n_entries() const { return entries; }
  PointLayout layout() const;

  /// How far apart the arrays of the entries lie.
  Size stride() const { return set.n_places * set.n_points(); }
  Number *data(const Size entry = 0) { return values.data() + entry * stride(); }
  const Number *data(const Size entry = 0) const { return values.data() + entry * stride(); }

  /// `fill(element, values)` gives [point][entry], with x fastest among the points.
  void upload(const std::function<void(Index, std::vector<double> &)> &fill);

  /// The same values, handed to `take`.
  void download(const std::function<void(Index, const std::vector<double> &)> &take) const;

  /// Fills this array from one on other elements. Element e averages the source's elements from
  /// `first_sources[e]` to before `first_sources[e + 1]`. Equal points are copied.
  template <typename Source>
  void average_from(const PointArray<Source> &source, const std::vector<Index> &first_sources);

  /// From an array on the same cells and points, which may be batched otherwise.
  template <typename Source>
  void copy_from(const PointArray<Source> &source);

private:
  const ElementSet &set;
  Index entries;
  Buffer<Number> values;
};
} // namespace lobatto::internal
