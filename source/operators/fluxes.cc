#include "operators/fluxes.h"

#include "backend/face_kernels.h"
#include "backend/loops.h"
#include "backend/portable/face_adapter.h"
#include "base/fail.h"
#include "base/phases.h"
#include "operators/face_term.h"
#include "operators/side_coefficients.h"
#include "physics/functions.h"

namespace lobatto::internal
{
namespace
{
using SharedFaces = std::shared_ptr<const FaceSelection>;

bool has_tensor(const PhysicsData &physics)
{
  return physics.function == &point_function<physics::TensorLaplace>() ||
         physics.function == &point_function<physics::TensorHelmholtz>();
}

bool has_wind(const PhysicsData &physics)
{
  return physics.function == &point_function<physics::ConvectionDiffusion>();
}

bool has_penalty(const PhysicsData &physics, const int dim)
{
  const PointTraits &traits = physics.function->traits(dim);
  return (traits.scalar_diffusion_reaction && traits.tests_gradient) || has_tensor(physics) ||
         has_wind(physics);
}

/// Collective.
void require_open_boundary(const FunctionSpace &space, const unsigned int id)
{
  require_boundary_id(space, id);
  const HostArray<Side> &sides = space.user_skeleton().sides;
  const bool is_here = std::any_of(sides.begin(), sides.end(), [&](const Side &side) {
    return side.is_on_boundary() && side.boundary_id == id;
  });
  require(space.communicator().any(is_here) || id == exposed_face_id, "The faces with boundary id ",
          id, " are periodic, so they take no values.");
}

template <typename Number, typename Other>
std::shared_ptr<const PointArray<Number>>
in_precision(const std::shared_ptr<const PointArray<Other>> &array)
{
  if constexpr (std::is_same_v<Number, Other>)
    return array;
  else {
    const auto copy =
        std::make_shared<PointArray<Number>>(array->order, array->rule, array->n_entries());
    copy->copy_from(*array);
    return copy;
  }
}

/// Appends inputs to an integrand. Calls are collective.
template <typename Number>
class InputList
{
public:
  InputList(const FunctionSpace &space, FaceIntegrand<Number> &integrand)
      : space(space), faces(*integrand.faces), inputs(integrand.coefficients)
  {
  }

  void add_constant(const double value)
  {
    inputs.push_back({CoefficientEntry<Number>::Varies::never, value});
  }

  /// The members of the loop's body after the first two are `rest`.
  template <typename Body, typename... Rest>
  void add_written(const Index n_entries, const Rest &...rest)
  {
    space.communicator().agree([&] {
      const auto array =
          std::make_shared<PointArray<Number>>(faces.set->order, faces.rule, n_entries);
      for_each(space.backend(), array->stride(),
               Body{faces.view(array->layout()), {array->data(), array->stride()}, rest...});
      add_array(array, n_entries);
    });
  }

  void add_side(const SideValues &values, const int side, const double factor = 1)
  {
    add_written<WriteSideValues<Number>>(values.n_entries, values.view(), side, factor);
  }

  /// The first so many entries. If there are more, they are for the function's other copies.
  void add_array(const std::shared_ptr<const PointArray<Number>> &array, const Index n_entries)
  {
    for (Index k = 0; k < n_entries; ++k)
      inputs.push_back({CoefficientEntry<Number>::Varies::by_point,
                        0,
                        {},
                        array,
                        k,
                        array->n_entries() > n_entries ? n_entries : 0});
  }

private:
  const FunctionSpace &space;
  const FaceSelection &faces;
  std::vector<CoefficientEntry<Number>> &inputs;
};

template <typename Number>
FaceIntegrand<Number> penalty_terms(const PhysicsData &physics, const FunctionSpace &space,
                                    const SharedFaces &faces, const double penalty)
{
  const bool upwind = has_wind(physics);
  FaceIntegrand<Number> integrand{{upwind ? &point_function<physics::PenaltyAndUpwind>()
                                          : &point_function<physics::InteriorPenalty>(),
                                   {}},
                                  faces,
                                  2,
                                  true};
  const SideValues diffusion = evaluate_on_sides(*physics.coefficients[0], space, *faces);
  const SideValues wind =
      upwind ? evaluate_on_sides(*physics.coefficients[1], space, *faces) : SideValues();
  InputList<Number> inputs(space, integrand);
  inputs.template add_written<WritePenaltyInputs<Number>>(
      integrand.traits(space.dim()).n_inputs - 1, diffusion.view(), wind.view(),
      has_tensor(physics), penalty, space.basis.degree() > 0);
  inputs.add_constant(0);
  return integrand;
}

/// In the order of `FaceInputs`, and then of `Derivative`.
template <typename Number>
FaceIntegrand<Number> users_terms(const BoundaryPhysics &term, const FunctionSpace &space,
                                  const SharedFaces &faces, const double time)
{
  const int dim = space.dim();
  const PointTraits &traits = term.function->traits(dim);
  const FaceInputs at(traits, dim);
  const PointFunction &function = term.field ? *term.function->derivative : *term.function;
  FaceIntegrand<Number> integrand{
      {function.on_face[dim - 1], {}, time}, faces, Index(at.n_kinds), traits.linear};
  InputList<Number> inputs(space, integrand);
  inputs.template add_written<WriteFaceGeometry<Number>>(at.is_boundary, at.n_kinds > 1);
  inputs.add_constant(faces->is_boundary ? 1 : 0);
  std::vector<SideValues> coefficients;
  for (const SharedSource &source : term.coefficients)
    coefficients.push_back(evaluate_on_sides(*source, space, *faces));
  for (int side = 0; side < 2; ++side)
    for (const SideValues &values : coefficients)
      inputs.add_side(values, side);
  if (traits.reads_position)
    inputs.add_side(positions_on_sides(space, *faces), 0);
  for (int c = 0; c < traits.n_components; ++c)
    inputs.add_constant(0);

  const PointTraits &of_traces = integrand.traits(dim);
  for (const bool gradient : {false, true})
    if (term.field && (!gradient || of_traces.reads_gradient)) {
      const auto field =
          traces_at_points(space, faces->set, at.n_kinds, term.field->values.data(), gradient);
      inputs.add_array(space.communicator().agree_on([&] { return in_precision<Number>(field); }),
                       of_traces.n_components * (gradient ? dim - 1 : 1));
    }
  return integrand;
}
} // namespace

void require_fluxes_fit(const PhysicsData &physics, const FunctionSpace &space)
{
  if (!space.is_discontinuous()) {
    require(physics.dirichlet_ids.empty(), "with_dirichlet is for a discontinuous space. Give this "
                                           "one its boundary values as constraints.");
    return require(physics.faces.empty(), "with_faces is for a discontinuous space.");
  }
  const PointTraits &traits = physics.function->traits(space.dim());
  require(!(traits.reads_gradient && traits.tests_gradient) || has_penalty(physics, space.dim()) ||
              !physics.faces.empty(),
          "The physics ", physics.function->name,
          " has no terms on faces, so the cells of a discontinuous space would not be coupled. Add "
          "your own with with_faces.");
  for (const BoundaryPhysics &term : physics.faces)
    require(!term.field || (term.field->space->basis.shape.entries == space.basis.shape.entries &&
                            space.layout()->fits(term.field->space->layout().get())),
            "The field of jacobian_at must have the element and the DoFs of the operator's space.");
}

template <typename Number>
Fluxes<Number> evaluate_fluxes(const PhysicsData &physics, const FunctionSpace &space,
                               const CellIntegrand<Number> &cells)
{
  const PhaseScope phase(Phase::coefficients);
  Fluxes<Number> fluxes;
  const std::set<unsigned int> &ids = fluxes.dirichlet_ids = physics.dirichlet_ids;
  for (const unsigned int id : ids)
    require_open_boundary(space, id);
  // `terms_on(faces)` gives an integrand.
  const auto add = [&](const bool without_boxes, const auto &terms_on) {
    fluxes.integrands.push_back(terms_on(select_faces(space, {}, without_boxes)));
    if (ids.empty())
      return;
    fluxes.on_dirichlet.push_back(terms_on(select_faces(space, ids, false)));
    fluxes.integrands.push_back(without_boxes ? terms_on(select_faces(space, ids, true))
                                              : fluxes.on_dirichlet.back());
  };

  if (has_penalty(physics, space.dim())) {
    const double penalty =
        physics.penalty_factor * 2 * space.basis.n_nodes() * space.basis.n_nodes();
    const bool takes_boxes =
        cells.function->traits(space.dim()).scalar_diffusion_reaction &&
        has_penalty_kernel(space.basis) &&
        std::none_of(cells.coefficients.begin(), cells.coefficients.end(),
                     [](const auto &entry) { return entry.by_point != nullptr; });
    fluxes.box_penalty = takes_boxes ? penalty : 0;
    add(takes_boxes, [&](const SharedFaces &faces) {
      return penalty_terms<Number>(physics, space, faces, penalty);
    });
  }
  for (const BoundaryPhysics &term : physics.faces)
    add(false, [&](const SharedFaces &faces) {
      return users_terms<Number>(term, space, faces, physics.time);
    });
  return fluxes;
}

template <typename Number>
std::vector<FaceIntegrand<Number>> load_of_values(const Fluxes<Number> &fluxes,
                                                  const FunctionSpace &space,
                                                  const BoundarySources &values)
{
  if (values.empty())
    return {};
  std::vector<FaceIntegrand<Number>> integrands = fluxes.on_dirichlet;
  for (FaceIntegrand<Number> &integrand : integrands) {
    require(integrand.takes_values && integrand.function->view.kind == ViewKind::none,
            "A load can have values for with_dirichlet only if the terms on faces are linear, and "
            "not those of a Jacobian, a transpose or a block. ",
            integrand.function->name, " is not such a term. Give the values to with_boundary.");
    const Index n_coupled = integrand.traits(space.dim()).n_components / (2 * integrand.n_kinds);
    std::vector<CoefficientEntry<Number>> &inputs = integrand.coefficients;
    const Size n_inputs = inputs.size();
    inputs.resize(n_inputs - n_coupled);
    InputList<Number>(space, integrand)
        .add_side(evaluate_by_id(values, space, *integrand.faces), 0, -1);
    inputs.resize(n_inputs);
    inputs.back().component_step = n_coupled == 1 ? 1 : 0;
  }
  return integrands;
}

template <typename Number, typename Other>
Fluxes<Number> convert_fluxes(const Fluxes<Other> &fluxes)
{
  Fluxes<Number> result{{}, fluxes.box_penalty, fluxes.dirichlet_ids};
  std::map<const PointArray<Other> *, std::shared_ptr<const PointArray<Number>>> copies;
  const auto convert = [&](const FaceIntegrand<Other> &given) {
    FaceIntegrand<Number> own{
        {given.function, {}, given.time}, given.faces, given.n_kinds, given.takes_values};
    for (const CoefficientEntry<Other> &entry : given.coefficients) {
      auto &array = copies[entry.by_point.get()];
      if (entry.by_point && !array)
        array = in_precision<Number>(entry.by_point);
      own.coefficients.push_back(
          {static_cast<typename CoefficientEntry<Number>::Varies>(entry.varies),
           entry.constant,
           {},
           array,
           entry.entry,
           entry.component_step});
    }
    return own;
  };
  for (const FaceIntegrand<Other> &given : fluxes.integrands)
    result.integrands.push_back(convert(given));
  for (const FaceIntegrand<Other> &given : fluxes.on_dirichlet)
    result.on_dirichlet.push_back(convert(given));
  return result;
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template Fluxes<Number> evaluate_fluxes(const PhysicsData &, const FunctionSpace &,              \
                                          const CellIntegrand<Number> &);                          \
  template std::vector<FaceIntegrand<Number>> load_of_values(                                      \
      const Fluxes<Number> &, const FunctionSpace &, const BoundarySources &);                     \
  template Fluxes<Number> convert_fluxes(const Fluxes<float> &);                                   \
  template Fluxes<Number> convert_fluxes(const Fluxes<double> &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
