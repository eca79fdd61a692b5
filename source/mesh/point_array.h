#pragma once

#include "backend/portable/point_layout.h"
#include "base/basis.h"
#include "mesh/element_order.h"

#include <functional>
#include <vector>

namespace lobatto::internal
{
/// Numbers at the points of cells or faces, on the device, as its kernels read them.
template <typename Number>
class PointArray
{
public:
  /// Zeros. `order` must outlive the object.
  PointArray(const ElementOrder &order, Rule rule, Index n_entries);

  Index n_entries() const { return entries; }
  Size n_points() const { return power(static_cast<int>(rule.points.size()), order.dim); }
  PointLayout layout() const;

  /// How far apart the arrays of the entries lie.
  Size stride() const { return order.n_places * n_points(); }
  Number *data(const Size entry = 0) { return values.data() + entry * stride(); }
  const Number *data(const Size entry = 0) const { return values.data() + entry * stride(); }

  // The host has a row for each element: [point][entry], with x fastest among the points.
  Size row_width() const { return n_points() * entries; }

  // The rows of `count` elements.
  void write(const Index *elements, Size count, const double *rows);
  void read(const Index *elements, Size count, double *rows) const;

  /// `fill(element, row)` gives each.
  void upload(const std::function<void(Index, double *)> &fill);
  void download(const std::function<void(Index, const double *)> &take) const;

  /// Fills this array from one on other elements. Element e averages the source's elements from
  /// `first_sources[e]` to before `first_sources[e + 1]`. Equal points are copied.
  template <typename Source>
  void average_from(const PointArray<Source> &source, const HostArray<Index> &first_sources);

  /// From an array on the same cells and points, which may be batched otherwise.
  template <typename Source>
  void copy_from(const PointArray<Source> &source);

  /// The same for as many entries as this array has, without what lies in the source's padding.
  template <typename Source>
  void copy_cells_from(const PointArray<Source> &source);

  const ElementOrder &order;
  const Rule rule;

private:
  void copy_rows(const Index *elements, Size count, double *rows, bool to_rows) const;
  void in_pieces(const std::function<void(const std::vector<Index> &, double *)> &work) const;

  Index entries;
  Buffer<Number> values;
};
} // namespace lobatto::internal
