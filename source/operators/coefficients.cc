#include "operators/coefficients.h"

#include "backend/elementwise/on_demand/point_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "base/phases.h"
#include "operators/gather_form.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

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
  require_same_points(*source.space, space);
  target.copy_from(*source.array);
  require_finite<Number>(largest_magnitude(target));
}

template <typename Number>
std::shared_ptr<const PointArray<Number>> evaluate_at_points(const Source &source,
                                                             const FunctionSpace &space)
{
  const Communicator &ranks = space.communicator();
  const auto *floats = std::get_if<Source::AtPoints<float>>(&source.data);
  const auto *doubles = std::get_if<Source::AtPoints<double>>(&source.data);
  const bool is_stored = floats != nullptr || doubles != nullptr;
  require(!space.origin || ranks.n_ranks_with(is_stored) % ranks.size() == 0,
          "On a shared device, a coefficient that is given at points must be so on all ranks.");

  const Mesh &mesh = space.user_mesh();
  std::optional<ShapeSampler> sampler;
  std::vector<double> values;
  const auto fill = [&](const Index cell, double *row) {
    evaluate<Number>(
        source, mesh.user, cell,
        [&]() -> const std::vector<double> & { return sampler->positions(cell); }, values);
    std::copy(values.begin(), values.end(), row);
  };
  std::shared_ptr<PointArray<Number>> array;
  ranks.agree([&] {
    require_dimension(source, space);
    array = std::make_shared<PointArray<Number>>(space.cells->order, space.basis.rule,
                                                 source.n_entries);
    sampler.emplace(mesh.shapes, space.basis.rule);
    values.resize(array->row_width());
    if (floats != nullptr)
      copy_points(*floats, space, *array);
    else if (doubles != nullptr)
      copy_points(*doubles, space, *array);
    else if (!space.origin)
      array->upload(fill);
  });
  if (space.origin && !is_stored)
    gather_points(*array, mesh.n_cells(), space.origin->gathering,
                  [&](const Size first, const Size count, double *rows) {
                    for (Size k = 0; k < count; ++k)
                      fill(first + k, rows + k * values.size());
                  });
  return array;
}

template <typename Number>
std::vector<CoefficientEntry<Number>> evaluate_by_cell(const Source &source,
                                                       const FunctionSpace &space)
{
  using Varies = typename CoefficientEntry<Number>::Varies;
  require_dimension(source, space);
  std::vector<CoefficientEntry<Number>> entries;
  if (const auto *constants = std::get_if<Source::Constants>(&source.data)) {
    for (const double value : constants->entries)
      entries.push_back({Varies::never, require_finite<Number>(value)});
    return entries;
  }
  const Mesh &mesh = space.user_mesh();
  entries.push_back({Varies::by_cell, 0, std::vector<double>(mesh.n_cells())});
  for (Index cell = 0; cell < mesh.n_cells(); ++cell)
    entries[0].by_cell[cell] = require_finite<Number>(value_on_cell(source, mesh.user, cell, 0));
  return entries;
}
} // namespace

bool is_constant_on_cells(const Source &source)
{
  return std::holds_alternative<Source::Constants>(source.data) ||
         std::holds_alternative<Source::ByMaterial>(source.data) ||
         std::holds_alternative<Source::ByActiveCell>(source.data);
}

template <typename Number>
std::vector<CoefficientEntry<Number>> evaluate_on_cells(const Source &source,
                                                        const FunctionSpace &space, bool at_points)
{
  const PhaseScope phase(Phase::coefficients);
  const Communicator &ranks = space.communicator();
  at_points = at_points || !is_constant_on_cells(source);
  // Cells may move to another rank, here or in multigrid, so all ranks store it alike.
  if (ranks.any(at_points))
    return entries_of(evaluate_at_points<Number>(source, space));
  auto entries = ranks.agree_on([&] { return evaluate_by_cell<Number>(source, space); });
  if (space.origin) {
    require(!ranks.any(ranks.max(double(entries.size())) != double(entries.size())),
            "On a shared device, a coefficient must have as many entries on all ranks.");
    for (CoefficientEntry<Number> &entry : entries)
      gather_entry(entry, space.user_mesh().n_cells(), space.origin->gathering);
  }
  return entries;
}

template <typename Number>
std::vector<CoefficientEntry<Number>> positions_on_cells(const FunctionSpace &space)
{
  const PhaseScope phase(Phase::coefficients);
  auto &known = std::get<std::shared_ptr<const PointArray<Number>>>(space.point_positions);
  const Source::Formula identity = [](const auto &positions, auto &values) { values = positions; };
  if (!known)
    known = evaluate_at_points<Number>({Index(space.dim()), 0, identity}, space);
  return entries_of(known);
}

void evaluate_on_face(const Source &source, const FunctionSpace &space, const Index cell,
                      const std::vector<double> &positions, std::vector<double> &values)
{
  require_dimension(source, space);
  require(is_constant_on_cells(source) || std::holds_alternative<Source::Formula>(source.data),
          "A boundary term cannot take values at the cells' points. Give a number or a function.");
  values.resize(positions.size() / space.dim() * source.n_entries);
  evaluate<double>(
      source, space.user_mesh().user, cell,
      [&]() -> const std::vector<double> & { return positions; }, values);
}

void evaluate_anywhere(const Source &source, const FunctionSpace &space,
                       const std::vector<double> &positions, std::vector<double> &values)
{
  require(std::holds_alternative<Source::Constants>(source.data) ||
              std::holds_alternative<Source::Formula>(source.data),
          "Boundary values cannot go by cell or by point. Give a number, a tensor or a function.");
  evaluate_on_face(source, space, no_index, positions, values);
}

void require_same_points(const FunctionSpace &other, const FunctionSpace &space)
{
  other.require_current();
  require(&other.backend() == &space.backend() &&
              other.communicator().crew() == space.communicator().crew(),
          "A coefficient lives on another device.");
  require(have_same_cells(other.user_mesh(), space.user_mesh()),
          "A coefficient belongs to a space on another mesh.");
  require(
      other.basis.rule.points == space.basis.rule.points,
      "A coefficient belongs to a space with another quadrature. Give both spaces the same one.");
}

template <typename Number>
bool is_symmetric_tensor(const std::vector<CoefficientEntry<Number>> &entries, const int dim)
{
  using Varies = typename CoefficientEntry<Number>::Varies;
  const PointArray<Number> *array = entries[0].by_point.get();
  double largest = array != nullptr ? largest_magnitude(*array) : 0, asymmetry = 0;
  for (int d = 0; d < dim; ++d)
    for (int e = 0; e <= d; ++e) {
      const CoefficientEntry<Number> &lower = entries[d * dim + e], &upper = entries[e * dim + d];
      // The constants of a crew's ranks may have become values for each cell.
      const Size n_cells = std::max(lower.by_cell.size(), upper.by_cell.size());
      const bool varies = lower.varies == Varies::by_cell || upper.varies == Varies::by_cell;
      for (Index cell = 0; array == nullptr && cell < (varies ? n_cells : 1); ++cell) {
        largest = std::max(largest, std::abs(lower.on_cell(cell)));
        asymmetry = std::max(asymmetry, std::abs(lower.on_cell(cell) - upper.on_cell(cell)));
      }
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
                                                                   const FunctionSpace &, bool);   \
  template std::vector<CoefficientEntry<Number>> positions_on_cells(const FunctionSpace &);        \
  template bool is_symmetric_tensor(const std::vector<CoefficientEntry<Number>> &, int);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
