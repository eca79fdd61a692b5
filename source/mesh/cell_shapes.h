#pragma once

#include "base/basis.h"
#include "base/host_array.h"
#include "mesh/multilinear_map.h"

#include <vector>

namespace lobatto::internal
{
/// The points of a tensor-product rule, [point][axis].
std::vector<double> tensor_points(int dim, const std::vector<double> &points_1d);

/// Where each cell lies. A cell stores only what its class needs. Curved cells are either all
/// polynomials through support points, or all known at the points of one rule.
class CellShapes
{
public:
  CellShapes() = default;

  /// `nodes` are those of the polynomials along an axis, or empty. `n_cells` will be added.
  CellShapes(int dim, const Rule &rule, std::vector<double> nodes, Size n_cells);

  int dimension() const { return dim; }
  Index size() const { return static_cast<Index>(kinds.size()); }
  Geometry kind(const Index cell) const { return kinds[cell]; }
  bool is_polynomial() const { return !nodes.empty(); }

  /// Whether curved cells are, or would be, known at its points.
  bool has_rule(const Rule &rule) const { return is_polynomial() || rule.points == points_1d; }

  /// The rules may differ.
  bool has_cells_of(const CellShapes &other) const
  {
    return nodes == other.nodes && kinds == other.kinds && starts == other.starts &&
           records == other.records;
  }

  /// `kind` is the map's class.
  void add(const MultilinearMap &map, Geometry kind);
  void add(const MultilinearMap &map) { add(map, map.classify()); }
  void add_box(const double *origin, const double *widths);

  // These count as curved unless the map through their vertices is the same.

  /// `support` is [node][coordinate], x fastest.
  void add_polynomial(const std::vector<double> &support);

  /// `jacobians` is [point][column][row], and `positions` [point][coordinate]. Coarse levels pass
  /// no positions.
  void add_samples(const MultilinearMap &map, const std::vector<double> &jacobians,
                   const std::vector<double> &positions);

  /// The map through the cell's vertices.
  MultilinearMap map(Index cell) const;

  /// The first vertex, which the support points are measured from.
  const double *origin(const Index cell) const { return &records[starts[cell]]; }

  /// The lengths of its edges. Null unless the cell is a box, turned or not.
  const double *widths(const Index cell) const
  {
    return is_box(kind(cell)) ? origin(cell) + dim : nullptr;
  }

  /// Whether so many cells from `first` on are boxes with its widths, within a relative tolerance.
  bool are_equal_boxes(Index first, Index count, double tolerance) const;

  /// The support points of a curved cell, or its Jacobians and then its positions.
  const double *curvature(const Index cell) const { return origin(cell) + (dim << dim); }

  // A Cartesian cell's record has its origin and widths, and that of another box then its edges.
  // Others have their map, and curved cells then their `curvature`.
  HostArray<Geometry> kinds;
  HostArray<Size> starts;
  HostArray<double> records;
  bool has_curved_cells = false;

  std::vector<double> points_1d, nodes;

private:
  /// Starts a cell's record, and returns where it goes.
  double *append(Geometry kind, Size length);
  double *append_curved(const MultilinearMap &map, Size n_more);
  bool matches(const MultilinearMap &map, const std::vector<double> &jacobians,
               const std::vector<double> &positions) const;

  int dim = 1;
  Size n_expected = 0;
  /// The nodes, or else the rule's points.
  std::vector<double> reference_points;
};
} // namespace lobatto::internal
