#include "operators/boundary_integrands.h"

#include "base/fail.h"
#include "base/phases.h"
#include "operators/face_term.h"
#include "operators/gather_form.h"
#include "operators/point_map.h"
#include "space/faces.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
/// Adds the user's faces with this id. `append(face, geometry)` adds the values of each.
template <typename Append>
void append_faces(const FunctionSpace &space, const unsigned int id, BoundaryIntegrand &integrand,
                  const Append &append)
{
  const Mesh &mesh = space.user_mesh();
  std::vector<ShapeSampler> samplers;
  for (int number = 0; number < 2 * mesh.dim; ++number)
    samplers.emplace_back(mesh.shapes, space.basis.rule, number);
  for (Size k = 0; k < mesh.boundary.faces.size(); ++k)
    if (mesh.boundary.ids[k] == id) {
      const Face face = integrand.faces.emplace_back(mesh.boundary.faces[k]);
      append(face, mesh.boundary.geometry(k, samplers[face.number]));
    }
}

/// All inputs of `OnFace` but the field.
void append_inputs(const BoundaryPhysics &physics, const FunctionSpace &space, const Face face,
                   const FaceGeometry &geometry, BoundaryIntegrand &integrand)
{
  const Size dim = space.dim();
  std::vector<std::vector<double>> coefficients;
  for (const SharedSource &source : physics.coefficients)
    evaluate_on_face(*source, space, face.cell, geometry.positions, coefficients.emplace_back());
  const auto append = [&values = integrand.values](const double *first, const Size count) {
    values.insert(values.end(), first, first + count);
  };
  for (Size q = 0; q < geometry.positions.size() / dim; ++q) {
    const FacePoint point(space.dim(), face.number, &geometry.jacobians[q * dim * dim]);
    append(&point.density, 1);
    append(point.slopes.data(), integrand.n_slopes(space.dim()));
    for (Size k = 0; k < coefficients.size(); ++k)
      append(&coefficients[k][q * physics.coefficients[k]->n_entries],
             physics.coefficients[k]->n_entries);
    if (physics.function->traits(space.dim()).reads_position)
      append(&geometry.positions[q * dim], dim);
    append(point.normal.data(), dim);
  }
}

/// [face][point][component][entry]: the value, or the derivatives along the reference face's axes.
std::vector<double> field_on_faces(const StoredField &field, const BoundaryIntegrand &integrand,
                                   const bool gradient)
{
  const FunctionSpace &space = *field.space;
  const Communicator &ranks = space.communicator();
  const auto rows_of = [&](const PointArray<double> &array) {
    std::vector<double> rows(integrand.faces.size() * array.row_width());
    ranks.agree([&] {
      array.download([&](const Index face, const double *row) {
        std::copy_n(row, array.row_width(), &rows[face * array.row_width()]);
      });
    });
    return rows;
  };
  if (space.is_discontinuous()) {
    const auto faces = ranks.agree_on(
        [&] { return std::make_shared<const FaceSet>(*space.mesh, space.basis, integrand.faces); });
    return rows_of(*traces_at_points(space, faces, 1, field.values.data(), gradient));
  }
  const auto faces =
      ranks.agree_on([&] { return face_elements(space, integrand.faces, integrand.n_components); });
  PointMap<double> map(field.space, gradient, false, faces);
  const auto array = ranks.agree_on([&] {
    return std::make_unique<PointArray<double>>(faces->order, faces->basis.rule, map.n_entries());
  });
  map.evaluate(*array, field.values.data());
  return rows_of(*array);
}

/// Completes the inputs of a `Derivative`. Scalar physics gets all inputs once for each component.
void append_field(const StoredField &field, const PointTraits &traits, BoundaryIntegrand &integrand)
{
  const FunctionSpace &space = *field.space;
  const Size dim = space.dim(), n_components = integrand.n_components;
  std::vector<double> values, derivatives;
  if (traits.reads_value)
    values = field_on_faces(field, integrand, false);
  if (traits.reads_gradient && dim > 1)
    derivatives = field_on_faces(field, integrand, true);

  const std::vector<double> others = std::exchange(integrand.values, {});
  const Size n_points = integrand.faces.size() * power(space.basis.n_points(), space.dim() - 1);
  for (Size q = 0; q < n_points; ++q) {
    const double *inputs = &others[q * others.size() / n_points], *slopes = inputs + 1;
    for (Size first = q * n_components; first < (q + 1) * n_components;
         first += traits.n_components) {
      integrand.values.insert(integrand.values.end(), inputs, inputs + others.size() / n_points);
      for (Size c = first; traits.reads_value && c < first + traits.n_components; ++c)
        integrand.values.push_back(values[c]);
      for (Size c = first; traits.reads_gradient && c < first + traits.n_components; ++c)
        for (Size d = 0; d < dim; ++d) {
          double &gradient = integrand.values.emplace_back(0);
          for (Size t = 0; t + 1 < dim; ++t)
            gradient += derivatives[c * (dim - 1) + t] * slopes[t * dim + d];
        }
    }
  }
  integrand.n_entries *= n_components / traits.n_components;
}
} // namespace

void require_boundary_id(const FunctionSpace &space, const unsigned int id)
{
  const auto has = [&, &ids = space.user_mesh().boundary.ids](const unsigned int wanted) {
    return space.communicator().any(std::find(ids.begin(), ids.end(), wanted) != ids.end());
  };
  if (id != exposed_face_id)
    return require(has(id), "The mesh has no face with boundary id ", id, ".");
  require(!has(partly_exposed_face_id),
          "A boundary term lies on a cell's face that borders finer cells with and without an "
          "element. Refine that cell.");
}

void evaluate_on_boundary(const BoundarySources &sources, const FunctionSpace &space,
                          BoundaryIntegrand &integrand)
{
  if (sources.empty())
    return;
  const PhaseScope phase(Phase::coefficients);
  for (const auto &source : sources)
    require_boundary_id(space, source.first);
  const Size dim = space.dim();
  std::vector<double> values;
  space.communicator().agree([&] {
    for (const auto &[id, given] : sources) {
      const CoefficientSource &source = *given;
      require(source.n_entries == 1 || source.n_entries == space.numbering.n_components,
              "The data for boundary id ", id, " has ", source.n_entries, " entries, not ",
              space.numbering.n_components, ".");
      append_faces(space, id, integrand, [&](const Face face, const FaceGeometry &geometry) {
        evaluate_on_face(source, space, face.cell, geometry.positions, values);
        for (Size q = 0; q < values.size() / source.n_entries; ++q) {
          const FacePoint point(space.dim(), face.number, &geometry.jacobians[q * dim * dim]);
          for (Index entry = 0; entry < integrand.n_entries; ++entry)
            integrand.values.push_back(point.density *
                                       values[q * source.n_entries + entry % source.n_entries]);
          for (Index entry = integrand.n_entries; entry < source.n_entries; ++entry)
            require(values[q * source.n_entries + entry] == 0, "The flux of component ", entry,
                    " must be zero, since a discontinuous field has no term on the boundary.");
        }
      });
    }
  });
  if (space.origin)
    gather_faces(integrand, space.origin->gathering);
}

BoundaryIntegrand evaluate_on_boundary(const BoundaryPhysics &physics, const FunctionSpace &space,
                                       const Index n_components)
{
  const PhaseScope phase(Phase::coefficients);
  require_boundary_id(space, physics.id);
  const PointFunction &function = physics.field ? *physics.function->derivative : *physics.function;
  BoundaryIntegrand integrand{function.on_face[space.dim() - 1], n_components};
  integrand.n_entries = integrand.traits(space.dim()).n_inputs;
  space.communicator().agree([&] {
    if (physics.field)
      require_same_points(*physics.field->space, space);
    append_faces(space, physics.id, integrand, [&](const Face face, const FaceGeometry &geometry) {
      append_inputs(physics, space, face, geometry, integrand);
    });
  });
  if (space.origin)
    gather_faces(integrand, space.origin->gathering);
  if (physics.field)
    append_field(*physics.field, physics.function->traits(space.dim()), integrand);
  return integrand;
}
} // namespace lobatto::internal
