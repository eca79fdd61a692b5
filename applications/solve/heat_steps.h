#pragma once

#include "convergence.h"
#include "equation.h"

#include <optional>

namespace solve
{
/// The backward difference formula of order 2 for the heat equation, on the device. Calls are
/// collective.
template <int dim>
class HeatSteps
{
public:
  using Domain = typename Equation<dim>::Domain;

  HeatSteps(Equation<dim> &equation, const Domain &domain, const lobatto::Space &space,
            const SolverSettings &settings);

  /// To `time`, which is `size` ahead. `last_size` is 0 for the first step.
  Convergence step(double time, double size, double last_size, bool may_warn);

  /// Whole fields: the solution, and that of the step before.
  lobatto::Vector<double> u, previous;

private:
  void update_operators();

  Equation<dim> &equation;
  const Domain &domain;
  const lobatto::Space &space;
  const SolverSettings &settings;
  const std::function<void()> update_boundary;

  /// Of the capacity, in both operators.
  double factor = 0;
  lobatto::Operator<double> A, mass;
  std::optional<lobatto::Multigrid<double>> M;
  const lobatto::Vector<double> ones;
  lobatto::Vector<double> load, b, work;
};
} // namespace solve
