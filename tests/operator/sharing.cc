// What is built once and shared, and what a user's physics gains by declaring its traits.

#include "support/compare.h"
#include "support/driver.h"
#include "support/physics.h"
#include "support/watched_backend.h"

#include "api/access.h"
#include "operators/matrix_free_operator.h"

#include <lobatto/multigrid.h>

#include <deal.II/base/quadrature_lib.h>

namespace lobatto::testing::sharing
{
using internal::Access;

void check_geometry(const Settings &settings)
{
  const Discretization<2> input(settings);
  const auto backend = std::make_shared<WatchedBackend>();
  const Device device = Access::device(backend);
  const auto space_of = [&](const Discretization<2> &source) {
    return Space(device, *source.mapping, source.dof_handler, source.constraints);
  };
  const Space space = space_of(input);
  const Operator<double> A(space, Laplace());
  const Vector<double> field(space);
  // The least geometry is two numbers a cell.
  const double limit = 2. * sizeof(double) * input.mesh->n_active_cells() - 1;
  const auto check_upload = [&](const std::string &name, const std::function<void()> &call) {
    const std::size_t before = backend->uploaded_bytes;
    call();
    check_at_most(name + " uploads no geometry", double(backend->uploaded_bytes - before), limit);
  };

  A.compute_right_hand_side({1.});
  check_upload("a second load", [&] { A.compute_right_hand_side({2.}); });
  Coefficient::gradient_of(space, field);
  check_upload("a second gradient", [&] { Coefficient::gradient_of(space, field); });
  const dealii::Tensor<2, 2> tensor({{2., 1.}, {1., 3.}});
  check_upload("an operator that needs the gradient's geometry",
               [&] { Operator<double>(space, Laplace(tensor)); });
  const Space same = space_of(input);
  check_upload("that operator on a second space", [&] { Operator<double>(same, Laplace(tensor)); });

  const auto mesh_of = [](const Space &of) { return Access::shared(of)->mesh; };
  check("another triangulation has its own mesh",
        mesh_of(space_of(Discretization<2>(settings))) != mesh_of(space));
  const Space other_rule(device, *input.mapping, input.dof_handler, input.constraints,
                         dealii::QGauss<1>(7));
  check("another rule shares the mesh", mesh_of(other_rule) == mesh_of(space));
  input.mesh->begin_active()->set_material_id(7);
  check("a changed material gives a new mesh", mesh_of(space_of(input)) != mesh_of(space));
}

void check_declared_diffusion(const Settings &settings)
{
  const auto problem = Problem::create(settings.with("physics", "helmholtz"));
  const Operator<double> built_in(problem->space(), problem->physics());
  const Operator<double> own(problem->space(), Physics::custom<OwnHelmholtz>({1., 5.}));
  const HostVector x = problem->random_vector(1);
  HostVector y(x.size());
  own.vmult(y, x);
  check_rows<double>("product", *problem, y, problem->product(x));

  const std::vector<bool> finished = Access::shared(own)->terms()[0]->finished_bricks();
  check("it runs on bricks",
        !finished.empty() && std::count(finished.begin(), finished.end(), false) == 0);
  check_throws("a false declaration", "declares scalar_diffusion_reaction", [&] {
    Operator<double>(problem->space(), Physics::custom<FalseHelmholtz>({1., 5.}));
  });
}

/// Without rotations, algebraic multigrid is another map by far.
void check_declared_modes(const Settings &settings)
{
  const auto problem = Problem::create(settings);
  MultigridData options;
  options.coarse_solver = MultigridData::CoarseSolver::amg;
  const HostVector x = problem->free_part(problem->random_vector(1));
  const auto precondition = [&](const Physics &physics) {
    HostVector y(x.size());
    Multigrid<double>(Operator<double>(problem->space(), physics), options).vmult(y, x);
    return y;
  };
  check_at_most("algebraic multigrid is that of the built-in physics",
                relative_error(precondition(Physics::custom<OwnElasticity>({2., 3.})),
                               precondition(Elasticity(2., 3.))),
                1e-3);
}

void run_case(const Settings &settings)
{
  const std::map<std::string, void (*)(const Settings &)> checks = {
      {"geometry", check_geometry},
      {"declared diffusion", check_declared_diffusion},
      {"declared modes", check_declared_modes}};
  checks.at(settings.text("checks"))(settings);
}

const Driver driver("sharing", run_case);
} // namespace lobatto::testing::sharing
