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

void require_dimension(const Source &source, const FunctionSpace &space)
{
  require(source.dim == 0 || source.dim == space.dim(), "A coefficient is for dimension ",
          source.dim, ", but the space has dimension ", space.dim(), ".");
}

bool is_constant_on_cells(const Source &source)
{
  return std::holds_alternative<Source::Constants>(source.data) ||
         std::holds_alternative<Source::ByMaterial>(source.data) ||
         std::holds_alternative<Source::ByActiveCell>(source.data);
}

double value_on_cell(const Source &source, const UserCells &mesh, const Index cell,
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
void evaluate(const Source &source, const UserCells &mesh, const Index cell,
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
  return reduce(array.order.backend, array.n_entries() * array.stride(),
                LargestMagnitude<Number>{{}, array.data()})[0];
}

template <typename Number, typename Other>
void copy_points(const Source::AtPoints<Other> &source, const FunctionSpace &space,
                 PointArray<Number> &target)
{
  const FunctionSpace &other = *source.space;
  other.require_current();
  require(&other.backend() == &space.backend(), "A coefficient lives on another device.");
  require(have_same_cells(*other.mesh, *space.mesh),
          "A coefficient belongs to a space on another mesh.");
  require(
      other.basis.rule.points == space.basis.rule.points,
      "A coefficient belongs to a space with another quadrature. Give both spaces the same one.");
  target.copy_from(*source.array);
  require_finite<Number>(largest_magnitude(target));
}
} // namespace

template <typename Number>
std::shared_ptr<const PointArray<Number>> evaluate_at_points(const Source &source,
                                                             const FunctionSpace &space)
{
  require_dimension(source, space);
  auto array =
      std::make_shared<PointArray<Number>>(space.cells->order, space.basis.rule, source.n_entries);
  const std::vector<double> points = tensor_points(space.dim(), space.basis.rule.points);
  std::vector<double> positions;
  if (const auto *floats = std::get_if<Source::AtPoints<float>>(&source.data))
    copy_points(*floats, space, *array);
  else if (const auto *doubles = std::get_if<Source::AtPoints<double>>(&source.data))
    copy_points(*doubles, space, *array);
  else
    array->upload([&](const Index cell, std::vector<double> &values) {
      evaluate<Number>(
          source, space.mesh->user, cell,
          [&]() -> const std::vector<double> & {
            space.mesh->shapes.positions(cell, points, positions);
            return positions;
          },
          values);
    });
  return array;
}

template <typename Number>
std::vector<CoefficientEntry<Number>> evaluate_on_cells(const Source &source,
                                                        const FunctionSpace &space)
{
  using Varies = typename CoefficientEntry<Number>::Varies;
  require_dimension(source, space);
  std::vector<CoefficientEntry<Number>> entries;
  if (const auto *constants = std::get_if<Source::Constants>(&source.data))
    for (const double value : constants->entries)
      entries.push_back({Varies::never, require_finite<Number>(value)});
  else if (is_constant_on_cells(source)) {
    entries.push_back({Varies::by_cell});
    for (Index cell = 0; cell < space.mesh->n_cells(); ++cell)
      entries[0].by_cell.push_back(
          require_finite<Number>(value_on_cell(source, space.mesh->user, cell, 0)));
  } else
    return entries_of(evaluate_at_points<Number>(source, space));
  return entries;
}

void require_boundary_id(const FunctionSpace &space, const unsigned int boundary_id)
{
  const auto &ids = space.mesh->boundary.ids;
  require(space.communicator().any(std::find(ids.begin(), ids.end(), boundary_id) != ids.end()),
          "The mesh has no face with boundary id ", boundary_id, ".");
}

void evaluate_on_boundary(const Source &source, const FunctionSpace &space,
                          const unsigned int boundary_id, BoundaryIntegrand &integrand)
{
  require_dimension(source, space);
  require(is_constant_on_cells(source) || std::holds_alternative<Source::Formula>(source.data),
          "A boundary term cannot take values at the cells' points. Give a number or a function.");
  require(source.n_entries == 1 || source.n_entries == integrand.n_entries,
          "The data for boundary id ", boundary_id, " has ", source.n_entries, " entries, not ",
          integrand.n_entries, ".");

  const Mesh &mesh = *space.mesh;
  const FacePoints points = face_points(mesh.dim, space.basis.rule);
  const Size n_points = power(space.basis.n_points(), space.dim() - 1);
  std::vector<double> values(n_points * source.n_entries);
  for (Size face = 0; face < mesh.boundary.faces.size(); ++face) {
    if (mesh.boundary.ids[face] != boundary_id)
      continue;
    const FaceGeometry geometry = mesh.boundary.geometry(face, mesh.shapes, points);
    integrand.faces.push_back(mesh.boundary.faces[face]);
    evaluate<double>(
        source, mesh.user, integrand.faces.back().cell, [&] { return geometry.positions; }, values);
    for (Size point = 0; point < n_points; ++point)
      for (Index k = 0; k < integrand.n_entries; ++k)
        integrand.values.push_back(geometry.densities[point] *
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
            asymmetry, reduce(array->order.backend, array->stride(),
                              LargestDifference<Number>{
                                  {}, array->data(lower.entry), array->data(upper.entry)})[0]);
    }
  return asymmetry <= 16 * std::numeric_limits<Number>::epsilon() * largest;
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template std::vector<CoefficientEntry<Number>> evaluate_on_cells(const Source &,                 \
                                                                   const FunctionSpace &);         \
  template std::shared_ptr<const PointArray<Number>> evaluate_at_points(const Source &,            \
                                                                        const FunctionSpace &);    \
  template bool is_symmetric_tensor(const std::vector<CoefficientEntry<Number>> &, int);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
