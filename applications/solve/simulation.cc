// The cycles of a run. deal.II makes the mesh, the DoFs and the constraints, as in any program.
// Lobatto takes over in `Simulation::solve`, where the assembly of a matrix would be.

#include "simulation.h"

#include "convergence.h"
#include "errors.h"
#include "geometry.h"
#include "output.h"
#include "supports.h"
#include "time_loop.h"

#include <lobatto/lobatto.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_dgp.h>
#include <deal.II/fe/fe_dgq.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_system.h>

#include <deal.II/grid/grid_tools.h>

namespace solve
{
namespace
{
using namespace dealii;

lobatto::Device choose_device(const std::string &name)
{
  std::optional<lobatto::Device> device =
      name == "cpu" ? lobatto::Device::cpu() : lobatto::Device::automatic(MPI_COMM_WORLD);
  agree_on_errors([&] {
    if (name == "cuda" && !device->is_gpu())
      device = lobatto::Device::cuda();
  });
  return *device;
}

template <int dim>
std::unique_ptr<FiniteElement<dim>> make_element(const Settings &settings)
{
  if (settings.is_discontinuous)
    return std::make_unique<FE_DGQ<dim>>(settings.degree);
  const FE_Q<dim> scalar(settings.degree);
  if (!settings.equation.has_vector())
    return scalar.clone();
  if (!settings.equation.has_pressure())
    return std::make_unique<FESystem<dim>>(scalar, dim);
  if (settings.has_discontinuous_pressure)
    return std::make_unique<FESystem<dim>>(scalar, dim, FE_DGP<dim>(settings.degree - 1), 1);
  return std::make_unique<FESystem<dim>>(scalar, dim, FE_Q<dim>(settings.degree - 1), 1);
}

template <int dim>
class Simulation
{
public:
  Simulation(const Settings &settings, std::ostream &out)
      : settings(settings), out(out), equation(settings), device(choose_device(settings.device)),
        size_limit(settings, device.is_gpu()), mesh(MPI_COMM_WORLD), dof_handler(mesh)
  {
    if (settings.equation.exact_solution)
      exact_solution.emplace(*settings.equation.exact_solution, equation.n_components(), Range::any,
                             settings.equation.has_pressure());
  }

  void run()
  {
    RunResult result{device.name(), Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD), {}};
    out << "device: " << result.device << "\nranks: " << result.n_ranks << '\n';
    announce("making the mesh");
    details = make_mesh(mesh, settings, size_limit);
    element = make_element<dim>(settings);

    const std::filesystem::path &summary = settings.output.summary;
    try {
      run_cycles(result);
    } catch (const std::exception &) {
      // Only this rank may have failed, so nothing here communicates.
      if (!result.cycles.empty())
        report(result, summary.empty() ? summary : partial_path(summary));
      throw;
    }
    agree_on_errors([&] { report(result, summary); });
  }

private:
  using Domain = typename Equation<dim>::Domain;

  void run_cycles(RunResult &result)
  {
    const OutputSettings &output = settings.output;
    const unsigned int n_cycles = settings.refinement.cycles;
    for (unsigned int cycle = 1; cycle <= n_cycles; ++cycle) {
      if (n_cycles > 1)
        out << "\ncycle " << cycle << " of " << n_cycles << '\n';
      if (cycle > 1)
        refine();
      result.cycles.push_back(run_cycle());
      if (!output.solution.empty() && !is_series(output) &&
          (output.every_cycle || cycle == n_cycles))
        save_solution(solution_path(output, cycle));
    }
  }

  void save_solution(const std::filesystem::path &path) const
  {
    announce("writing " + path.string());
    write_solution(solution(), settings, path);
  }

  void report(const RunResult &result, const std::filesystem::path &summary) const
  {
    if (!summary.empty())
      announce("writing " + summary.string());
    if (exact_solution)
      print_error_table(out, result, dim);
    if (!summary.empty())
      write_summary(result, settings, summary);
  }

  CycleResult run_cycle()
  {
    announce("numbering the DoFs");
    dof_handler.distribute_dofs(*element);
    mapping = make_mapping<dim>(mesh, details.curved_nodes, settings.mapping_degree);
    CycleResult result;
    result.n_cells = mesh.n_global_active_cells();
    result.n_dofs = dof_handler.n_dofs();
    out << "cells: " << result.n_cells << "\nDoFs: " << result.n_dofs << '\n';

    const Domain domain{*mapping, dof_handler, details.materials, details.boundaries};
    const bool is_singular = !settings.is_transient() && leaves_constant_free(equation, domain);
    if (is_singular && has_wind())
      fail("Convection needs a Dirichlet or Robin condition on some boundary.");
    solve(domain, is_singular, result);
    if (is_singular) {
      const Integrals integrals = integrate(solution());
      values.add(-integrals.of_components[0] / integrals.volume);
    }
    result.integral = integrate(solution()).of_components;
    print_solve(out, result);

    if (exact_solution) {
      announce("measuring the error");
      exact_solution->set_time(result.progress ? result.progress->time : 0);
      // The step of the difference quotient for the exact gradient.
      exact_solution->set_h(1e-4 * GridTools::minimal_cell_diameter(mesh, *mapping));
      result.errors = measure_errors(solution(), *exact_solution);
    }
    return result;
  }

  void solve(const Domain &domain, const bool is_singular, CycleResult &result)
  {
    announce("setting up the operator");
    const double start = MPI_Wtime();
    equation.make_constraints(domain, constraints);
    values.reinit(dof_handler.locally_owned_dofs(),
                  DoFTools::extract_locally_relevant_dofs(dof_handler), MPI_COMM_WORLD);

    const lobatto::SetupTimer timer;
    const lobatto::Space space(device, *mapping, dof_handler, constraints);
    if (settings.is_transient()) {
      result.setup_seconds = MPI_Wtime() - start;
      result.setup_phases = timer.phases();
      announce("stepping in time");
      result.progress = run_in_time(settings, equation, domain, space, solution(), values, out);
      result.convergence = result.progress->convergence;
      result.solve_seconds = MPI_Wtime() - start - result.setup_seconds;
      return;
    }
    const lobatto::Operator<double> A(space, equation.physics(domain, space));
    lobatto::Vector<double> b = A.compute_right_hand_side(equation.load(domain, space));
    const lobatto::Vector<double> ones = ones_on_free_dofs(space);
    if (is_singular)
      balance(b, ones);

    announce("setting up multigrid");
    const lobatto::Multigrid<double> M(A, multigrid_options(settings.solver));
    lobatto::Vector<double> x(space);
    result.setup_seconds = MPI_Wtime() - start;
    result.setup_phases = timer.phases();

    announce("solving");
    result.convergence = solve_to_tolerance(
        {A, M, b, ones, is_singular, has_wind() || settings.equation.has_pressure()}, x,
        settings.solver);
    device.synchronize();
    result.solve_seconds = MPI_Wtime() - start - result.setup_seconds;

    space.distribute(x);
    x.copy_to(values);
    values.update_ghost_values();
  }

  /// Where constants are in the operator's kernel, the load's sum must be zero. This removes what
  /// the quadrature has left of it.
  void balance(lobatto::Vector<double> &b, const lobatto::Vector<double> &ones)
  {
    const double sum = ones * b;
    if (std::abs(sum) > 0.01 * b.l1_norm())
      fail("There is no solution: with no Dirichlet or Robin condition, the integrals of the "
           "source and the boundary fluxes must add up to 0, not ",
           sum, ".");
    if (std::abs(sum) > settings.solver.tolerance * b.l1_norm())
      out << "imbalance removed from the load: " << sum << '\n';
    b.add(-sum / ones.norm_sqr(), ones);
  }

  void refine()
  {
    announce("refining the mesh");
    if (settings.refinement.adaptive) {
      const double growth = 1 + settings.refinement.refine_fraction * ((1 << dim) - 1);
      try {
        size_limit.require_room_for(growth * mesh.n_global_active_cells(), "This cycle");
      } catch (const std::exception &) {
        if (!settings.output.solution.empty() && !settings.output.every_cycle)
          save_solution(partial_path(settings.output.solution));
        throw;
      }
      flag_cells(mesh, solution(), settings.refinement);
      mesh.execute_coarsening_and_refinement();
    } else
      mesh.refine_global();
  }

  bool has_wind() const
  {
    return settings.equation.type == EquationSettings::Type::convection_diffusion;
  }

  Solution<dim> solution() const { return {*mapping, dof_handler, values}; }

  void announce(const std::string &stage) const { out << "  " << stage << " ..." << std::endl; }

  const Settings &settings;
  std::ostream &out;
  Equation<dim> equation;
  std::optional<Formula<dim>> exact_solution;
  const lobatto::Device device;
  const SizeLimit size_limit;

  Mesh<dim> mesh;
  MeshDetails details;
  std::unique_ptr<MappingQ<dim>> mapping;
  std::unique_ptr<FiniteElement<dim>> element;
  DoFHandler<dim> dof_handler;
  AffineConstraints<double> constraints;
  HostVector values;
};
} // namespace

void simulate(const Settings &settings, std::ostream &out)
{
  require_writable_output(settings);
  require_no_stray_checkpoint(settings);
  if (settings.dimension == 2)
    Simulation<2>(settings, out).run();
  else
    Simulation<3>(settings, out).run();
}
} // namespace solve
