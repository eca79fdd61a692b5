// Matrix-free products. The timed result y = A x is checked by its energy against a probe v:
// v · y must equal a(x, v) as deal.II integrates it.

#include "benchmarks.h"
#include "problem.h"

#include "8-finite-strain/neo_hooke.h"

#include <lobatto/gradient.h>
#include <lobatto/inverse_mass.h>
#include <lobatto/operator.h>

#include <deal.II/base/quadrature_lib.h>

#include <limits>
#include <optional>

namespace bench
{
namespace
{
constexpr double lambda = 2, mu = 3, reaction = 10;

/// The neo-Hookean body is linearised where it has grown by this factor along each axis.
constexpr double stretch = 1.25;

bool is_elastic(const std::string &kernel)
{
  return kernel == "elasticity" || kernel == "neo-hooke";
}

bool is_mass(const std::string &kernel)
{
  return kernel == "mass" || kernel == "bp1";
}

dealii::Quadrature<1> quadrature_of(const std::string &kernel, const unsigned int degree)
{
  if (kernel == "bp5")
    return dealii::QGaussLobatto<1>(degree + 1);
  return dealii::QGauss<1>(kernel == "bp1" || kernel == "bp3" ? degree + 2 : degree + 1);
}

lobatto::Physics physics_of(const std::string &kernel, const Problem &problem,
                            const lobatto::Space &space)
{
  if (kernel == "neo-hooke") {
    if (sum_over_ranks(double(space.cell_counts().curved)) > 0 && space.degree() < 3)
      throw std::runtime_error("On a curved mesh, neo-hooke needs a degree of 3 or more.");
    lobatto::Vector<double> displacement(space);
    displacement.copy_from(problem.positions());
    displacement *= stretch - 1;
    return lobatto::Physics::custom<NeoHooke>({lambda, mu}).jacobian_at(space, displacement);
  }
  if (kernel == "dg-laplace") {
    Problem::require_straight_cells(space, kernel);
    return problem.interior_penalty();
  }
  if (kernel == "stokes")
    return lobatto::Stokes(mu);
  if (is_mass(kernel))
    return lobatto::Mass();
  if (kernel == "helmholtz")
    return lobatto::Helmholtz(1., reaction);
  if (kernel == "elasticity")
    return lobatto::Elasticity(lambda, mu);
  if (kernel == "variable-laplace")
    return lobatto::Laplace(problem.varying_coefficient());
  if (kernel == "cellwise-laplace")
    return lobatto::Laplace(problem.coefficient(Problem::Material::bump_by_cell));
  return lobatto::Laplace();
}

Form form_of(const std::string &kernel, const double dim)
{
  return [kernel, dim](const Sample &u, const Sample &v, const QuadraturePoint &point) {
    const double values = point.weight * (u.value * v.value);
    const double gradients = point.weight * scalar_product(u.gradient, v.gradient);
    if (is_mass(kernel))
      return values;
    if (kernel == "helmholtz")
      return gradients + reaction * values;
    if (kernel == "elasticity")
      return point.weight * (lambda * trace(u.gradient) * trace(v.gradient) +
                             2 * mu * (symmetrize(u.gradient) * symmetrize(v.gradient)));
    if (kernel == "stokes")
      return point.weight * (2 * mu * (symmetrize(u.gradient) * symmetrize(v.gradient)) -
                             u.pressure * trace(v.gradient) - v.pressure * trace(u.gradient));
    if (kernel == "neo-hooke")
      return mu * gradients + point.weight / (stretch * stretch) *
                                  (lambda * trace(u.gradient) * trace(v.gradient) +
                                   (mu - lambda * dim * std::log(stretch)) *
                                       scalar_product(transpose(u.gradient), v.gradient));
    if (kernel == "variable-laplace")
      return point.varying_coefficient * gradients;
    if (kernel == "cellwise-laplace")
      return point.cell_coefficient * gradients;
    // The weighted gradient is checked through its transpose, which weights again.
    return kernel == "gradient" ? point.weight * gradients : gradients;
  };
}

/// The fewest numbers that one product moves: its input, its output, and what each class of cell
/// needs of geometry and coefficient. Indices are left out.
double numbers_moved(const std::string &kernel, const lobatto::Space &space, const double n_points)
{
  const double dim = space.dimension(), n_dofs = space.n_dofs();
  double metric = dim * (dim + 1) / 2 + (kernel == "helmholtz" ? 1 : 0);
  if (is_mass(kernel))
    metric = 1;
  if (is_elastic(kernel) || kernel == "stokes" || kernel == "gradient")
    metric = dim * dim;
  const auto cells = space.cell_counts();
  const double n_cells = cells.cartesian + cells.affine + cells.multilinear + cells.curved;
  const double point_data = kernel == "neo-hooke"          ? dim * dim
                            : kernel == "gradient"         ? dim
                            : kernel == "variable-laplace" ? 1
                                                           : 0;
  return (kernel == "gradient" ? 1 : 2) * n_dofs +
         sum_over_ranks(double(cells.cartesian) * dim + double(cells.affine) * metric +
                        double(cells.multilinear) * dim * std::pow(2, dim) +
                        n_points * (double(cells.curved) * metric + n_cells * point_data));
}

struct Times
{
  double set_up, first, median;
};

template <typename Number>
Times time_operator(const Run &run, const lobatto::Space &space, const lobatto::Physics &physics,
                    lobatto::Vector<Number> &y, const lobatto::Vector<Number> &x, double &bytes)
{
  lobatto::Operator<Number> matrix;
  const auto product = [&] { matrix.vmult(y, x); };
  const Times times = {run.stopwatch.once([&] { matrix.initialize(space, physics); }),
                       run.stopwatch.once(product), run.stopwatch.median(product)};
  bytes += double(run.device.allocated_bytes());
  return times;
}

template <typename Number>
Times time_gradient(const Run &run, const lobatto::Space &space, lobatto::Vector<Number> &y,
                    const lobatto::Vector<Number> &x, double &bytes)
{
  std::optional<lobatto::Gradient<Number>> gradient;
  lobatto::PointValues<Number> at_points;
  const auto product = [&] { gradient->vmult(at_points, x); };
  const Times times = {run.stopwatch.once([&] { gradient.emplace(space); }),
                       run.stopwatch.once(product), run.stopwatch.median(product)};
  bytes += double(run.device.allocated_bytes());
  gradient->Tvmult(y, at_points);
  return times;
}

/// A probe v, and what its product with the result must be.
struct Energy
{
  lobatto::Vector<double> probe;
  double value;
};

Energy energy_by_fe_values(const std::string &kernel, Problem &problem, const lobatto::Space &space)
{
  Energy energy{lobatto::Vector<double>(space),
                problem.energy(form_of(kernel, problem.choice.dimension),
                               quadrature_of(kernel, problem.choice.degree), kernel != "gradient")};
  energy.probe.copy_from(problem.vector(Problem::Field::probe));
  return energy;
}

/// A linear v has no jumps and is harmonic, so a(x, v) is the load of its boundary values at x.
Energy energy_by_boundary(const Problem &problem, const lobatto::Space &space)
{
  const lobatto::Coefficient linear = problem.ramp({1}, {2});
  lobatto::Load load;
  for (const unsigned int id : problem.boundary_ids())
    load.boundary_fluxes.emplace(id, linear);
  const lobatto::Operator<double> A(space, problem.interior_penalty());
  lobatto::Vector<double> x(space), v = A.compute_load({linear});
  x.copy_from(problem.vector(Problem::Field::input));
  lobatto::InverseMass<double>(space).vmult(v, v);
  return {v, A.compute_load(load) * x};
}

/// Relative to the size of the sum's terms. NaN if any entry of `result` is not finite.
template <typename Number>
double energy_error(const lobatto::Vector<Number> &result, Energy energy)
{
  lobatto::Vector<double> y;
  y = result;
  const double difference = std::abs(energy.probe * y - energy.value);
  energy.probe.scale(y);
  return difference == 0 ? 0 : difference / energy.probe.l2_norm();
}

template <typename Number>
void time_product_in(const Run &run, Problem &problem)
{
  const bool is_gradient = run.kernel == "gradient";
  const auto quadrature = quadrature_of(run.kernel, problem.choice.degree);
  const double points_per_cell = std::pow(quadrature.size(), problem.choice.dimension);
  double device_bytes = -double(run.device.allocated_bytes());

  std::optional<lobatto::Space> space;
  const double space_seconds =
      run.stopwatch.once([&] { space = problem.make_space(run.device, quadrature); });
  lobatto::Vector<Number> x(*space), y(*space);
  x.copy_from(problem.vector(Problem::Field::input));
  y = std::numeric_limits<Number>::quiet_NaN();
  const Times times =
      is_gradient
          ? time_gradient(run, *space, y, x, device_bytes)
          : time_operator(run, *space, physics_of(run.kernel, problem, *space), y, x, device_bytes);

  const double n_dofs = problem.n_dofs, n_points = double(problem.n_cells) * points_per_cell;
  const double bytes_moved = sizeof(Number) * numbers_moved(run.kernel, *space, points_per_cell);
  const double bandwidth = run.stopwatch.copy_bandwidth(x);
  const double error = energy_error(y, run.kernel == "dg-laplace"
                                           ? energy_by_boundary(problem, *space)
                                           : energy_by_fe_values(run.kernel, problem, *space));
  run.report.add(run.row(problem)
                     .number("ms", 1e3 * times.median)
                     .number(is_gradient ? "Gpoint/s" : "GDoF/s",
                             1e-9 * (is_gradient ? n_points : n_dofs) / times.median)
                     .number("moved_MB", 1e-6 * bytes_moved)
                     .number("copy_GB/s", 1e-9 * bandwidth)
                     .number("copy_share", bytes_moved / times.median / bandwidth)
                     .number("device_B/DoF", sum_over_ranks(device_bytes) / n_dofs)
                     .number("dealii_s", problem.mesh_seconds + problem.dof_seconds)
                     .number("space_s", space_seconds)
                     .number("operator_s", times.set_up)
                     .number("first_s", times.first)
                     .check(error, run.is_double() ? 1e-10 : 1e-3));
}
} // namespace

void time_product(const Run &run, Problem &scalar_problem)
{
  Problem &problem = run.kernel == "stokes"   ? scalar_problem.with_pressure()
                     : is_elastic(run.kernel) ? scalar_problem.vector_valued()
                                              : scalar_problem;
  if (run.is_double())
    time_product_in<double>(run, problem);
  else
    time_product_in<float>(run, problem);
}
} // namespace bench
