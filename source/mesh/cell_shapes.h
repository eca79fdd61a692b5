#pragma once

#include "backend/portable/geometry.h"
#include "base/basis.h"

#include <array>
#include <vector>

namespace lobatto::internal
{
/// x = Σ c_m ξ^m over m in {0, 1}^dim: see `Geometry::multilinear`.
struct MultilinearMap
{
  /// `vertices` is [vertex][coordinate], x fastest.
  static MultilinearMap through(int dim, const double *vertices);

  double &operator()(const int m, const int e) { return coefficients[m * dim + e]; }
  double operator()(const int m, const int e) const { return coefficients[m * dim + e]; }

  /// The simplest class that differs from the map by round-off, relative to the cell's edges.
  Geometry classify() const;

  void position(const double *xi, double *x) const;

  /// Writes the columns of the Jacobian.
  void jacobian(const double *xi, double *columns) const;

  int dim;
  std::array<double, 24> coefficients{};
};

/// det J, and `adjugate` as in `adjugate_of`, for columns of any dimension.
double adjugate_of_columns(int dim, const double *columns, double *adjugate);

/// The points of a tensor-product rule, [point][axis].
std::vector<double> tensor_points(int dim, const std::vector<double> &points_1d);

/// Where each cell lies. A cell stores only what its class needs. Curved cells are known at the
/// points of one rule.
class CellShapes
{
public:
  CellShapes() = default;
  CellShapes(int dim, const Rule &rule);

  int dimension() const { return dim; }
  Index size() const { return static_cast<Index>(kinds.size()); }
  Geometry kind(const Index cell) const { return kinds[cell]; }

  bool has_curved_cells() const { return curved; }

  /// Whether curved cells are, or would be, known at its points.
  bool has_rule(const Rule &rule) const { return rule.points == points_1d; }

  /// The rules may differ.
  bool has_cells_of(const CellShapes &other) const
  {
    return kinds == other.kinds && blocks == other.blocks;
  }

  void add(const MultilinearMap &map);

  /// A cell with these Jacobians, [point][column][row], and positions, [point][coordinate]. It
  /// counts as curved unless `map` gives the same. Coarse levels pass no positions.
  void add(const MultilinearMap &map, const std::vector<double> &jacobians,
           const std::vector<double> &positions);

  /// The map through the cell's vertices.
  MultilinearMap map(Index cell) const;

  /// The edge along `axis` of a Cartesian cell.
  double width(const Index cell, const int axis) const { return record(cell)[dim + axis]; }

  // `points` are the `tensor_points` of a rule: for a curved cell, of the one that it is known at.
  void jacobians(Index cell, const std::vector<double> &points, std::vector<double> &result) const;
  void positions(Index cell, const std::vector<double> &points, std::vector<double> &result) const;

  /// Throws unless det J is positive at all the cell's points.
  void require_positive(Index cell) const;

private:
  Index n_points() const { return static_cast<Index>(reference_points.size() / dim); }

  /// Starts a cell's record, and returns the block that has room for `n_more` numbers after the
  /// map.
  std::vector<double> &append(Geometry kind, const MultilinearMap &map, Size n_more);
  const double *record(const Index cell) const
  {
    return &blocks[starts[cell].block][starts[cell].offset];
  }
  bool matches(const MultilinearMap &map, const std::vector<double> &jacobians,
               const std::vector<double> &positions) const;

  int dim = 1;
  std::vector<double> points_1d, reference_points;
  bool curved = false;
  std::vector<Geometry> kinds;
  struct Start
  {
    Index block, offset;
  };
  std::vector<Start> starts;
  // A Cartesian cell's record has its origin and widths. Others have their map, and curved cells
  // then their Jacobians and positions. Blocks never grow, since copying them took longer than
  // filling them.
  std::vector<std::vector<double>> blocks;
};

/// Lengths that differ by at most this fraction count as equal.
constexpr double geometric_round_off = 1e-12;
} // namespace lobatto::internal
