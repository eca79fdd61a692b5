#include "operators/side_coefficients.h"

#include "base/fail.h"

#include <limits>

namespace lobatto::internal
{
namespace
{
/// Moves the points into their cell, by a little more than round-off.
void move_inward(const FaceGeometry &geometry, const int dim, std::vector<double> &positions)
{
  positions = geometry.positions;
  for (Size i = 0; i < positions.size(); i += dim) {
    const double *outward = &geometry.jacobians[(i + dim - 1) * dim];
    const double width = largest_component(outward, dim);
    const double step = 16 * std::numeric_limits<double>::epsilon() *
                        (1 + (width > 0 ? largest_component(&positions[i], dim) / width : 0));
    for (int e = 0; e < dim; ++e)
      positions[i + e] -= step * outward[e];
  }
}
} // namespace

SideValues evaluate_on_sides(const CoefficientSource &source, const FunctionSpace &space,
                             const FaceSelection &faces)
{
  const Communicator &ranks = space.communicator();
  const bool is_formula = std::holds_alternative<CoefficientSource::Formula>(source.data);
  if (ranks.any(!is_formula && !is_constant_on_cells(source)))
    return faces.extrapolate(*evaluate_on_cells<double>(source, space, true)[0].by_point);

  const Index n_points = ranks.any(is_formula) ? faces.n_points() : 1;
  const Skeleton &skeleton = space.user_skeleton();
  SideSampler sampler(space.user_mesh().shapes, skeleton, faces.rule.points);
  std::vector<double> positions(Size(n_points) * space.dim()), values;
  return faces.evaluate(space, n_points, source.n_entries, [&](const Size side, double *row) {
    if (is_formula)
      move_inward(sampler(side), space.dim(), positions);
    evaluate_on_face(source, space, skeleton.sides[side].cell, positions, values);
    std::copy(values.begin(), values.end(), row);
  });
}

SideValues positions_on_sides(const FunctionSpace &space, const FaceSelection &faces)
{
  SideSampler sampler(space.user_mesh().shapes, space.user_skeleton(), faces.rule.points);
  return faces.evaluate(space, faces.n_points(), space.dim(), [&](const Size side, double *row) {
    const std::vector<double> &positions = sampler(side).positions;
    std::copy(positions.begin(), positions.end(), row);
  });
}

SideValues evaluate_by_id(const BoundarySources &sources, const FunctionSpace &space,
                          const FaceSelection &faces)
{
  const Index n_components = space.numbering.n_components, n_points = faces.n_points();
  for (const auto &[id, source] : sources)
    require(source->n_entries == 1 || source->n_entries == n_components,
            "The data for boundary id ", id, " has ", source->n_entries, " entries, not ",
            n_components, ".");
  const Skeleton &skeleton = space.user_skeleton();
  SideSampler sampler(space.user_mesh().shapes, skeleton, faces.rule.points);
  std::vector<double> values;
  return faces.evaluate(space, n_points, n_components, [&](const Size side, double *row) {
    std::fill_n(row, n_points * n_components, 0);
    for (const auto &[id, source] : sources)
      if (id == skeleton.sides[side].boundary_id) {
        evaluate_on_face(*source, space, skeleton.sides[side].cell, sampler(side).positions,
                         values);
        for (Size i = 0; i < Size(n_points) * n_components; ++i)
          row[i] = values[source->n_entries == 1 ? i / n_components : i];
      }
  });
}
} // namespace lobatto::internal
