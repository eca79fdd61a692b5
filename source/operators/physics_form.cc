#include "operators/physics_form.h"

#include "base/fail.h"
#include "operators/fluxes.h"
#include "operators/form_views.h"
#include "physics/declared_traits.h"
#include "physics/functions.h"
#include "space/faces.h"

#include <iterator>

namespace lobatto::internal
{
namespace
{
enum class Place { cells, boundary, faces };

void require_fit(const PointFunction &function, const std::vector<SharedSource> &coefficients,
                 const Place place, const FunctionSpace &space, const Index n_components)
{
  const char *name = function.name;
  const PointTraits &traits = function.traits(space.dim());
  require(traits.n_components > 0, "The physics ", name, " was not compiled for ", space.dim(),
          "D. See the DIMENSIONS of lobatto_add_physics.");
  require(traits.on_faces == (place == Place::faces), "The physics ", name,
          traits.on_faces ? " declares on_faces, so it goes to with_faces."
                          : " goes to with_faces, but does not declare on_faces.");
  require(traits.on_boundary == (place == Place::boundary), "The physics ", name,
          traits.on_boundary ? " declares on_boundary, so it goes to with_boundary."
                             : " goes to with_boundary, but does not declare on_boundary.");
  require(traits.n_components == 1 || Index(traits.n_components) == n_components, "The physics ",
          name, " has ", traits.n_components, " components, but the space has ",
          space.numbering.n_components, ".");
  unsigned int n_given = 0;
  for (const SharedSource &coefficient : coefficients)
    n_given += coefficient->n_entries;
  require(n_given == Index(traits.n_coefficients), "The physics ", name, " takes ",
          traits.n_coefficients, " coefficient entries in ", space.dim(), "D, but got ", n_given,
          ".");
  require_true_traits(function, space.dim());
}

/// How many components a term on the boundary acts on, whose function has `n_coupled`. A pressure
/// has no part in one that is scalar.
Index n_components_of_term(const PhysicsData &physics, const int n_coupled,
                           const FunctionSpace &space)
{
  const int dim = space.dim();
  if (physics.function->traits(dim).saddle_point && (n_coupled == 1 || n_coupled == dim))
    return dim;
  return n_coupled == 1 ? n_components_on_faces(space) : space.numbering.n_components;
}

Index n_components_of_term(const PhysicsData &physics, const BoundaryPhysics &term,
                           const FunctionSpace &space)
{
  return n_components_of_term(physics, term.function->traits(space.dim()).n_components, space);
}

/// In the order of `Point`, and then of `Derivative`.
template <typename Number>
std::vector<CoefficientEntry<Number>> inputs_on_cells(const PhysicsData &physics,
                                                      const FunctionSpace &space)
{
  std::vector<CoefficientEntry<Number>> inputs;
  const auto append = [&](std::vector<CoefficientEntry<Number>> entries) {
    std::move(entries.begin(), entries.end(), std::back_inserter(inputs));
  };
  const PointTraits &traits = physics.function->traits(space.dim());
  for (const SharedSource &coefficient : physics.coefficients)
    append(evaluate_on_cells<Number>(*coefficient, space));
  if (traits.reads_position)
    append(positions_on_cells<Number>(space));
  if (physics.state)
    append(evaluate_on_cells<Number>(*physics.state, space));

  const auto append_field = [&](const SharedSource &source, const Index per_component) {
    if (!source)
      return;
    require(source->n_entries == per_component * space.numbering.n_components,
            "The field of jacobian_at has ", source->n_entries / per_component,
            " components, but the operator's space has ", space.numbering.n_components, ".");
    auto entries = evaluate_on_cells<Number>(*source, space);
    entries.resize(per_component * traits.n_components);
    for (CoefficientEntry<Number> &entry : entries)
      entry.component_step = traits.n_components == 1 ? per_component : 0;
    append(std::move(entries));
  };
  append_field(physics.field_values, 1);
  append_field(physics.field_gradients, space.dim());
  return inputs;
}
} // namespace

void require_fit(const PhysicsData &physics, const FunctionSpace &space)
{
  require_fit(*physics.function, physics.coefficients, Place::cells, space,
              space.numbering.n_components);
  for (const BoundaryPhysics &term : physics.boundary) {
    const Index n_components = n_components_of_term(physics, term, space);
    require_fit(*term.function, term.coefficients, Place::boundary, space, n_components);
    require(n_components <= n_components_on_faces(space), "The boundary term ", term.function->name,
            " has a component for a discontinuous field. Write it for the velocity alone.");
    require(!term.field ||
                term.field->space->numbering.n_components == space.numbering.n_components,
            "The field of jacobian_at and the operator's space differ in their components.");
  }
  for (const BoundaryPhysics &term : physics.faces)
    require_fit(*term.function, term.coefficients, Place::faces, space,
                space.numbering.n_components);
  require_fluxes_fit(physics, space);
  const char *name = physics.function->name;
  const PointTraits &traits = physics.function->traits(space.dim());
  require(!traits.saddle_point || space.cells->fields[0].n_components >= Index(space.dim()),
          "The physics ", name,
          " needs one element for all components of the velocity, which come first.");
  require(physics.streamline_factor == 0 || physics.on_cells().traits(space.dim()).linear,
          "Streamline diffusion needs linear physics, but ", name, " is not linear.");
  const Index n_given = physics.state ? physics.state->n_entries : 0;
  require(n_given == Index(traits.n_states), "The physics ", name, " has ", traits.n_states,
          " states at each point, but with_state gave it ", n_given, ".");
  require(n_given == 0 || Index(traits.n_components) == space.numbering.n_components,
          "The physics ", name, " has a state, so it cannot act on each of ",
          space.numbering.n_components, " components alone.");
}

template <typename Number>
Form<Number> evaluate_physics(const PhysicsData &physics, const FunctionSpace &space)
{
  space.require_current();
  space.communicator().agree([&] { require_fit(physics, space); });

  const PointTraits &traits = physics.function->traits(space.dim());
  Form<Number> form{{&physics.on_cells(), inputs_on_cells<Number>(physics, space), physics.time}};
  if (!physics.robin_coefficients.empty()) {
    BoundarySources sources;
    for (const auto &[id, alpha] : physics.robin_coefficients)
      sources.emplace_back(id, alpha.get());
    form.boundary.push_back(
        {&point_function<physics::Mass>(), n_components_of_term(physics, 1, space)});
    evaluate_on_boundary(sources, space, form.boundary.back());
  }
  for (const BoundaryPhysics &term : physics.boundary)
    form.boundary
        .emplace_back(evaluate_on_boundary(term, space, n_components_of_term(physics, term, space)))
        .time = physics.time;
  bool symmetric = traits.symmetric;
  space.communicator().agree([&] {
    if (symmetric && traits.symmetric_if_tensor_is) {
      require(physics.coefficients[0]->n_entries == Index(space.dim() * space.dim()),
              "The physics ", physics.function->name,
              " takes a tensor of rank 2 as its first coefficient, but that has ",
              physics.coefficients[0]->n_entries, " entries.");
      symmetric = is_symmetric_tensor(form.cells.coefficients, space.dim());
    }
  });
  if (physics.streamline_factor > 0)
    add_streamline_diffusion(form.cells, space, physics.streamline_factor);
  if (space.is_discontinuous())
    form.fluxes = evaluate_fluxes(physics, space, form.cells);
  form.symmetric = !space.communicator().any(!symmetric);
  return form;
}

template Form<float> evaluate_physics(const PhysicsData &, const FunctionSpace &);
template Form<double> evaluate_physics(const PhysicsData &, const FunctionSpace &);
} // namespace lobatto::internal
