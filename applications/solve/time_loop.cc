#include "time_loop.h"

#include "checkpoint.h"
#include "errors.h"
#include "heat_steps.h"
#include "output.h"

#include <deal.II/fe/fe_values.h>

namespace solve
{
namespace
{
/// Times that are closer than this part of a step count as equal.
constexpr double same_time = 1e-6;

bool has_checkpoint(const Settings &settings)
{
  std::error_code absent;
  const bool exists = std::filesystem::exists(settings.output.checkpoint, absent);
  return dealii::Utilities::MPI::logical_or(exists, MPI_COMM_WORLD);
}

template <int dim>
class TimeLoop
{
public:
  TimeLoop(const Settings &settings, Equation<dim> &equation,
           const typename Equation<dim>::Domain &domain, const lobatto::Space &space,
           const Solution<dim> &solution, HostVector &values, std::ostream &out)
      : settings(settings), time(settings.time), solution(solution), values(values), out(out),
        steps(equation, domain, space, settings.solver)
  {
    if (time.restarts && has_checkpoint(settings)) {
      restart();
      return;
    }
    if (time.restarts)
      out << "there is no checkpoint, so the run starts at t = 0" << std::endl;
    agree_on_errors([&] { interpolate(equation.initial_value()); });
    steps.u.copy_from(values);
    space.distribute(steps.u);
    write_frame();
  }

  Progress run()
  {
    const double start = MPI_Wtime();
    while (!has_ended()) {
      const Convergence solve = step();
      if (has_ended() || progress.n_steps % time.steps_per_output == 0) {
        out << "step " << progress.n_steps << ": t = " << progress.time << " of " << time.end
            << ", " << solve.iterations << " iterations, " << std::lround(MPI_Wtime() - start)
            << " s so far" << std::endl;
        write_frame();
      }
      // After the frame, so that a restart has all frames up to its time.
      if (has_ended() || progress.n_steps % time.steps_per_checkpoint == 0)
        save();
    }
    download(steps.u, values);
    return progress;
  }

private:
  bool has_ended() const
  {
    return progress.n_steps > 0 && progress.time >= time.end - same_time * time.step;
  }

  /// To the next multiple of the step, or to the end.
  Convergence step()
  {
    const double multiple = (std::floor(progress.time / time.step + same_time) + 1) * time.step;
    const double next = multiple > time.end + same_time * time.step ? time.end : multiple;
    // A size that differs by round-off would cost an update of the operators.
    const bool is_whole = std::abs(next - progress.time - time.step) < same_time * time.step;
    const double size = is_whole ? time.step : next - progress.time;

    Convergence &all = progress.convergence;
    const Convergence solve = steps.step(next, size, progress.last_step, all.is_reached);
    all = {all.iterations + solve.iterations, std::max(all.residual, solve.residual),
           all.is_reached && solve.is_reached};
    ++progress.n_steps;
    progress.time = next;
    progress.last_step = size;
    return solve;
  }

  /// deal.II's own call would communicate, while a formula may throw on one rank.
  void interpolate(const Formula<dim> &formula)
  {
    const dealii::FiniteElement<dim> &element = solution.dof_handler.get_fe();
    dealii::FEValues<dim> nodes(solution.mapping, element,
                                dealii::Quadrature<dim>(element.get_unit_support_points()),
                                dealii::update_quadrature_points);
    std::vector<dealii::types::global_dof_index> dofs(element.n_dofs_per_cell());
    for (const auto &cell : solution.dof_handler.active_cell_iterators())
      if (cell->is_locally_owned()) {
        nodes.reinit(cell);
        cell->get_dof_indices(dofs);
        for (unsigned int i = 0; i < dofs.size(); ++i)
          if (values.in_local_range(dofs[i]))
            values[dofs[i]] = formula.value(nodes.quadrature_point(i), 0);
      }
  }

  static void download(const lobatto::Vector<double> &from, HostVector &to)
  {
    from.copy_to(to);
    to.update_ghost_values();
  }

  void write_frame()
  {
    if (!is_series(settings.output))
      return;
    download(steps.u, values);
    write_solution(solution, settings, frame_path(settings.output.solution, progress.n_steps));
    progress.frames.emplace_back(progress.n_steps, progress.time);
    write_series(settings.output.solution, progress);
  }

  void save() const
  {
    if (settings.output.checkpoint.empty())
      return;
    History history = {{values, values}};
    download(steps.u, history[0]);
    download(steps.previous, history[1]);
    write_checkpoint(settings, solution.dof_handler, progress, history);
  }

  void restart()
  {
    History history = {{values, values}};
    progress = read_checkpoint(settings, solution.dof_handler, history);
    if (progress.time > time.end + same_time * time.step)
      fail("The checkpoint is at t = ", progress.time, ", which is beyond Time/End.");
    steps.u.copy_from(history[0]);
    steps.previous.copy_from(history[1]);
    out << "restarting after step " << progress.n_steps << ", at t = " << progress.time
        << std::endl;
  }

  const Settings &settings;
  const TimeSettings &time;
  const Solution<dim> &solution;
  HostVector &values;
  std::ostream &out;
  HeatSteps<dim> steps;
  Progress progress;
};
} // namespace

void require_no_stray_checkpoint(const Settings &settings)
{
  if (!settings.time.restarts && has_checkpoint(settings))
    fail("The checkpoint ", settings.output.checkpoint.string(),
         " exists. Go on from it with --restart, or delete it.");
}

template <int dim>
Progress run_in_time(const Settings &settings, Equation<dim> &equation,
                     const typename Equation<dim>::Domain &domain, const lobatto::Space &space,
                     const Solution<dim> &solution, HostVector &values, std::ostream &out)
{
  return TimeLoop<dim>(settings, equation, domain, space, solution, values, out).run();
}

template Progress run_in_time(const Settings &, Equation<2> &, const Equation<2>::Domain &,
                              const lobatto::Space &, const Solution<2> &, HostVector &,
                              std::ostream &);
template Progress run_in_time(const Settings &, Equation<3> &, const Equation<3>::Domain &,
                              const lobatto::Space &, const Solution<3> &, HostVector &,
                              std::ostream &);
} // namespace solve
