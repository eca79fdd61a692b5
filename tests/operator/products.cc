// Compares what an operator and its space compute with deal.II's results. The parameter `checks`
// picks from the table in `run_checks`.

#include "operator/random_case.h"
#include "support/compare.h"
#include "support/driver.h"

#include "api/access.h"
#include "operators/matrix_free_operator.h"

#include <lobatto/error.h>
#include <lobatto/gradient.h>

#include <deal.II/lac/trilinos_sparse_matrix.h>

namespace lobatto::testing::products
{
template <typename Number>
HostVector product_of(const Problem &problem, const Operator<Number> &A, const HostVector &x)
{
  Vector<Number> y(problem.space());
  y = 7;
  A.vmult(y, to_device<Number>(problem.space(), x));
  return to_host(y);
}

template <typename Number>
void check_product(Problem &problem, Operator<Number> &A)
{
  const HostVector x = problem.random_vector(1);
  const HostVector expected = problem.product(x);
  for (int repeat = 1; repeat < problem.settings().integer("repeats"); ++repeat) {
    const Quiet quiet;
    check_rows<Number>("an earlier product", problem, product_of(problem, A, x), expected);
  }
  check_rows<Number>("product", problem, product_of(problem, A, x), expected);
}

template <typename Number>
void check_product_by_cells(Problem &problem, Operator<Number> &A)
{
  const HostVector x = problem.random_vector(1);
  check_rows<Number>("product", problem, product_of(problem, A, x), problem.product_by_cells(x));
}

/// The product as a smoother runs it, twice, since it must leave its sums zero.
template <typename Number>
void check_fused_product(Problem &problem, Operator<Number> &A)
{
  const HostVector x = problem.random_vector(1), product = problem.product_by_cells(x);
  HostVector rhs = problem.free_part(problem.random_vector(2));
  rhs *= problem.free_part(product).linfty_norm();
  HostVector expected = rhs;
  expected -= product;
  const Space &space = problem.space();
  Vector<Number> source = to_device<Number>(space, x), b = to_device<Number>(space, rhs), y(space);
  for (int repeat = 0; repeat < 2; ++repeat) {
    y = 7;
    internal::Access::shared(A)->multiply_and_update({y.data(), b.data()}, source.data());
  }
  check_rows<Number>("fused product", problem, to_host(y), expected);

  if (problem.settings().is("physics", "advection") || problem.settings().is("physics", "coupled"))
    return;
  HostVector inverse = to_host(A.compute_diagonal());
  for (double &entry : inverse)
    entry = 1 / entry;
  Vector<Number> inverse_diagonal = to_device<Number>(space, inverse);
  internal::Access::shared(A)->multiply_and_update(
      {y.data(), b.data(), inverse_diagonal.data(), 1, 0, true, true}, source.data());
  expected.scale(inverse);
  expected += x;
  check_rows<Number>("Jacobi's step", problem, to_host(y), expected);
}

template <typename Number>
void check_diagonal(Problem &problem, Operator<Number> &A)
{
  const HostVector expected = problem.diagonal();
  out() << "  trace " << expected.mean_value() * problem.n_dofs() << std::endl;
  check_rows<Number>("diagonal", problem, to_host(A.compute_diagonal()), expected);
}

template <typename Number>
void check_variants(Problem &problem, Operator<Number> &A)
{
  const HostVector x = problem.random_vector(1);
  const Vector<Number> src = to_device<Number>(problem.space(), x);
  HostVector expected = problem.product(x);
  Vector<Number> dst;
  A.initialize_dof_vector(dst);
  check("sizes", A.m() == x.size() && A.n() == x.size() && dst.size() == x.size());

  if (problem.settings().is("physics", "advection") ||
      problem.settings().is("physics", "coupled")) {
    A.Tvmult(dst, to_device<Number>(problem.space(), expected));
    return check_at_most("Tvmult", std::abs(to_host(dst) * x / expected.norm_sqr() - 1),
                         tolerance<Number>);
  }
  A.Tvmult(dst, src);
  check_rows<Number>("Tvmult", problem, to_host(dst), expected);
  A.vmult_add(dst, src);
  A.Tvmult_add(dst, src);
  expected *= 3;
  check_at_most("vmult_add", relative_error(to_host(dst), expected), tolerance<Number>);
  check("the source is unchanged", to_host(src) == x);
}

template <typename Number>
void check_null_space(Problem &problem, Operator<Number> &A)
{
  HostVector ones(problem.n_dofs());
  ones = 1;
  check_at_most("constants map to zero",
                problem.free_part(product_of(problem, A, ones)).linfty_norm() /
                    problem.diagonal().linfty_norm(),
                tolerance<Number>);
}

/// The product of the rows that this rank owns.
template <typename Matrix>
HostVector multiply_rows(const Problem &problem, const Matrix &matrix, const HostVector &x)
{
  HostVector result(x.size());
  for (const auto row : problem.owned_dofs())
    for (auto entry = matrix.begin(row), end = matrix.end(row); entry != end; ++entry)
      result[row] += entry->value() * x[entry->column()];
  sum_over_ranks(result, problem.communicator());
  return result;
}

template <typename Number>
void check_matrix(Problem &problem, Operator<Number> &A)
{
  const HostVector x = problem.random_vector(2);
  dealii::TrilinosWrappers::SparseMatrix distributed;
  A.assemble(distributed);
  check_rows<Number>("Trilinos matrix", problem, multiply_rows(problem, distributed, x),
                     problem.product(x));

  dealii::SparsityPattern pattern;
  dealii::SparseMatrix<Number> serial;
  const Quiet same_output_on_any_number_of_ranks;
  if (dealii::Utilities::MPI::n_mpi_processes(problem.communicator()) > 1)
    return check_throws("a serial matrix", "one rank", [&] { A.assemble(pattern, serial); });
  A.assemble(pattern, serial);
  check_rows<Number>("serial matrix", problem, multiply_rows(problem, serial, x),
                     problem.product(x));
}

template <typename Number>
void check_residual(Problem &problem, Operator<Number> &A)
{
  const HostVector field = problem.random_vector(3);
  Vector<Number> residual(problem.space());
  residual = 7;
  A.evaluate_residual(residual, to_device<Number>(problem.space(), field));
  check_rows<Number>("residual", problem, to_host(residual),
                     problem.free_part(problem.residual(field)));
}

template <typename Number>
void check_right_hand_side(Problem &problem, Operator<Number> &A)
{
  const auto compare = [&](const std::string &name) {
    check_rows<Number>(name, problem, to_host(A.compute_right_hand_side(problem.load())),
                       problem.free_part(problem.system().right_hand_side));
  };
  compare("right-hand side");
  problem.change_boundary_values();
  compare("right-hand side for new boundary values");
}

template <typename Number>
void check_update(Problem &problem, Operator<Number> &A)
{
  Operator<Number> copy = A;
  product_of(problem, A, problem.random_vector(1));
  problem.change_equation("coefficient", problem.settings().text("new coefficient"));
  problem.change_equation("coefficient scale", "2.5");
  A.update(problem.physics());
  out() << "  after the update:" << std::endl;
  check_product(problem, copy);
  check_diagonal(problem, A);
}

template <typename Number>
void check_point_map(const Problem &problem, const FieldToPoints<Number> &map,
                     const PointMapKind kind)
{
  const std::string name =
      std::string(kind.weighted ? "weighted " : "") + (kind.gradient ? "gradient" : "values");
  const HostVector field = problem.random_vector(4);
  PointValues<Number> points;
  map.vmult(points, to_device<Number>(problem.space(), field));
  std::vector<Number> numbers;
  const PointValues<Number> kept = points;
  map.vmult(points, Vector<Number>(problem.space()));
  kept.copy_to(numbers);
  check_at_most(name, relative_error(numbers, problem.to_points(field, kind)), tolerance<Number>);

  for (std::size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = noise(hash(5, i));
  points.copy_from(numbers);
  Vector<Number> tested(problem.space());
  tested = 7;
  map.Tvmult(tested, points);
  check_at_most(
      name + ", transposed",
      relative_error(to_host(tested), problem.from_points({numbers.begin(), numbers.end()}, kind)),
      tolerance<Number>);
}

template <typename Number>
void check_point_maps(Problem &problem, Operator<Number> & /*A*/)
{
  for (const bool weighted : {true, false}) {
    check_point_map(problem, Gradient<Number>(problem.space(), {weighted}), {true, weighted});
    check_point_map(problem, Values<Number>(problem.space(), {weighted}), {false, weighted});
  }
}

template <typename Number>
void check_second_space(Problem &problem, Operator<Number> &A)
{
  const Space second = problem.make_second_space();
  const HostVector x = problem.random_vector(1);
  Vector<Number> y(second);
  A.vmult(y, to_device<Number>(second, x));
  check_rows<Number>("product of a second space's vectors", problem, to_host(y),
                     problem.product(x));

  Vector<Number> ones(problem.space());
  ones = 1;
  Operator<Number>(second, Mass()).vmult(y, ones);
  check_at_most("the second space's mass matrix sums to the unit volume", std::abs(y * ones - 1),
                tolerance<Number>);
}

/// deal.II's own matrix loses digits far from the origin, so the reference stays there.
template <typename Number>
void check_moved(Problem &problem, Operator<Number> &A)
{
  const auto unmoved = Problem::create(problem.settings().with("offset", 0));
  const HostVector x = problem.random_vector(1);
  check_rows<Number>("product, as at the origin", problem, product_of(problem, A, x),
                     unmoved->product(x));
}

/// Builds operators of eight degrees and both precisions before it applies any.
void check_coexistence(const Settings &settings)
{
  std::vector<std::unique_ptr<Problem>> problems;
  std::vector<Operator<double>> doubles;
  std::vector<Operator<float>> floats;
  for (int degree = 1; degree <= 8; ++degree) {
    const Problem &problem =
        *problems.emplace_back(Problem::create(settings.with("degree", degree)));
    if (degree % 2 == 1)
      doubles.emplace_back(problem.space(), problem.physics());
    else
      floats.emplace_back(problem.space(), problem.physics());
  }
  for (std::size_t i = 0; i < problems.size(); ++i) {
    problems[i]->describe();
    if (i % 2 == 0)
      check_product(*problems[i], doubles[i / 2]);
    else
      check_product(*problems[i], floats[i / 2]);
  }
}

void check_cell_counts(const Problem &problem)
{
  const Space::CellCounts counts = problem.space().cell_counts();
  const std::map<std::string, std::size_t> by_name = {
      {"cartesian geometry", counts.cartesian},
      {"affine geometry", counts.affine},
      {"multilinear geometry", counts.multilinear},
      {"curved geometry", counts.curved},
      {"bricks", counts.in_bricks},
      {"broken bricks", counts.in_broken_bricks},
      {"no parent", counts.unrefined},
      {"hanging nodes", counts.with_hanging_nodes},
      {"general constraints", counts.with_general_constraints}};
  const auto total = [&](const std::size_t count) {
    return dealii::Utilities::MPI::sum(count, problem.communicator());
  };
  for (const std::string &name : problem.settings().list("cells with"))
    check("some cells with " + name, total(by_name.at(name)) > 0);
  for (const std::string &name : problem.settings().list("cells without"))
    check_at_most("no cells with " + name, static_cast<double>(total(by_name.at(name))), 0);

  const auto n_outside = double(problem.n_cells() - total(counts.in_bricks));
  if (!problem.settings().is("outside bricks", ""))
    check_at_most("few cells are outside bricks", n_outside,
                  problem.settings().number("outside bricks"));
  if (!problem.settings().is("outside bricks on a GPU", ""))
    check_at_most("on a GPU, few cells are outside bricks",
                  problem.space().device().is_gpu() ? n_outside : 0,
                  problem.settings().number("outside bricks on a GPU"));

  const Quiet quiet;
  check("each cell has one geometry class",
        total(counts.cartesian + counts.affine + counts.multilinear + counts.curved) ==
            problem.n_cells());
}

template <typename Number>
void run_checks(const Settings &settings)
{
  const std::map<std::string, void (*)(Problem &, Operator<Number> &)> checks = {
      {"product", check_product},
      {"product by cells", check_product_by_cells},
      {"fused product", check_fused_product},
      {"diagonal", check_diagonal},
      {"variants", check_variants},
      {"null space", check_null_space},
      {"matrix", check_matrix},
      {"residual", check_residual},
      {"right-hand side", check_right_hand_side},
      {"update", check_update},
      {"point maps", check_point_maps},
      {"second space", check_second_space},
      {"moved", check_moved}};

  const auto problem = Problem::create(settings);
  problem->describe();
  check_cell_counts(*problem);
  Operator<Number> A(problem->space(), problem->physics());
  for (const std::string &name : settings.list("checks")) {
    if (checks.count(name) == 0)
      settings.reject("checks");
    checks.at(name)(*problem, A);
  }
}

void run_one(const Settings &settings)
{
  if (settings.is("number", "float"))
    run_checks<float>(settings);
  else
    run_checks<double>(settings);
}

/// A failing draw is printed as a parameter file that repeats it.
void run_draws(const Settings &settings)
{
  const int first = settings.integer("seed");
  int n_passed = 0;
  for (int seed = first; seed < first + settings.integer("draws"); ++seed) {
    const Settings drawn =
        (settings.is("cells with", "bricks") ? random_refined_case(seed) : random_case(seed))
            .with("checks", settings.text("checks"));
    details() << drawn.as_file() << std::endl;
    const unsigned int earlier_failures = n_failures();
    try {
      const Quiet quiet;
      run_one(drawn);
    } catch (const Error &error) {
      check("the draw is accepted", false, error.what());
    }
    if (n_failures() == earlier_failures)
      ++n_passed;
    else
      out() << drawn.as_file() << std::endl;
  }
  out() << n_passed << " of " << settings.text("draws") << " draws pass" << std::endl;
}

void run_case(const Settings &settings)
{
  if (settings.integer("draws") > 0)
    run_draws(settings);
  else if (settings.is("checks", "coexistence"))
    check_coexistence(settings);
  else
    run_one(settings);
}

const Driver driver("products", run_case);
} // namespace lobatto::testing::products
