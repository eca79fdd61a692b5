#include "heat_steps.h"

namespace solve
{
template <int dim>
HeatSteps<dim>::HeatSteps(Equation<dim> &equation, const Domain &domain,
                          const lobatto::Space &space, const SolverSettings &settings)
    : u(space), previous(space), equation(equation), domain(domain), space(space),
      settings(settings), update_boundary(equation.boundary_update(domain, space)),
      ones(ones_on_free_dofs(space)), b(space), work(space)
{
}

template <int dim>
void HeatSteps<dim>::update_operators()
{
  if (M) {
    A.update(equation.physics(domain, space));
    mass.update(equation.mass(domain, space));
    M->update();
  } else {
    A.initialize(space, equation.physics(domain, space));
    mass.initialize(space, equation.mass(domain, space));
    M.emplace(A, multigrid_options(settings));
  }
}

// With r = size / last_size, du/dt is (a u_new - (1 + r) u + r²/(1 + r) previous) / size, where
// a = (1 + 2r) / (1 + r). With r = 0 that is Euler's formula.
template <int dim>
Convergence HeatSteps<dim>::step(const double time, const double size, const double last_size,
                                 const bool may_warn)
{
  // After a much shorter step, the formula would magnify its errors.
  const double r = size < 2 * last_size ? size / last_size : 0, a = (1 + 2 * r) / (1 + r);
  equation.set_time(time, a / size);
  if (std::exchange(factor, a / size) != a / size || equation.physics_varies_in_time())
    update_operators();
  if (load.size() == 0 || equation.load_varies_in_time())
    load = A.compute_load(equation.load(domain, space));
  update_boundary();

  previous.sadd(-r * r / (1 + r) / a, (1 + r) / a, u);
  mass.evaluate_residual(b, previous);
  b += load;

  // The solve is for the change, so that its tolerance does not depend on the level of u.
  previous = u;
  space.distribute(u);
  A.evaluate_residual(work, u);
  b -= work;
  work = 0;
  const Convergence result = solve_to_tolerance({A, *M, b, ones, false}, work, settings, may_warn);
  u += work;
  space.distribute(u);
  return result;
}

template class HeatSteps<2>;
template class HeatSteps<3>;
} // namespace solve
