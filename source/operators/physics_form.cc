#include "operators/physics_form.h"

#include "base/fail.h"
#include "physics/declared_traits.h"
#include "physics/functions.h"

namespace lobatto::internal
{
namespace
{
void require_fit(const PhysicsData &physics, const FunctionSpace &space)
{
  const char *name = physics.function->name;
  const PointTraits &traits = physics.function->traits(space.dim());
  require(traits.n_components == 1 || Index(traits.n_components) == space.numbering.n_components,
          "The physics ", name, " has ", traits.n_components, " components, but the space has ",
          space.numbering.n_components, ".");
  require(traits.n_coefficients <= max_coefficients, "The physics ", name, " has ",
          traits.n_coefficients, " coefficients, but the limit is ", max_coefficients, ".");
  unsigned int n_given = 0;
  for (const CoefficientSource *coefficient : physics.coefficients)
    n_given += coefficient->n_entries;
  require(n_given == Index(traits.n_coefficients), "The physics ", name, " takes ",
          traits.n_coefficients, " coefficient entries in ", space.dim(), "D, but got ", n_given,
          ".");
  require_true_traits(*physics.function, space.dim());
}
} // namespace

template <typename Number>
Form<Number> evaluate_physics(const PhysicsData &physics, const FunctionSpace &space)
{
  space.require_current();
  space.communicator().agree([&] { require_fit(physics, space); });

  const PointTraits &traits = physics.function->traits(space.dim());
  Form<Number> form{{physics.function, {}}};
  for (const CoefficientSource *coefficient : physics.coefficients)
    for (auto &entry : evaluate_on_cells<Number>(*coefficient, space))
      form.cells.coefficients.push_back(std::move(entry));
  if (!physics.robin_coefficients.empty()) {
    form.boundary.push_back({&point_function<physics::Mass>()});
    evaluate_on_boundary(physics.robin_coefficients, space, form.boundary.back());
  }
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
  form.symmetric = !space.communicator().any(!symmetric);
  return form;
}

template Form<float> evaluate_physics(const PhysicsData &, const FunctionSpace &);
template Form<double> evaluate_physics(const PhysicsData &, const FunctionSpace &);
} // namespace lobatto::internal
