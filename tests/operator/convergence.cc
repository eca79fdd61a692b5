// Solves for a known solution on a shell, with Dirichlet values inside and fluxes outside, and
// measures the order at which the L2 error falls.

#include "emulation/device_under_test.h"
#include "support/compare.h"
#include "support/driver.h"

#include <lobatto/multigrid.h>
#include <lobatto/solver_cg.h>

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/fe/fe_values.h>

#include <iomanip>

namespace lobatto::testing::convergence
{
constexpr double lambda = 2;
constexpr double mu = 3;

/// Component c is sin(k_c · x + c).
template <int dim>
class PlaneWaves : public dealii::Function<dim>
{
public:
  using Point = dealii::Point<dim>;

  explicit PlaneWaves(const bool elastic) : dealii::Function<dim>(elastic ? dim : 1) {}

  double value(const Point &x, const unsigned int c) const override
  {
    return std::sin(wave_vector(c) * x + c);
  }

  dealii::Tensor<1, dim> gradient(const Point &x, const unsigned int c) const override
  {
    return std::cos(wave_vector(c) * x + c) * wave_vector(c);
  }

  /// -Δu, or -μ Δu - (λ + μ) ∇ div u.
  double source(const Point &x, const unsigned int c) const
  {
    double result = wave_vector(c).norm_square() * value(x, c);
    if (this->n_components == 1)
      return result;
    result *= mu;
    for (unsigned int j = 0; j < dim; ++j)
      result += (lambda + mu) * wave_vector(j)[j] * wave_vector(j)[c] * value(x, j);
    return result;
  }

  /// ∂u/∂n or σ n, on a sphere around the origin.
  double flux(const Point &x, const unsigned int c) const
  {
    const dealii::Tensor<1, dim> normal = x / x.norm();
    double result = gradient(x, c) * normal;
    if (this->n_components == 1)
      return result;
    result *= mu;
    for (unsigned int j = 0; j < dim; ++j)
      result += mu * gradient(x, j)[c] * normal[j] + lambda * gradient(x, j)[j] * normal[c];
    return result;
  }

private:
  static dealii::Tensor<1, dim> wave_vector(const unsigned int c)
  {
    dealii::Tensor<1, dim> k;
    for (unsigned int d = 0; d < dim; ++d)
      k[d] = 1 + 0.5 * ((c + d) % dim);
    return k;
  }
};

template <int dim>
class DerivedData : public dealii::Function<dim>
{
public:
  using Member = double (PlaneWaves<dim>::*)(const dealii::Point<dim> &, unsigned int) const;

  DerivedData(const PlaneWaves<dim> &solution, const Member member)
      : dealii::Function<dim>(solution.n_components), solution(solution), member(member)
  {
  }

  double value(const dealii::Point<dim> &x, const unsigned int c) const override
  {
    return (solution.*member)(x, c);
  }

private:
  const PlaneWaves<dim> &solution;
  Member member;
};

template <int dim>
HostVector solve(const Discretization<dim> &discretization, const PlaneWaves<dim> &exact)
{
  const Space space(device_under_test(), *discretization.mapping, discretization.dof_handler,
                    discretization.constraints);
  const Operator<double> A(space, exact.n_components == 1 ? Physics(Laplace())
                                                          : Physics(Elasticity(lambda, mu)));
  const DerivedData<dim> source(exact, &PlaneWaves<dim>::source);
  const DerivedData<dim> flux(exact, &PlaneWaves<dim>::flux);
  const Vector<double> b = A.compute_right_hand_side({source, {{1, flux}}});
  Vector<double> x(space);
  dealii::SolverControl control(100, 1e-13 * b.l2_norm());
  SolverCG<double>(control).solve(A, x, b, Multigrid<double>(A));
  return to_host(x);
}

template <int dim>
double l2_error(const Settings &settings)
{
  const PlaneWaves<dim> exact(settings.is("physics", "elasticity"));
  Discretization<dim> discretization(settings);
  discretization.make_constraints(exact, discretization.constraints);
  HostVector solution = solve(discretization, exact);
  for (const auto &line : discretization.constraints.get_lines()) {
    solution[line.index] = line.inhomogeneity;
    for (const auto &[master, weight] : line.entries)
      solution[line.index] += weight * solution[master];
  }

  const auto &fe = discretization.dof_handler.get_fe();
  dealii::FEValues<dim> values(*discretization.mapping, fe, dealii::QGauss<dim>(fe.degree + 2),
                               dealii::update_values | dealii::update_quadrature_points |
                                   dealii::update_JxW_values);
  std::vector<HostVector> at_points(values.n_quadrature_points, HostVector(fe.n_components()));
  double square = 0;
  for (const auto &cell : discretization.dof_handler.active_cell_iterators())
    if (cell->is_locally_owned()) {
      values.reinit(cell);
      values.get_function_values(solution, at_points);
      for (const unsigned int q : values.quadrature_point_indices())
        for (unsigned int c = 0; c < fe.n_components(); ++c)
          square += std::pow(at_points[q][c] - exact.value(values.quadrature_point(q), c), 2) *
                    values.JxW(q);
    }
  return std::sqrt(dealii::Utilities::MPI::sum(square, discretization.communicator));
}

void run_case(const Settings &settings)
{
  const auto error = settings.is("dimension", "2") ? l2_error<2> : l2_error<3>;
  const double coarse = error(settings);
  const double fine =
      error(settings.with("global refinements", settings.integer("global refinements") + 1));
  const double order = std::log2(coarse / fine);
  out() << std::scientific << std::setprecision(3) << "  errors " << coarse << " and " << fine
        << std::fixed << ", order " << order << std::endl;
  check_at_most("order p + 1", std::abs(order - settings.integer("degree") - 1), 0.25);
}

const Driver driver("convergence", run_case);
} // namespace lobatto::testing::convergence
