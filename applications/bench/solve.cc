// Solves from zero, checked by their true residual.

#include "benchmarks.h"
#include "hard.h"

#include <lobatto/multigrid.h>
#include <lobatto/solver_cg.h>
#include <lobatto/solver_fgmres.h>

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/lac/solver_cg.h>
#include <deal.II/lac/trilinos_precondition.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>
#include <deal.II/lac/vector_memory.h>

#include <iostream>
#include <map>
#include <optional>

namespace bench
{
namespace
{
constexpr unsigned int max_iterations = 20000;

/// The solver's own residual is updated, and drifts from the true one by rounding.
constexpr double allowed_drift = 2;

template <typename Matrix, typename Vector>
double relative_residual(const Matrix &matrix, const Vector &x, const Vector &b)
{
  Vector residual = b;
  matrix.vmult(residual, x);
  residual -= b;
  return b.all_zero() ? residual.l2_norm() : residual.l2_norm() / b.l2_norm();
}

/// What round-off in A x alone leaves, relative to b, if the products in a row do not cancel.
template <typename Number>
double residual_of_round_off(const lobatto::Operator<Number> &matrix,
                             const lobatto::Vector<Number> &x, const lobatto::Vector<Number> &b)
{
  lobatto::Vector<Number> terms = matrix.compute_diagonal();
  terms.scale(x);
  return 20 * std::numeric_limits<Number>::epsilon() * terms.l2_norm() / b.l2_norm();
}

std::vector<lobatto::MultigridData> multigrid_settings(const Options &options)
{
  using Data = lobatto::MultigridData;
  const std::map<std::string, Data::Smoothing> smoothings = {
      {"automatic", Data::Smoothing::automatic},
      {"diagonal", Data::Smoothing::diagonal},
      {"lines", Data::Smoothing::lines},
      {"cells", Data::Smoothing::cells},
      {"lines-and-cells", Data::Smoothing::lines_and_cells}};
  const std::map<std::string, Data::Coarsening> coarsenings = {
      {"automatic", Data::Coarsening::automatic},
      {"geometric", Data::Coarsening::geometric},
      {"algebraic", Data::Coarsening::algebraic},
      {"through-thickness", Data::Coarsening::through_thickness}};
  std::vector<Data> settings;
  for (const std::string &coarsening : options.coarsenings)
    for (const std::string &smoothing : options.smoothings)
      for (const unsigned int degree : options.smoother_degrees.empty()
                                           ? std::vector{Data().smoother.degree}
                                           : options.smoother_degrees) {
        Data &data = settings.emplace_back();
        data.coarsening = coarsenings.at(coarsening);
        data.smoothing = smoothings.at(smoothing);
        data.smoother.degree = degree;
      }
  return settings;
}

Problem::Material material_of_flow(const Run &run)
{
  return run.kernel == "sinkers" ? Problem::Material::sinkers : Problem::Material::uniform;
}

lobatto::Physics physics_of(const Run &run, const Problem &problem, const HardProblem *hard)
{
  if (hard == nullptr)
    return run.kernel == "dg-solve" ? problem.interior_penalty() : lobatto::Laplace();
  if (const double nu = hard->poisson_ratio; nu > 0)
    return lobatto::Elasticity(2 * nu / (1 - 2 * nu), 1.);
  return lobatto::Laplace(problem.coefficient(hard->material));
}

/// Poisson's equation with a random right-hand side, a `hard` problem with a smooth source, or a
/// flow.
template <typename Number, bool is_flow = false>
void time_solve_in(const Run &run, const Problem &problem, const HardProblem *hard = nullptr)
{
  const Stopwatch &stopwatch = run.stopwatch;
  const double tolerance = run.kernel == "sinkers" ? 1e-6
                           : is_flow               ? 1e-8
                           : run.is_double()       ? 1e-9
                                                   : 1e-4;
  const double n_dofs = problem.n_dofs, bytes_before = run.device.allocated_bytes();

  std::optional<lobatto::Space> space;
  lobatto::Operator<Number> matrix;
  const lobatto::Physics physics = is_flow
                                       ? lobatto::Stokes(problem.coefficient(material_of_flow(run)))
                                       : physics_of(run, problem, hard);
  const double operator_seconds = stopwatch.once([&] {
    space = problem.make_space(run.device, dealii::QGauss<1>(problem.choice.degree + 1));
    matrix.initialize(*space, physics);
  });
  lobatto::Vector<Number> x(*space), b(*space);
  if (is_flow)
    b = matrix.compute_right_hand_side({problem.force(material_of_flow(run))});
  else if (hard != nullptr)
    b = matrix.compute_right_hand_side({problem.source()});
  else
    b.copy_from(problem.vector(Problem::Field::right_hand_side));

  for (const lobatto::MultigridData &settings : multigrid_settings(run.options)) {
    std::optional<lobatto::Multigrid<Number>> multigrid;
    const double multigrid_seconds = stopwatch.once([&] { multigrid.emplace(matrix, settings); });
    dealii::SolverControl control(max_iterations, tolerance * b.l2_norm(), false, false);
    std::conditional_t<is_flow, lobatto::SolverFGMRES<Number>, lobatto::SolverCG<Number>> solver(
        control);
    const auto solve = [&] {
      x = 0;
      solver.solve(matrix, x, b, *multigrid);
    };

    // The solver's own vectors count too, so memory is read from within a solve.
    struct
    {
      const lobatto::Multigrid<Number> &multigrid;
      const lobatto::Device &device;
      mutable double bytes = 0;

      void vmult(lobatto::Vector<Number> &dst, const lobatto::Vector<Number> &src) const
      {
        multigrid.vmult(dst, src);
        bytes = std::max<double>(bytes, device.allocated_bytes());
      }
    } watched{*multigrid, run.device};
    x = 0;
    const double first_seconds = stopwatch.once([&] { solver.solve(matrix, x, b, watched); });

    const double seconds = stopwatch.median(solve);
    const std::vector<lobatto::LevelSummary> levels = multigrid->summary();
    Row row = run.row(problem);
    if (hard != nullptr)
      row.text("problem", hard->name);
    run.report.add(
        row.count("smoother", std::max(settings.smoother.degree, levels[0].smoother_degree))
            .text("smoothing", levels[0].smoothing.empty() ? "none" : levels[0].smoothing)
            .text("coarse", levels[levels.size() - (is_flow ? 2 : 1)].method)
            .count("iterations", control.last_step())
            .number("ms", 1e3 * seconds)
            .number("MDoF/s", 1e-6 * n_dofs / seconds)
            .number("device_B/DoF", sum_over_ranks(watched.bytes - bytes_before) / n_dofs)
            .number("host_B/DoF", peak_host_bytes() / n_dofs)
            .number("dealii_s", problem.mesh_seconds + problem.dof_seconds)
            .number("operator_s", operator_seconds)
            .number("multigrid_s", multigrid_seconds)
            .number("first_s", first_seconds)
            .check(relative_residual(matrix, x, b),
                   allowed_drift * tolerance +
                       (hard != nullptr ? residual_of_round_off(matrix, x, b) : 0)));
    if (run.options.print_summary)
      multigrid->print_summary(std::cerr, true);
  }
  // The solver's vectors would otherwise count against the next problem's memory.
  dealii::GrowingVectorMemory<lobatto::Vector<Number>>::release_unused_memory();
}
} // namespace

void time_solve(const Run &run, const Problem &problem)
{
  if (run.is_double())
    time_solve_in<double>(run, problem);
  else
    time_solve_in<float>(run, problem);
}

void time_flow_solve(const Run &run, Problem &scalar_problem)
{
  time_solve_in<double, true>(run, scalar_problem.with_pressure());
}

void time_hard_solve(const Run &run, Problem &scalar_problem, const HardProblem &hard)
{
  time_solve_in<double>(
      run, hard.poisson_ratio > 0 ? scalar_problem.vector_valued() : scalar_problem, &hard);
}

void time_trilinos_amg(const Run &run, const Problem &problem)
{
  constexpr double tolerance = 1e-9;
  const unsigned int degree = problem.choice.degree;
  dealii::TrilinosWrappers::SparseMatrix matrix;
  const double assembly_seconds = run.stopwatch.once([&] {
    lobatto::Operator<double>(problem.make_space(run.device, dealii::QGauss<1>(degree + 1)),
                              lobatto::Laplace())
        .assemble(matrix);
  });

  dealii::TrilinosWrappers::PreconditionAMG amg;
  dealii::TrilinosWrappers::PreconditionAMG::AdditionalData settings;
  settings.higher_order_elements = degree > 1;
  const double amg_seconds = run.stopwatch.once([&] { amg.initialize(matrix, settings); });

  const HostVector b = problem.vector(Problem::Field::right_hand_side);
  HostVector x = b;
  dealii::SolverControl control(max_iterations, tolerance * b.l2_norm(), false, false);
  const double seconds = run.stopwatch.median([&] {
    x = 0;
    dealii::SolverCG<HostVector>(control).solve(matrix, x, b, amg);
  });
  run.report.add(run.row(problem)
                     .count("iterations", control.last_step())
                     .number("ms", 1e3 * seconds)
                     .number("MDoF/s", 1e-6 * double(problem.n_dofs) / seconds)
                     .number("dealii_s", problem.mesh_seconds + problem.dof_seconds)
                     .number("assembly_s", assembly_seconds)
                     .number("amg_s", amg_seconds)
                     .check(relative_residual(matrix, x, b), allowed_drift * tolerance));
}
} // namespace bench
