// Solves that round-off, the range of numbers or a long constraint could spoil.

#include "multigrid/solve.h"
#include "support/driver.h"

#include <lobatto/multigrid.h>

namespace lobatto::testing::hard_inputs
{
/// x - 1/2 in the first component. A smooth load has no part that the smoother alone would remove.
template <int dim>
class Ramp : public dealii::Function<dim>
{
public:
  explicit Ramp(const unsigned int n_components) : dealii::Function<dim>(n_components) {}

  double value(const dealii::Point<dim> &x, const unsigned int component) const override
  {
    return component == 0 ? x[0] - 0.5 : 0;
  }
};

template <int dim>
Vector<double> ramp_load(const Operator<double> &A, const Space &space)
{
  const Ramp<dim> source(space.n_components());
  return A.compute_right_hand_side({source});
}

struct Solver
{
  explicit Solver(const Settings &settings)
      : problem(Problem::create(settings)), A(problem->space(), problem->physics()),
        b(problem->space().dimension() == 2 ? ramp_load<2>(A, problem->space())
                                            : ramp_load<3>(A, problem->space()))
  {
  }

  template <typename Number>
  Vector<Number> solve(const Operator<Number> &matrix, const Multigrid<Number> &M,
                       const Vector<Number> &load, const double by) const
  {
    Vector<Number> x(problem->space());
    dealii::SolverControl control(100, by * load.l2_norm());
    SolverCG<Number>(control).solve(matrix, x, load, M);
    check_iterations(*problem, control.last_step());
    return x;
  }

  std::unique_ptr<Problem> problem;
  Operator<double> A;
  Vector<double> b;
};

/// -u'' = x - 1/2 with no flux has u = x²/4 - x³/6 + c, and so the energy 1/120.
void check_singular(const Solver &solver)
{
  const Multigrid<double> M(solver.A);
  check("coarse solver " + solver.problem->settings().text("coarse method"),
        solver.problem->settings().is("coarse method", M.summary().back().method));
  const Vector<double> x = solver.solve(solver.A, M, solver.b, 1e-10);
  check_at_most("the energy is 1/120", std::abs(120 * (x * solver.b) - 1), 1e-9);
}

void check_mean_value(const Solver &solver)
{
  const Device &device = solver.problem->space().device();
  const std::size_t before = device.allocated_bytes();
  const Multigrid<double> M(solver.A);
  check_at_most("less than 200 bytes a DoF", double(device.allocated_bytes() - before),
                200. * solver.problem->n_dofs());
  const Vector<double> x = solver.solve(solver.A, M, solver.b, reduction);
  check_true_residual(*solver.problem, to_host(x), to_host(solver.b));
}

template <typename Number>
void check_scaled_loads(const Solver &solver, const std::vector<double> &factors, const double by)
{
  const Operator<Number> A(solver.problem->space(), solver.problem->physics());
  const Multigrid<Number> M(A);
  Vector<Number> b;
  b = solver.b;
  const Vector<Number> expected = solver.solve(A, M, b, by);
  for (const double factor : factors) {
    out() << "  A load of " << factor << std::endl;
    Vector<Number> load = b;
    load *= Number(factor);
    check_at_most("its norm", std::abs(load.l2_norm() / factor / b.l2_norm() - 1),
                  tolerance<Number>);
    Vector<Number> x = solver.solve(A, M, load, by);
    x /= Number(factor);
    check_at_most("the scaled solution", relative_error(to_host(x), to_host(expected)), 10 * by);
  }
}

void check_loads(const Solver &solver)
{
  check_scaled_loads<double>(solver, {1e-170, 1e160, 1e-295, 1e300}, reduction);
  check_scaled_loads<float>(solver, {1e-33, 1e36}, 1e-5);
}

/// The coarsest level averages these cells away.
void check_soft_cells(const Solver &solver)
{
  const Space &space = solver.problem->space();
  for (const double soft : {1e-40, 1e-200}) {
    const dealii::ScalarFunctionFromFunctionObject<2> coefficient([&](const dealii::Point<2> &x) {
      return std::min(x[0], x[1]) > 0.5 && std::max(x[0], x[1]) < 0.5 + 1. / 64 ? soft : 1;
    });
    const Operator<double> A(space, Laplace(coefficient));
    const Multigrid<double> M(A);
    check("levels in double", !M.summary().front().in_float);
    const Vector<double> x = solver.solve(A, M, solver.b, reduction);
    Vector<double> residual(space);
    A.vmult(residual, x);
    check_at_most("true residual", (residual -= solver.b).l2_norm(),
                  1.01 * reduction * solver.b.l2_norm());
  }
}

void run_case(const Settings &settings)
{
  const std::map<std::string, void (*)(const Solver &)> checks = {{"singular", check_singular},
                                                                  {"mean value", check_mean_value},
                                                                  {"loads", check_loads},
                                                                  {"soft cells", check_soft_cells}};
  const Solver solver(settings);
  solver.problem->describe();
  checks.at(settings.text("checks"))(solver);
}

const Driver driver("hard_inputs", run_case);
} // namespace lobatto::testing::hard_inputs
