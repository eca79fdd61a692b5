// The smoother against its polynomial, and its bounds against dense eigenvalues.

#include "multigrid/solve.h"
#include "support/driver.h"

#include <lobatto/chebyshev.h>

#include <deal.II/lac/lapack_full_matrix.h>
#include <deal.II/lac/precondition.h>

namespace lobatto::testing::chebyshev
{
/// How far the upper bound lies above the largest Ritz value.
constexpr double safety_factor = 1.1;

ChebyshevData chebyshev_options(const Settings &settings)
{
  ChebyshevData data;
  if (settings.is("smoother kind", "first"))
    data.kind = ChebyshevData::Kind::first;
  if (!settings.is("smoother degree", "default"))
    data.degree = settings.integer("smoother degree");
  return data;
}

/// The least and the largest eigenvalue of D⁻¹A on the free DoFs, by LAPACK.
std::pair<double, double> exact_spectrum(const Problem &problem)
{
  std::vector<unsigned int> free;
  for (unsigned int i = 0; i < problem.n_dofs(); ++i)
    if (!problem.is_constrained(i))
      free.push_back(i);
  const HostVector diagonal = problem.diagonal();
  dealii::LAPACKFullMatrix<double> scaled(free.size());
  for (unsigned int j = 0; j < free.size(); ++j) {
    HostVector unit(problem.n_dofs());
    unit[free[j]] = 1 / std::sqrt(diagonal[free[j]]);
    const HostVector column = problem.product(unit);
    for (unsigned int i = 0; i < free.size(); ++i)
      scaled(i, j) = column[free[i]] / std::sqrt(diagonal[free[i]]);
  }
  scaled.compute_svd();
  return {scaled.singular_value(free.size() - 1), scaled.singular_value(0)};
}

void check_ritz_values(Problem &problem, Operator<double> &A)
{
  const auto [least, largest] = exact_spectrum(problem);
  out() << "  spectrum from " << least << " to " << largest << std::endl;
  for (const unsigned int n_steps : {1, 3, 15, 100}) {
    ChebyshevData data;
    data.n_lanczos_steps = n_steps;
    const double ritz = Chebyshev<double>(A, data).eigenvalue_bounds().second / safety_factor;
    check("within it after " + std::to_string(n_steps) + " Lanczos steps",
          ritz >= least * (1 - 1e-6) && ritz <= largest * (1 + 1e-6), std::to_string(ritz));
  }
}

void check_no_unknown(Problem &problem, Operator<double> &A)
{
  const Chebyshev<double> S(A, chebyshev_options(problem.settings()));
  HostVector y(problem.n_dofs());
  S.vmult(y, problem.random_vector(1));
  const auto [lower, upper] = S.eigenvalue_bounds();
  check("finite", std::isfinite(y.l1_norm() + lower + upper));
}

/// Power iteration, whose estimates approach the largest eigenvalue from below. The last of 3000
/// is within about 1e-4 of it.
double largest_eigenvalue(const Problem &problem)
{
  const HostVector diagonal = problem.diagonal();
  HostVector x = problem.free_part(problem.random_vector(1));
  double estimate = 0;
  for (int step = 0; step < 3000; ++step) {
    x /= x.l2_norm();
    x = problem.product(x);
    for (unsigned int i = 0; i < x.size(); ++i)
      x[i] /= diagonal[i];
    estimate = x.l2_norm();
  }
  return estimate;
}

void check_damping(Problem &problem, Operator<double> &A)
{
  const Chebyshev<double> S(A, chebyshev_options(problem.settings()));
  check_at_most("the upper bound covers the spectrum", 1.001 * largest_eigenvalue(problem),
                S.eigenvalue_bounds().second);

  // Repeated steps bring out the mode that is damped least.
  const HostVector zero(problem.n_dofs());
  HostVector error = problem.free_part(problem.random_vector(1));
  double worst_factor = 0;
  for (int step = 0; step < 100; ++step) {
    error /= std::sqrt(error * problem.product(error));
    S.step(error, zero);
    worst_factor = std::max(worst_factor, error * problem.product(error));
  }
  check("every step lowers the energy", worst_factor < 1, std::to_string(worst_factor));
  check_symmetric_and_positive(problem, S, tolerance<double>);
}

/// Tₖ and Wₖ share the recurrence, and differ in the polynomial of degree 1.
double chebyshev_polynomial(const unsigned int degree, const double x, const double of_degree_one)
{
  double previous = 1;
  double current = of_degree_one;
  for (unsigned int k = 1; k < degree; ++k)
    previous = std::exchange(current, 2 * x * current - previous);
  return current;
}

double error_factor(const ChebyshevData &data, const double eigenvalue)
{
  if (data.kind == ChebyshevData::Kind::fourth) {
    const double x = 1 - 2 * eigenvalue / data.max_eigenvalue;
    return chebyshev_polynomial(data.degree, x, 2 * x + 1) / (2 * data.degree + 1);
  }
  const auto T = [&](const double value) {
    const double x = (data.max_eigenvalue + data.min_eigenvalue - 2 * value) /
                     (data.max_eigenvalue - data.min_eigenvalue);
    return chebyshev_polynomial(data.degree, x, x);
  };
  return T(eigenvalue) / T(0);
}

/// Linear elements on a line give tridiag(-1, 2, -1) / h, whose eigenvectors are sines.
void check_polynomial(Problem &problem, Operator<double> &A)
{
  ChebyshevData data = chebyshev_options(problem.settings());
  data.min_eigenvalue = data.kind == ChebyshevData::Kind::first ? 0.3 : 0;
  data.max_eigenvalue = 2.1;
  const Chebyshev<double> S(A, data);
  check("the given interval is used", S.eigenvalue_bounds() == std::pair(data.min_eigenvalue, 2.1));

  const unsigned int n_cells = problem.n_cells();
  double step_error = 0;
  double vmult_error = 0;
  for (unsigned int k = 1; k < n_cells; ++k) {
    const double angle = dealii::numbers::PI * k / n_cells;
    const double factor = error_factor(data, 1 - std::cos(angle));
    HostVector mode(problem.n_dofs());
    for (unsigned int i = 1; i < n_cells; ++i)
      mode[i] = std::sin(angle * i);

    HostVector x = mode;
    S.step(x, HostVector(x.size()));
    x.add(-factor, mode);
    step_error += x.l2_norm();
    S.vmult(x, problem.product(mode));
    x.add(factor - 1, mode);
    vmult_error += x.l2_norm();
  }
  check_at_most("error factors of step", step_error, tolerance<double>);
  check_at_most("error factors of vmult", vmult_error, tolerance<double>);
}

/// The fused steps of every kernel against the plain recurrence of deal.II's own class.
void check_against_deal_ii(Problem &problem, Operator<double> &A)
{
  using Theirs = dealii::PreconditionChebyshev<Operator<double>, HostVector>;
  ChebyshevData data = chebyshev_options(problem.settings().with("smoother kind", "first"));
  const Chebyshev<double> S(A, data);

  Theirs::AdditionalData their_data;
  their_data.degree = data.degree;
  their_data.eig_cg_n_iterations = 0;
  their_data.max_eigenvalue = S.eigenvalue_bounds().second;
  their_data.smoothing_range = data.smoothing_range;
  their_data.preconditioner = std::make_shared<dealii::DiagonalMatrix<HostVector>>();
  HostVector &inverse = their_data.preconditioner->get_vector();
  inverse = to_host(A.compute_diagonal());
  for (double &entry : inverse)
    entry = 1 / entry;
  Theirs theirs;
  theirs.initialize(A, their_data);

  const HostVector b = problem.free_part(problem.random_vector(1));
  HostVector x = problem.random_vector(2);
  HostVector expected(b.size());
  S.vmult(x, b);
  theirs.vmult(expected, b);
  check_at_most("vmult", relative_error(x, expected), tolerance<double>);
  S.step(x, b);
  theirs.step(expected, b);
  check_at_most("step", relative_error(x, expected), tolerance<double>);
}

void check_update(Problem &problem, Operator<double> &A)
{
  Chebyshev<double> S(A);
  problem.change_equation("coefficient", problem.settings().text("new coefficient"));
  A.update(problem.physics());
  S.update();
  const HostVector b = random_right_hand_side(problem);
  HostVector x(b.size());
  HostVector expected(b.size());
  S.vmult(x, b);
  Chebyshev<double>(Operator<double>(problem.space(), problem.physics())).vmult(expected, b);
  check_at_most("an updated smoother equals a new one", relative_error(x, expected), 1e-6);
}

void run_case(const Settings &settings)
{
  const std::map<std::string, void (*)(Problem &, Operator<double> &)> checks = {
      {"Ritz values", check_ritz_values}, {"no unknown", check_no_unknown},
      {"damping", check_damping},         {"polynomial", check_polynomial},
      {"deal.II", check_against_deal_ii}, {"update", check_update}};
  const auto problem = Problem::create(settings);
  problem->describe();
  Operator<double> A(problem->space(), problem->physics());
  for (const std::string &name : settings.list("checks"))
    checks.at(name)(*problem, A);
}

const Driver driver("chebyshev", run_case);
} // namespace lobatto::testing::chebyshev
