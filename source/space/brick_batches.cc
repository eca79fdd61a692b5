#include "space/brick_batches.h"

#include "backend/element_kernels.h"
#include "backend/portable/brick_layout.h"

#include <cmath>
#include <optional>

namespace lobatto::internal
{
namespace
{
/// A class that the records of both can be read as.
std::optional<Geometry> common_class(const Geometry a, const Geometry b)
{
  const auto are = [&](const Geometry one, const Geometry other) {
    return (a == one && b == other) || (a == other && b == one);
  };
  if (a == b)
    return a;
  if (are(Geometry::box, Geometry::affine))
    return Geometry::affine;
  if (are(Geometry::affine, Geometry::multilinear))
    return Geometry::multilinear;
  return std::nullopt;
}

/// What all of a brick's cells can be run as.
std::optional<ElementKind> common_kind(const ElementKind *cells, const Index n_cells)
{
  ElementKind kind = cells[0];
  for (Index k = 1; k < n_cells; ++k) {
    const std::optional<Geometry> shape = common_class(kind.geometry, cells[k].geometry);
    if (!shape)
      return std::nullopt;
    kind = {*shape, std::max(kind.ties, cells[k].ties), kind.touches_halo || cells[k].touches_halo};
  }
  return kind;
}

/// The map through the brick's corners, in units of its cells, if it is theirs too.
std::optional<MultilinearMap> common_map(const CellShapes &shapes, const Index first,
                                         const BrickGroup &group)
{
  const int dim = shapes.dimension(), side = group.cells_per_side();
  std::array<double, 24> vertices{};
  for (int v = 0; v < 1 << dim; ++v) {
    std::array<double, 3> corner{};
    Index cell = first;
    for (int d = 0; d < dim; ++d) {
      corner[d] = v >> d & 1;
      cell += cell_in_brick(dim, d, (v >> d & 1) * (side - 1));
    }
    shapes.map(cell).position(corner.data(), &vertices[Size(v) * dim]);
  }
  MultilinearMap map = MultilinearMap::through(dim, vertices.data());
  MultilinearMap tolerances{dim};
  for (int m = 1; m < 1 << dim; ++m) {
    double tolerance = HUGE_VAL;
    for (int e = 0; e < dim; ++e)
      map(m, e) /= power(side, (m & 1) + (m >> 1 & 1) + (m >> 2));
    for (int d = 0; d < dim; ++d)
      if ((m >> d & 1) != 0)
        tolerance =
            std::min(tolerance, geometric_round_off * largest_component(&map(1 << d, 0), dim));
    std::fill_n(&tolerances(m, 0), dim, tolerance);
  }
  for (int k = 0; k < power(side, dim); ++k) {
    const MultilinearMap own = shapes.map(first + k),
                         expected =
                             map.from({{position_in_brick(dim, 0, k), position_in_brick(dim, 1, k),
                                        position_in_brick(dim, 2, k)}});
    for (int i = dim; i < dim << dim; ++i)
      if (!(std::abs(own.coefficients[i] - expected.coefficients[i]) <= tolerances.coefficients[i]))
        return std::nullopt;
  }
  return map;
}

BrickBatch &batch_like(BrickBatch wanted, std::vector<BrickBatch> &batches)
{
  for (BrickBatch &batch : batches) {
    wanted.brick_batch = batch.brick_batch;
    if (batch.group == wanted.group && batch.key() == wanted.key() &&
        batch.one_map == wanted.one_map && batch.hanging == wanted.hanging)
      return batch;
  }
  wanted.brick_batch = static_cast<unsigned char>(batches.size() + 1);
  return batches.emplace_back(std::move(wanted));
}
} // namespace

void sort_bricks(const Mesh &mesh, const int degree, const BrickGroup &group,
                 const Size group_number, const std::vector<bool> &intact,
                 const std::vector<FamilyMask> &hanging, ElementKinds &kinds,
                 std::vector<BrickBatch> &batches)
{
  const Index n_cells = group.n_cells(mesh.dim);
  const bool takes_any_shape = mesh.backend().gpu() != nullptr && 2 * degree <= max_block_intervals;
  for (Index brick = 0; brick < group.first_cells.size(); ++brick) {
    const Index first = group.first_cells[brick];
    const std::optional<ElementKind> kind = common_kind(&kinds[first], n_cells);
    // Only the Kronecker kernel does without its cells' places.
    if (!intact[brick] || !kind || kind->geometry == Geometry::curved ||
        !(is_box(kind->geometry) || (takes_any_shape && kind->ties == Ties::none)))
      continue;
    const std::optional<MultilinearMap> map =
        is_box(kind->geometry) ? std::nullopt : common_map(mesh.shapes, first, group);
    const bool one_map = is_box(kind->geometry)
                             ? mesh.shapes.are_equal_boxes(first, n_cells, 2 * geometric_round_off)
                             : map.has_value();
    BrickBatch &batch = batch_like(
        {{*kind}, group_number, one_map, !hanging.empty() && hanging[brick].entities != 0},
        batches);
    batch.numbers.push_back(brick);
    ++batch.count;
    if (map && kind->geometry == Geometry::multilinear)
      batch.maps.insert(batch.maps.end(), &map->coefficients[mesh.dim],
                        map->coefficients.data() + (mesh.dim << mesh.dim));
    for (Index cell = first; cell < first + n_cells; ++cell)
      kinds[cell] = {batch.geometry, kinds[cell].ties, batch.touches_halo, false,
                     batch.brick_batch};
  }
}
} // namespace lobatto::internal
