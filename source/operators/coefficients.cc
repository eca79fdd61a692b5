#include "operators/coefficients.h"

#include "backend/elementwise/point_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lobatto::internal
{
namespace
{
using Source = CoefficientSource;

template <typename Number>
double require_finite(const double value)
{
  if (!(std::abs(value) <= std::numeric_limits<Number>::max()))
    fail("A coefficient is not finite", std::isfinite(value) ? " in float" : "",
         ": it has the value ", value, ".");
  return value;
}

void require_dimension(const Source &source, const Level &level)
{
  require(source.dim == 0 || source.dim == level.space.dim, "A coefficient is for dimension ",
          source.dim, ", but the space has dimension ", level.space.dim, ".");
}

bool is_constant_on_cells(const Source &source)
{
  return std::holds_alternative<Source::Constants>(source.data) ||
         std::holds_alternative<Source::ByMaterial>(source.data) ||
         std::holds_alternative<Source::ByActiveCell>(source.data);
}

double value_on_cell(const Source &source, const UserMesh &mesh, const Index cell,
                     const Index entry)
{
  if (const auto *constants = std::get_if<Source::Constants>(&source.data))
    return constants->entries[entry];
  if (const auto *by_material = std::get_if<Source::ByMaterial>(&source.data)) {
    const auto known = by_material->find(mesh.material_ids[cell]);
    require(known != by_material->end(), "A coefficient has no value for material id ",
            mesh.material_ids[cell], ".");
    return known->second;
  }
  const std::vector<double> &values = std::get<Source::ByActiveCell>(source.data).values;
  require(values.size() == mesh.n_cell_indices, "A coefficient has ", values.size(),
          " values, but the triangulation has ", mesh.n_cell_indices,
          " active cells, or cells on the space's level.");
  return values[mesh.cell_indices[cell]];
}

/// Fills [point][entry] for points of one cell. `positions` is called only if they are needed.
template <typename Number, typename Positions>
void evaluate(const Source &source, const UserMesh &mesh, const Index cell,
              const Positions &positions, std::vector<double> &values)
{
  if (const auto *formula = std::get_if<Source::Formula>(&source.data))
    (*formula)(positions(), values);
  else
    for (Size i = 0; i < values.size(); ++i)
      values[i] = value_on_cell(source, mesh, cell, i % source.n_entries);
  std::for_each(values.begin(), values.end(), require_finite<Number>);
}

template <typename Number>
double largest_magnitude(const PointArray<Number> &array)
{
  return reduce(*array.elements().backend, array.n_entries() * array.stride(),
                LargestMagnitude<Number>{{}, array.data()})[0];
}

template <typename Number, typename Other>
void copy_points(const Source::AtPoints<Other> &source, const Level &level,
                 PointArray<Number> &target)
{
  const Level &other = *source.level;
  other.require_current();
  require(&other.backend() == &level.backend(), "A coefficient lives on another device.");
  require(other.user.cell_indices == level.user.cell_indices && other.space.dim == level.space.dim,
          "A coefficient belongs to a space on another mesh.");
  require(
      other.space.basis.rule.points == level.space.basis.rule.points,
      "A coefficient belongs to a space with another quadrature. Give both spaces the same one.");
  target.copy_from(*source.array);
  require_finite<Number>(largest_magnitude(target));
}
} // namespace

template <typename Number>
std::shared_ptr<const PointArray<Number>> evaluate_at_points(const Source &source,
                                                             const Level &level)
{
  require_dimension(source, level);
  auto array = std::make_shared<PointArray<Number>>(level.cells, source.n_entries);
  std::vector<double> positions;
  if (const auto *floats = std::get_if<Source::AtPoints<float>>(&source.data))
    copy_points(*floats, level, *array);
  else if (const auto *doubles = std::get_if<Source::AtPoints<double>>(&source.data))
    copy_points(*doubles, level, *array);
  else
    array->upload([&](const Index cell, std::vector<double> &values) {
      evaluate<Number>(
          source, level.user, cell,
          [&]() -> const std::vector<double> & {
            level.space.shapes.positions(cell, positions);
            return positions;
          },
          values);
    });
  return array;
}

template <typename Number>
std::vector<CoefficientEntry<Number>> evaluate_on_cells(const Source &source, const Level &level)
{
  using Varies = typename CoefficientEntry<Number>::Varies;
  require_dimension(source, level);
  std::vector<CoefficientEntry<Number>> entries;
  if (const auto *constants = std::get_if<Source::Constants>(&source.data))
    for (const double value : constants->entries)
      entries.push_back({Varies::never, require_finite<Number>(value)});
  else if (is_constant_on_cells(source)) {
    entries.push_back({Varies::by_cell});
    for (Index cell = 0; cell < level.space.n_cells(); ++cell)
      entries[0].by_cell.push_back(
          require_finite<Number>(value_on_cell(source, level.user, cell, 0)));
  } else {
    const auto array = evaluate_at_points<Number>(source, level);
    for (Index k = 0; k < source.n_entries; ++k)
      entries.push_back({Varies::by_point, 0, {}, array, k});
  }
  return entries;
}

void evaluate_on_boundary(const Source &source, const Level &level, const unsigned int boundary_id,
                          FaceData &data)
{
  require_dimension(source, level);
  require(is_constant_on_cells(source) || std::holds_alternative<Source::Formula>(source.data),
          "A boundary term cannot take values at the cells' points. Give a number or a function.");
  require(source.n_entries == 1 || source.n_entries == data.n_entries, "The data for boundary id ",
          boundary_id, " has ", source.n_entries, " entries, not ", data.n_entries, ".");

  const UserMesh &mesh = level.user;
  const Size n_points = power(level.space.basis.n_points(), level.space.dim - 1);
  std::vector<double> values(n_points * source.n_entries);
  for (Size face = 0; face < mesh.boundary.faces.size(); ++face) {
    if (mesh.boundary.ids[face] != boundary_id)
      continue;
    const FaceGeometry geometry = mesh.boundary.geometry(face, level.space.shapes);
    data.faces.push_back(mesh.boundary.faces[face]);
    evaluate<double>(
        source, mesh, data.faces.back().cell, [&] { return geometry.positions; }, values);
    for (Size point = 0; point < n_points; ++point)
      for (Index k = 0; k < data.n_entries; ++k)
        data.values.push_back(geometry.densities[point] *
                              values[point * source.n_entries + k % source.n_entries]);
  }
}

template <typename Number>
bool is_symmetric_tensor(const std::vector<CoefficientEntry<Number>> &entries, const int dim)
{
  const PointArray<Number> *array = entries[0].by_point.get();
  double largest = array != nullptr ? largest_magnitude(*array) : 0, asymmetry = 0;
  for (int d = 0; d < dim; ++d)
    for (int e = 0; e <= d; ++e) {
      const CoefficientEntry<Number> &lower = entries[d * dim + e], &upper = entries[e * dim + d];
      largest = std::max(largest, std::abs(lower.constant));
      asymmetry = std::max(asymmetry, std::abs(lower.constant - upper.constant));
      if (array != nullptr && e < d)
        asymmetry = std::max(
            asymmetry, reduce(*array->elements().backend, array->stride(),
                              LargestDifference<Number>{
                                  {}, array->data(lower.entry), array->data(upper.entry)})[0]);
    }
  return asymmetry <= 16 * std::numeric_limits<Number>::epsilon() * largest;
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template std::vector<CoefficientEntry<Number>> evaluate_on_cells(const Source &, const Level &); \
  template std::shared_ptr<const PointArray<Number>> evaluate_at_points(const Source &,            \
                                                                        const Level &);            \
  template bool is_symmetric_tensor(const std::vector<CoefficientEntry<Number>> &, int);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
} // namespace lobatto::internal
