// A user's program for Lobatto 0.1, which makes every public call. This file is never edited: a
// release that fails to compile or pass it has broken its users' programs.
//
// It leaves open what a release may tune: levels, default smoothers, iterations, memory and time.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <numeric>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// Each header is used before the next is included, so a name cannot leave its header unnoticed.

#include <lobatto/gradient.h>

namespace
{
/// ∫ u + ∂u/∂x + ∂u/∂y over this rank's cells.
double integrate_value_and_slopes(const lobatto::Space &space, const lobatto::Vector<double> &u)
{
  lobatto::PointValues<double> values, slopes;
  lobatto::Values<double>(space).vmult(values, u);
  lobatto::Gradient<double>(space).vmult(slopes, u);
  std::vector<double> a, b;
  values.copy_to(a);
  slopes.copy_to(b);
  return std::accumulate(a.begin(), a.end(), 0.) + std::accumulate(b.begin(), b.end(), 0.);
}

/// Compiles only for types that are defined.
template <typename... Types>
constexpr bool are_defined = ((sizeof(Types) > 0) && ...);
} // namespace

#include <lobatto/csr_arrays.h>
static_assert(are_defined<lobatto::CsrArrays<double>>);

#include <lobatto/solver_options.h>
static_assert(are_defined<lobatto::ChebyshevData, lobatto::MultigridData, lobatto::LevelSummary>);

#include <lobatto/tridiagonal.h>
static_assert(
    are_defined<lobatto::BisectionData,
                decltype(lobatto::tridiagonal_eigenvalues<double>(lobatto::Device::cpu(), {}, {})),
                decltype(lobatto::gershgorin_bounds<double>({}, {})),
                decltype(lobatto::sturm_count<double>({}, {}, 0.))>);

#include <lobatto/error.h>
static_assert(std::is_base_of_v<dealii::ExceptionBase, lobatto::Error>);

#include <lobatto/spectrum.h>
static_assert(are_defined<lobatto::Spectrum>);

#include <lobatto/solver_cg.h>
static_assert(are_defined<lobatto::SolverCG<double>, dealii::SolverControl>);

#include <lobatto/coefficient.h>
static_assert(are_defined<lobatto::Coefficient>);

#include <lobatto/load.h>
static_assert(are_defined<lobatto::Load>);

#include <lobatto/physics.h>
static_assert(are_defined<lobatto::Physics, lobatto::Laplace, lobatto::Mass, lobatto::Helmholtz,
                          lobatto::Elasticity>);

#include <lobatto/chebyshev.h>
static_assert(are_defined<lobatto::Chebyshev<double>>);

#include <lobatto/sparse_matrix.h>
static_assert(are_defined<lobatto::SparseMatrix<double>, lobatto::SparseMatrixData,
                          lobatto::EquilibrationData, lobatto::ScalingFactors<double>>);

#include <lobatto/operator.h>
static_assert(are_defined<lobatto::Operator<double>>);

#include <lobatto/multigrid.h>
static_assert(are_defined<lobatto::Multigrid<double>>);

#include <lobatto/deal_ii_versions.h>
#include <lobatto/device.h>
#include <lobatto/lobatto.h>
#include <lobatto/point_values.h>
#include <lobatto/space.h>
#include <lobatto/vector.h>

#include "point_functions.h"

#include <deal.II/base/function.h>
#include <deal.II/base/mpi.h>
#include <deal.II/base/quadrature_lib.h>
#include <deal.II/base/symmetric_tensor.h>
#include <deal.II/base/tensor_function.h>

#include <deal.II/distributed/tria.h>

#include <deal.II/dofs/dof_accessor.h>
#include <deal.II/dofs/dof_handler.h>
#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>

#include <deal.II/lac/affine_constraints.h>
#include <deal.II/lac/la_parallel_vector.h>
#include <deal.II/lac/linear_operator.h>
#include <deal.II/lac/petsc_vector.h>
#include <deal.II/lac/precondition.h>
#include <deal.II/lac/solver_cg.h>
#include <deal.II/lac/solver_gmres.h>
#include <deal.II/lac/sparse_matrix.h>
#include <deal.II/lac/sparsity_pattern.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>
#include <deal.II/lac/trilinos_vector.h>
#include <deal.II/lac/vector.h>

#include <deal.II/numerics/vector_tools_boundary.h>
#include <deal.II/numerics/vector_tools_interpolate.h>

#define CHECK(...) record((__VA_ARGS__), __LINE__, #__VA_ARGS__)
#define CHECK_REFUSED(...)                                                                         \
  record(throws<lobatto::Error>([&] { __VA_ARGS__; }), __LINE__, #__VA_ARGS__)

namespace
{
using HostVector = dealii::Vector<double>;
using Constraints = dealii::AffineConstraints<double>;
using Numbers = std::vector<double>;
using Index = dealii::types::global_dof_index;

constexpr double pi = 3.14159265358979323846;
constexpr double infinity = std::numeric_limits<double>::infinity();

// deal.II's classes keep watched pointers to matrices and preconditioners.
#if DEAL_II_VERSION_GTE(9, 7, 0)
using Watchable = dealii::EnableObserverPointer;
#else
using Watchable = dealii::Subscriptor;
#endif

template <typename Number>
constexpr bool has_aliases()
{
  using Vector = lobatto::Vector<Number>;
  using Operator = lobatto::Operator<Number>;
  using Matrix = lobatto::SparseMatrix<Number>;
  using Chebyshev = lobatto::Chebyshev<Number>;
  using Multigrid = lobatto::Multigrid<Number>;
  static_assert(std::is_same_v<typename Vector::value_type, Number>);
  static_assert(std::is_same_v<typename Vector::real_type, Number>);
  static_assert(std::is_same_v<typename Vector::size_type, Index>);
  static_assert(std::is_same_v<typename Operator::value_type, Number>);
  static_assert(std::is_same_v<typename Operator::size_type, Index>);
  static_assert(std::is_same_v<typename Matrix::value_type, Number>);
  static_assert(std::is_same_v<typename Matrix::size_type, Index>);
  static_assert(std::is_same_v<typename Matrix::AdditionalData, lobatto::SparseMatrixData>);
  static_assert(std::is_same_v<typename Chebyshev::size_type, Index>);
  static_assert(std::is_same_v<typename Chebyshev::AdditionalData, lobatto::ChebyshevData>);
  static_assert(std::is_same_v<typename Multigrid::AdditionalData, lobatto::MultigridData>);
  static_assert(std::is_same_v<typename Multigrid::LevelSummary, lobatto::LevelSummary>);
  static_assert(
      std::is_same_v<lobatto::CsrArrays<Number>, lobatto::CsrArrays<Number, unsigned int>>);
  return std::is_convertible_v<Operator *, Watchable *> &&
         std::is_convertible_v<Matrix *, Watchable *> &&
         std::is_convertible_v<Chebyshev *, Watchable *> &&
         std::is_convertible_v<Multigrid *, Watchable *>;
}
static_assert(has_aliases<float>() && has_aliases<double>());

unsigned int n_failures = 0;

void record(const bool holds, const int line, const char *claim)
{
  if (holds)
    return;
  ++n_failures;
  std::cout << "Line " << line << " FAILED: " << claim << std::endl;
}

template <typename Exception>
bool throws(const std::function<void()> &call)
{
  try {
    call();
  } catch (const Exception &) {
    return true;
  }
  return false;
}

/// Far above rounding, and far below the effect of a wrong term.
template <typename Number>
constexpr double slack = std::is_same_v<Number, float> ? 2e-3 : 1e-8;

template <typename Number = double>
bool near(const double found, const double wanted)
{
  return std::abs(found - wanted) <= slack<Number> * std::max(1., std::abs(wanted));
}

template <typename Number = double>
bool near(const Numbers &found, const Numbers &wanted)
{
  return std::equal(found.begin(), found.end(), wanted.begin(), wanted.end(),
                    [](const double a, const double b) { return near<Number>(a, b); });
}

template <typename Range>
Numbers numbers(const Range &range)
{
  return Numbers(range.begin(), range.end());
}

template <typename Number>
Numbers numbers(const lobatto::Vector<Number> &vector)
{
  HostVector host(vector.size());
  vector.copy_to(host);
  return numbers(host);
}

template <typename Number>
Numbers numbers(const lobatto::PointValues<Number> &values)
{
  std::vector<Number> host;
  values.copy_to(host);
  return numbers(host);
}

/// All entries, row by row.
template <typename Number, typename Integer>
Numbers numbers(const lobatto::CsrArrays<Number, Integer> &arrays)
{
  const std::size_t height = arrays.block_height, width = arrays.block_width;
  const std::size_t n_rows = arrays.row_starts.size() - 1, n = arrays.n_columns * width;
  Numbers dense(n_rows * height * n);
  for (std::size_t row = 0; row < n_rows; ++row)
    for (Integer block = arrays.row_starts[row]; block < arrays.row_starts[row + 1]; ++block)
      for (std::size_t k = 0; k < height * width; ++k)
        dense.at((row * height + k / width) * n + arrays.columns[block] * width + k % width) =
            arrays.values.at(block * height * width + k);
  return dense;
}

template <typename Number>
Numbers numbers(const lobatto::SparseMatrix<Number> &matrix)
{
  lobatto::CsrArrays<Number> arrays;
  matrix.copy_to(arrays);
  return numbers(arrays);
}

Numbers times(const double factor, Numbers entries)
{
  for (double &entry : entries)
    entry *= factor;
  return entries;
}

HostVector host_vector(const Numbers &entries)
{
  return HostVector(entries.begin(), entries.end());
}

/// A function of x and y for each component.
class Formula : public dealii::Function<2>
{
public:
  using Component = double (*)(double, double);

  explicit Formula(const Component first, const Component second = nullptr)
      : dealii::Function<2>(second != nullptr ? 2 : 1), components{first, second}
  {
  }

  double value(const dealii::Point<2> &point, const unsigned int component) const override
  {
    return components[component](point[0], point[1]);
  }

private:
  Component components[2];
};

Formula one()
{
  return Formula([](double, double) { return 1.; });
}

/// Over the unit square, ∫ u = 3/2, ∫ u² = 8/3 and ∫ |∇u|² = 5.
Formula ramp()
{
  return Formula([](const double x, const double y) { return x + 2 * y; });
}

/// The unit square with hanging nodes. Its right half has the material 1, and its sides are 0 to 3.
struct Square
{
  explicit Square(const dealii::FiniteElement<2> &element = dealii::FE_Q<2>(2))
  {
    dealii::GridGenerator::hyper_cube(mesh, 0, 1, true);
    mesh.refine_global(2);
    mesh.begin_active()->set_refine_flag();
    mesh.execute_coarsening_and_refinement();
    for (const auto &cell : mesh.active_cell_iterators())
      cell->set_material_id(cell->center()[0] > 0.5 ? 1 : 0);
    dofs.reinit(mesh);
    dofs.distribute_dofs(element);
    dealii::DoFTools::make_hanging_node_constraints(dofs, hanging_nodes);
    hanging_nodes.close();
  }

  lobatto::Space space() const
  {
    return {lobatto::Device::automatic(), mapping, dofs, hanging_nodes};
  }

  /// With the values of `function` on the sides x = 0 and y = 0.
  void constrain(Constraints &constraints, const Formula &function) const
  {
    dealii::DoFTools::make_hanging_node_constraints(dofs, constraints);
    for (const dealii::types::boundary_id side : {0, 2})
      dealii::VectorTools::interpolate_boundary_values(mapping, dofs, side, function, constraints);
    constraints.close();
  }

  HostVector whole(const Formula &function) const
  {
    HostVector field(dofs.n_dofs());
    dealii::VectorTools::interpolate(mapping, dofs, function, field);
    return field;
  }

  /// With zeros at the hanging nodes, so that v · A u is the bilinear form.
  HostVector free(const Formula &function) const
  {
    HostVector field = whole(function);
    hanging_nodes.set_zero(field);
    return field;
  }

  dealii::Triangulation<2> mesh;
  dealii::MappingQ<2> mapping{1};
  dealii::DoFHandler<2> dofs;
  Constraints hanging_nodes;
};

template <typename Number>
lobatto::Vector<Number> on_device(const lobatto::Space &space, const HostVector &host)
{
  lobatto::Vector<Number> vector(space);
  vector.copy_from(host);
  return vector;
}

/// v · A u
template <typename Number>
double form(const lobatto::Operator<Number> &A, const HostVector &u, const HostVector &v)
{
  lobatto::Vector<Number> src, dst;
  A.initialize_dof_vector(src);
  A.initialize_dof_vector(dst);
  src.copy_from(u);
  A.vmult(dst, src);
  return host_vector(numbers(dst)) * v;
}

void check_devices()
{
  const lobatto::Device cpu = lobatto::Device::cpu();
  CHECK(!cpu.is_gpu() && cpu.name().find("CPU") != std::string::npos);

  bool has_gpu = false;
  if (throws<lobatto::Error>([&] { has_gpu = lobatto::Device::cuda().is_gpu(); })) {
    CHECK(!lobatto::Device::automatic().is_gpu());
    CHECK_REFUSED(lobatto::Device::cuda(0));
  } else
    CHECK(has_gpu && lobatto::Device::cuda(0).is_gpu());
  CHECK_REFUSED(lobatto::Device::cuda(1000000));

  // Only the CPU's memory can be read here.
  const Square square;
  const lobatto::Space space(cpu, square.mapping, square.dofs, square.hanging_nodes);
  lobatto::Vector<double> u(space);
  std::fill_n(u.data(), u.locally_owned_size(), 3.);
  u *= 2;
  space.device().synchronize();
  CHECK(near(u.mean_value(), 6) && std::as_const(u).data()[0] == 6);
  CHECK(u.memory_consumption() >= u.locally_owned_size() * sizeof(double));
  CHECK(cpu.allocated_bytes() >= u.locally_owned_size() * sizeof(double));

  const lobatto::Error error("the cause");
  std::ostringstream info;
  error.print_info(info);
  CHECK(std::string(error.what()) == "the cause");
  CHECK(info.str().find("the cause") != std::string::npos);
}

template <int dim>
void check_spaces()
{
  dealii::Triangulation<dim> mesh(dealii::Triangulation<dim>::limit_level_difference_at_vertices);
  dealii::GridGenerator::hyper_cube(mesh, 0, 2);
  mesh.refine_global(1);
  dealii::DoFHandler<dim> dofs(mesh);
  dofs.distribute_dofs(dealii::FE_Q<dim>(1));
  dofs.distribute_mg_dofs();
  Constraints none;
  none.close();
  const dealii::MappingQ<dim> mapping(1);
  const dealii::QGauss<1> rule(3);
  const lobatto::Device device = lobatto::Device::automatic();

  const auto check = [&](const lobatto::Space &space, const int cells_1d, const int points_1d) {
    CHECK(space.dimension() == dim && space.degree() == 1 && space.n_components() == 1);
    CHECK(near(space.n_dofs(), std::pow(cells_1d + 1, dim)));
    CHECK(space.device().name() == device.name());
    CHECK(dealii::Utilities::MPI::n_mpi_processes(space.get_mpi_communicator()) == 1);
    const lobatto::PointValues<double> points(space, 1);
    CHECK(near(points.n_cells(), std::pow(cells_1d, dim)));
    CHECK(near(points.n_points_per_cell(), std::pow(points_1d, dim)));

    const lobatto::Space::CellCounts counts = space.cell_counts();
    CHECK(counts.cartesian + counts.affine + counts.multilinear + counts.curved ==
          points.n_cells());
    CHECK(counts.in_bricks <= points.n_cells());
    CHECK(counts.with_hanging_nodes == 0 && counts.with_general_constraints == 0);

    HostVector ones(space.n_dofs());
    ones = 1;
    const lobatto::Operator<double> mass(
        space, lobatto::Mass(dealii::Functions::ConstantFunction<dim>(3.)));
    CHECK(near(form(mass, ones, ones), 3 * std::pow(2, dim)));
  };
  check(lobatto::Space(device, mapping, dofs, none), 2, 2);
  check(lobatto::Space(device, mapping, dofs, none, rule), 2, 3);
  check(lobatto::Space(device, mapping, dofs, 0, none), 1, 2);
  check(lobatto::Space(device, mapping, dofs, 0, none, rule), 1, 3);
  CHECK(lobatto::Coefficient(dealii::Tensor<2, dim>()).n_entries() == dim * dim);

  const lobatto::Space::CellCounts counts{1, 2, 3, 4, 5, 6, 7};
  CHECK(counts.cartesian == 1 && counts.affine == 2 && counts.multilinear == 3 &&
        counts.curved == 4 && counts.in_bricks == 5 && counts.with_hanging_nodes == 6 &&
        counts.with_general_constraints == 7);
}

/// The calls that Lobatto's vectors share with deal.II's, and what each gives.
template <typename Vector>
Numbers calculate(Vector u, const Vector &v, const Vector &w)
{
  Numbers results;
  const auto note = [&] { results.insert(results.end(), {u * v, u * w}); };
  (u *= 3) += v;
  note();
  (u /= 2) -= w;
  note();
  u.add(0.5);
  note();
  u.add(2, v);
  note();
  u.add(-3, v, 4, w);
  note();
  u.sadd(0.5, v);
  note();
  u.sadd(2, -5, w);
  note();
  u.scale(v);
  results.push_back(u.add_and_dot(-2, v, w));
  results.insert(results.end(),
                 {u.mean_value(), u.l1_norm(), u.l2_norm(), u.norm_sqr(), u.linfty_norm()});
  u.equ(3, w);
  u.compress(dealii::VectorOperation::add);
  note();
  u = 2;
  note();
  results.push_back(u.all_zero());
  u = 0;
  results.push_back(u.all_zero());
  return results;
}

template <typename Number>
void check_vectors()
{
  using Vector = lobatto::Vector<Number>;
  using Other = std::conditional_t<std::is_same_v<Number, float>, double, float>;
  const Square square;
  const lobatto::Space space = square.space();
  const HostVector a = square.whole(ramp()), b = square.free(one());
  const Vector u = on_device<Number>(space, a), v = on_device<Number>(space, b);
  CHECK(near<Number>(calculate(u, u, v), calculate(a, a, b)));
  CHECK(u.size() == a.size() && u.locally_owned_size() == a.size());
  CHECK(u.locally_owned_elements() == square.dofs.locally_owned_dofs());
  CHECK(dealii::Utilities::MPI::n_mpi_processes(u.get_mpi_communicator()) == 1);
  CHECK(Vector().size() == 0 && Vector(space).all_zero());

  Vector copy(u), assigned;
  assigned = v;
  Vector x(std::move(copy)), y;
  y = std::move(assigned);
  x.swap(y);
  CHECK(numbers(x) == numbers(v) && numbers(y) == numbers(u));
  swap(x, y);
  CHECK(numbers(x) == numbers(u) && numbers(y) == numbers(v));
  static_assert(std::is_nothrow_move_constructible_v<Vector> &&
                std::is_nothrow_move_assignable_v<Vector> && std::is_nothrow_swappable_v<Vector>);

  lobatto::Vector<Other> converted;
  converted = u;
  CHECK(near<float>(numbers(converted), numbers(a)));
  x.reinit(space);
  y.reinit(converted);
  CHECK(x.all_zero() && y.all_zero());
  Vector sized;
  sized.reinit(u, true);
  CHECK(sized.size() == u.size());
  CHECK_REFUSED(x.copy_from(HostVector(3)));
}

template <typename Number>
void check_points()
{
  using PointValues = lobatto::PointValues<Number>;
  const Square square;
  const lobatto::Space space = square.space();
  const auto u = on_device<Number>(space, square.whole(ramp()));
  CHECK(
      near(integrate_value_and_slopes(space, on_device<double>(space, square.whole(ramp()))), 4.5));

  Numbers values, slopes, weighted_values;
  const dealii::QGauss<2> rule(3);
  for (const auto &cell : square.mesh.active_cell_iterators())
    for (unsigned int q = 0; q < rule.size(); ++q) {
      const double side = std::sqrt(cell->measure());
      values.push_back(ramp().value(cell->vertex(0) + side * rule.point(q), 0));
      weighted_values.push_back(values.back() * rule.weight(q) * side * side);
      slopes.insert(slopes.end(), {1, 2});
    }

  typename lobatto::FieldToPoints<Number>::AdditionalData plain;
  plain.weighted = false;
  const lobatto::Values<Number> plain_values(space, plain), integration(space);
  const lobatto::Gradient<Number> plain_gradient(space, {false});
  const lobatto::Gradient<Number> gradient(
      space, typename lobatto::Gradient<Number>::AdditionalData{true});
  const lobatto::FieldToPoints<Number> &any_map = plain_gradient;
  PointValues at_points, weighted, gradients(space, 2);
  CHECK(numbers(gradients) == Numbers(slopes.size()));
  plain_values.vmult(at_points, u);
  integration.vmult(weighted, u);
  any_map.vmult(gradients, u);
  CHECK(near<Number>(numbers(at_points), values) && near<Number>(numbers(gradients), slopes));
  CHECK(near<Number>(times(100, numbers(weighted)), times(100, weighted_values)));
  CHECK(gradients.n_cells() == 19 && gradients.n_points_per_cell() == 9 &&
        gradients.n_entries() == 2);

  lobatto::Vector<Number> tested(space);
  integration.Tvmult(tested, at_points);
  CHECK(near<Number>(tested * u, 8. / 3));
  gradient.Tvmult(tested, gradients);
  CHECK(near<Number>(tested * u, 5));

  PointValues copy(at_points), assigned;
  assigned = at_points;
  at_points.copy_from(std::vector<Number>(values.size(), 7));
  PointValues moved(std::move(copy)), move_assigned;
  move_assigned = std::move(assigned);
  CHECK(near<Number>(numbers(moved), values) && near<Number>(numbers(move_assigned), values));
  CHECK(numbers(at_points) == Numbers(values.size(), 7));
  static_assert(std::is_nothrow_move_constructible_v<PointValues> &&
                std::is_nothrow_move_assignable_v<PointValues>);
}

template <typename Number>
void check_physics()
{
  using lobatto::Coefficient;
  using lobatto::Physics;
  using Operator = lobatto::Operator<Number>;
  const Square square;
  const lobatto::Space space = square.space();
  const HostVector u = square.free(ramp()), ones = square.free(one());
  const auto energy = [&](const Physics &physics) { return form(Operator(space, physics), u, u); };
  const auto total = [&](const Physics &physics) {
    return form(Operator(space, physics), ones, ones);
  };

  CHECK(near<Number>(energy(lobatto::Laplace()), 5) &&
        near<Number>(energy(lobatto::Laplace(2)), 10));
  CHECK(near<Number>(energy(lobatto::Mass()), 8. / 3) &&
        near<Number>(energy(lobatto::Mass(3.)), 8));
  CHECK(near<Number>(energy(lobatto::Helmholtz(2., 3.)), 18));

  const std::map<dealii::types::material_id, double> by_material = {{0, 1.}, {1, 4.}};
  Numbers by_cell;
  for (const auto &cell : square.mesh.active_cell_iterators())
    by_cell.push_back(cell->center()[1]);
  const Formula named = ramp();
  const Coefficient from_temporary = ramp();
  const auto field = on_device<Number>(space, square.whole(ramp()));
  lobatto::PointValues<Number> at_points;
  lobatto::Values<Number>(space, {false}).vmult(at_points, field);
  CHECK(near<Number>(total(lobatto::Mass(by_material)), 2.5));
  CHECK(near<Number>(total(lobatto::Mass(by_cell)), 0.5));
  CHECK(near<Number>(total(lobatto::Mass(host_vector(by_cell))), 0.5));
  CHECK(near<Number>(total(lobatto::Mass(named)), 1.5));
  CHECK(near<Number>(total(lobatto::Mass(from_temporary)), 1.5));
  CHECK(near<Number>(total(lobatto::Mass(at_points)), 1.5));
  CHECK(near<Number>(total(lobatto::Mass(Coefficient::value_of(space, field))), 1.5));

  dealii::SymmetricTensor<2, 2> symmetric;
  symmetric[0][0] = 2;
  symmetric[0][1] = 1;
  symmetric[1][1] = 3;
  dealii::Tensor<2, 2> tensor = symmetric;
  const dealii::ConstantTensorFunction<2, 2> named_tensor(tensor);
  CHECK(near<Number>(energy(lobatto::Laplace(symmetric)), 18));
  CHECK(near<Number>(energy(lobatto::Laplace(named_tensor)), 18));
  CHECK(near<Number>(energy(lobatto::Laplace(dealii::ConstantTensorFunction<2, 2>(tensor))), 18));
  CHECK(near<Number>(energy(lobatto::Helmholtz(tensor, 3.)), 26));
  tensor[1][0] = 5;
  const HostVector y = square.free(Formula([](double, const double y) { return y; }));
  CHECK(near<Number>(form(Operator(space, lobatto::Laplace(tensor)), u, y), 11));
  CHECK(Coefficient(2.).n_entries() == 1 && Coefficient(dealii::Tensor<0, 2>()).n_entries() == 1);
  CHECK(Coefficient(dealii::Tensor<3, 2>()).n_entries() == 8);
  CHECK(Coefficient(dealii::Tensor<4, 2>()).n_entries() == 16);

  const lobatto::Mass mass;
  CHECK(near<Number>(total(mass.with_robin(0, 3.).with_robin(1, named)), 1 + 3 + 2));
  CHECK(near<Number>(total(mass.with_robin(1, by_material).with_robin(3, by_cell)), 1 + 4 + 0.875));
  CHECK(near<Number>(total(mass), 1));

  const dealii::Tensor<1, 2> wind = dealii::Point<2>(3, 4);
  const Formula swirl([](double, const double y) { return 6 * y; },
                      [](const double x, double) { return x; });
  const Operator transport(space, Physics::custom<Transport>({2., wind}));
  CHECK(near<Number>(form(transport, u, u), 2 * 5 + 11 * 1.5));
  CHECK(near<Number>(form(Operator(space, Physics::custom<Transport>({1., swirl})), u, ones), 4));
  CHECK(
      near<Number>(energy(Physics::custom<Transport>({2., Coefficient::gradient_of(space, field)})),
                   2 * 5 + 5 * 1.5));
  lobatto::Vector<Number> result(space), constant(space);
  constant = 1;
  // A later release may give the transpose that this one refuses, but never the plain product.
  CHECK(throws<lobatto::Error>([&] { transport.Tvmult(result, constant); }) ||
        near<Number>(result * on_device<Number>(space, u), 11));

  const double s = 0.75, c = 1.5;
  const double r = std::sqrt(s) + 2 * std::exp(s) + 3 * std::log(s) + 4 * std::pow(s, c) +
                   5 * std::sin(s) + 6 * std::cos(s) + 7 * std::tanh(s) + (8 + 9 + 10) * s -
                   (s - 0.25) / c;
  const Operator reaction(space, Physics::custom<Reaction>({c}));
  constant = static_cast<Number>(s);
  reaction.evaluate_residual(result, constant);
  CHECK(near<Number>(result.l1_norm(), r * s / c));

  const Square body(dealii::FESystem<2>(dealii::FE_Q<2>(2), 2));
  const lobatto::Space displacements = body.space();
  const HostVector w = body.free(Formula([](const double x, const double y) { return x + 2 * y; },
                                         [](double, const double y) { return 3 * y; }));
  CHECK(displacements.n_components() == 2);
  CHECK(near<Number>(form(Operator(displacements, lobatto::Elasticity(2., 3.)), w, w),
                     2 * 16 + 6 * 12));
  CHECK(near<Number>(form(Operator(displacements, lobatto::Laplace()), w, w), 5 + 9));
  CHECK(near<Number>(form(Operator(displacements, Physics::custom<Divergence>()), w, w), 16));
}

template <typename Number>
void check_operators()
{
  Square square;
  const lobatto::Space space = square.space();
  const HostVector host = square.free(ramp());
  const auto u = on_device<Number>(space, host);

  lobatto::Operator<Number> A;
  A.initialize(space, lobatto::Laplace());
  CHECK(A.m() == host.size() && A.n() == host.size());
  const lobatto::Operator<Number> copy = A;
  A.update(lobatto::Laplace(2.));
  CHECK_REFUSED(A.update(lobatto::Laplace(Numbers(3, 1.))));
  CHECK(near<Number>(form(A, host, host), 10) && near<Number>(form(copy, host, host), 10));

  lobatto::Vector<Number> y(space);
  A.Tvmult(y, u);
  A.vmult_add(y, u);
  A.Tvmult_add(y, u);
  CHECK(near<Number>(y * u, 30));
  A.evaluate_residual(y, on_device<Number>(space, square.whole(ramp())));
  CHECK(near<Number>(y * on_device<Number>(space, square.whole(ramp())), 10));
  const auto linear = dealii::linear_operator<lobatto::Vector<Number>>(A);
  linear.reinit_range_vector(y, false);
  CHECK(y.all_zero());
  (linear + dealii::transpose_operator(linear)).vmult(y, u);
  CHECK(near<Number>(y * u, 20));

  dealii::SparsityPattern pattern;
  dealii::SparseMatrix<Number> assembled;
  A.assemble(pattern, assembled);
  const dealii::Vector<Number> entries(host.begin(), host.end());
  CHECK(near<Number>(assembled.matrix_norm_square(entries), 10));
  Numbers diagonal;
  for (Index i = 0; i < A.m(); ++i) {
    diagonal.push_back(assembled.diag_element(i));
    if (square.hanging_nodes.is_constrained(i))
      CHECK(diagonal.back() == 1);
  }
  CHECK(near<Number>(numbers(A.compute_diagonal()), diagonal));
  Number entry = 0;
  CHECK(throws<lobatto::Error>([&] { entry = A.el(0, 0); }) || near<Number>(entry, diagonal[0]));

  A.clear();
  CHECK_REFUSED(A.vmult(y, u));
  square.mesh.refine_global(1);
  CHECK_REFUSED(copy.vmult(y, u));
}

/// −Δu = −2, with values on two sides, a flux on the third and a Robin condition on the fourth.
struct Poisson
{
  explicit Poisson(const unsigned int degree)
      : square(dealii::FE_Q<2>(degree)), space(constrained_space())
  {
    load.source = -2.;
    load.boundary_fluxes.emplace(1, Formula([](double, const double y) { return 2 + y; }));
    load.boundary_fluxes.emplace(
        3, Formula([](const double x, double) { return x + 2 * (x * x + x + 1); }));
  }

  lobatto::Space constrained_space()
  {
    square.constrain(constraints, exact);
    return {lobatto::Device::automatic(), square.mapping, square.dofs, constraints};
  }

  template <typename Number>
  bool is_solved_by(const lobatto::Vector<Number> &x) const
  {
    HostVector solution = host_vector(numbers(x));
    constraints.distribute(solution);
    return near<Number>(numbers(solution), numbers(square.whole(exact)));
  }

  const Formula exact{[](const double x, const double y) { return x * x + x * y + 1; }};
  const lobatto::Physics physics = lobatto::Laplace().with_robin(3, 2.);
  const Square square;
  Constraints constraints;
  const lobatto::Space space;
  lobatto::Load load;
};

template <typename Solver, typename Matrix, typename Number, typename Preconditioner>
lobatto::Vector<Number> solve(const Matrix &A, const lobatto::Vector<Number> &b,
                              const Preconditioner &preconditioner)
{
  dealii::SolverControl control(1000, (std::is_same_v<Number, float> ? 1e-6 : 1e-12) * b.l2_norm());
  lobatto::Vector<Number> x;
  x.reinit(b);
  Solver(control).solve(A, x, b, preconditioner);
  return x;
}

void check_loads_and_solvers()
{
  using Vector = lobatto::Vector<double>;
  using CG = lobatto::SolverCG<double>;
  const Poisson problem(2);
  const lobatto::Operator<double> A(problem.space, problem.physics);
  const Vector b = A.compute_right_hand_side(problem.load);
  const dealii::PreconditionIdentity identity;
  CHECK(problem.is_solved_by(solve<CG>(A, b, identity)));
  CHECK(problem.is_solved_by(solve<CG>(A, b, lobatto::Chebyshev<double>(A))));
  CHECK(problem.is_solved_by(solve<dealii::SolverCG<Vector>>(A, b, lobatto::Multigrid<double>(A))));
  CHECK(problem.is_solved_by(
      solve<dealii::SolverGMRES<Vector>>(A, b, lobatto::Chebyshev<double>(A))));

  // The same space with other data, whose solution is the ramp.
  Constraints other_values;
  problem.square.constrain(other_values, ramp());
  const Formula robin_data([](const double x, double) { return 2 + 2 * (x + 2); });
  lobatto::Load load{0., {{1, 1.}, {3, robin_data}}, &other_values};
  CHECK(load.boundary_values == &other_values);
  HostVector solution =
      host_vector(numbers(solve<CG>(A, A.compute_right_hand_side(load), identity)));
  other_values.distribute(solution);
  CHECK(near(numbers(solution), numbers(problem.square.whole(ramp()))));
  const lobatto::Operator<double> mass(problem.square.space(), lobatto::Mass());
  CHECK(mass.compute_right_hand_side({}).all_zero());
  CHECK(near(mass.compute_right_hand_side({ramp()}).l1_norm(), 1.5));

  Vector x(problem.space);
  dealii::SolverControl control(1, 1e-12);
  CG solver(control);
  CHECK(throws<dealii::SolverControl::NoConvergence>([&] { solver.solve(A, x, b, identity); }));
  x = solve<CG>(A, b, identity);
  control.set_tolerance(1e-6);
  solver.solve(A, x, b, identity);
  CHECK(control.last_step() == 0);
  Vector endless(problem.space);
  endless = infinity;
  CHECK_REFUSED(solver.solve(A, x, endless, identity));
}

template <typename Number>
void check_multigrid()
{
  using Data = lobatto::MultigridData;
  using CG = lobatto::SolverCG<Number>;
  using Levels = std::vector<lobatto::LevelSummary>;
  const Poisson problem(3);
  lobatto::Operator<Number> A(problem.space, lobatto::Laplace(5.).with_robin(3, 10.));
  lobatto::Multigrid<Number> M(A);
  A.update(problem.physics);
  M.update();
  const lobatto::Vector<Number> b = A.compute_right_hand_side(problem.load);
  CHECK(problem.is_solved_by(solve<CG>(A, b, M)));

  // One cycle approximates the inverse. Without the update it would be 5 times too small.
  const lobatto::Spectrum spectrum = lobatto::estimate_spectrum(A, M, 4);
  CHECK(spectrum.min_eigenvalue > 0 && spectrum.max_eigenvalue > 0.5 &&
        spectrum.max_eigenvalue < 2);

  // The cycle may run in float.
  lobatto::Vector<Number> y(problem.space), transposed(problem.space);
  M.vmult(y, b);
  M.Tvmult(transposed, b);
  HostVector host(A.m()), host_transposed(A.m());
  M.vmult(host, host_vector(numbers(b)));
  M.Tvmult(host_transposed, host_vector(numbers(b)));
  CHECK(y * b > 0 && near<float>(numbers(transposed), numbers(y)));
  CHECK(near<float>(numbers(host), numbers(y)) &&
        near<float>(numbers(host_transposed), numbers(y)));

  for (const Levels &levels : {M.summary(), M.summary(true)}) {
    CHECK(levels.at(0).degree == 3 && levels.at(0).n_dofs == A.m());
    for (const lobatto::LevelSummary &level : levels)
      CHECK(level.n_dofs <= A.m() && level.n_ranks == 1 && level.seconds >= 0 &&
            !level.method.empty() &&
            level.eigenvalue_bounds.first <= level.eigenvalue_bounds.second);
  }
  std::ostringstream table, timed_table;
  M.print_summary(table);
  M.print_summary(timed_table, true);
  CHECK(table.str().find(std::to_string(A.m())) != std::string::npos);
  CHECK(timed_table.str().find(std::to_string(A.m())) != std::string::npos);

  const auto levels_of = [&](const Data &data) {
    const lobatto::Multigrid<Number> cycle(A, data);
    CHECK(problem.is_solved_by(solve<CG>(A, b, cycle)));
    return cycle.summary();
  };
  Data data;
  data.smoother.degree = 3;
  data.level_precision = Data::Precision::single;
  data.coarse_degrees = {2, 1};
  data.coarsen_mesh = true;
  data.coarse_solver = Data::CoarseSolver::dense;
  data.max_dense_size = 10;
  data.min_dofs_per_rank = 5;
  Levels levels = levels_of(data);
  CHECK(levels.at(0).in_float && levels.back().method == "dense");

  data = {{2, lobatto::ChebyshevData::Kind::first},
          Data::Precision::same_as_operator,
          {1},
          false,
          Data::CoarseSolver::amg,
          20,
          30};
  CHECK(data.smoother.degree == 2 && data.max_dense_size == 20 && data.min_dofs_per_rank == 30);
  levels = levels_of(data);
  CHECK(levels.at(0).in_float == std::is_same_v<Number, float> && levels.back().method == "AMG");
  // The next coarser mesh has 25 vertices.
  for (const lobatto::LevelSummary &level : levels)
    CHECK(level.degree != 2 && level.n_dofs > 25);

  data.level_precision = Data::Precision::automatic;
  data.coarse_solver = Data::CoarseSolver::automatic;
  data.max_dense_size = 1000;
  CHECK(levels_of(data).back().method == "dense");

  const lobatto::LevelSummary row{1, 2, 3, {4., 5.}, 6, 7., "dense", true};
  CHECK(row.degree == 1 && row.n_dofs == 2 && row.n_ranks == 3 &&
        row.eigenvalue_bounds == std::pair(4., 5.) && row.bytes == 6 && row.seconds == 7 &&
        row.method == "dense" && row.in_float);
}

/// Eigenvalue k of the second differences of size 8, counted from 1.
double eigenvalue(const int k)
{
  return 2 - 2 * std::cos(k * pi / 9);
}

template <typename Number>
lobatto::CsrArrays<Number> second_differences(const Number factor)
{
  lobatto::CsrArrays<Number> arrays;
  arrays.n_columns = 8;
  for (unsigned int i = 0; i < 8; ++i) {
    for (unsigned int j = std::max(i, 1U) - 1; j <= std::min(i + 1, 7U); ++j) {
      arrays.columns.push_back(j);
      arrays.values.push_back(i == j ? 2 * factor : -factor);
    }
    arrays.row_starts.push_back(static_cast<unsigned int>(arrays.columns.size()));
  }
  return arrays;
}

template <typename Number>
void check_chebyshev()
{
  using Data = lobatto::ChebyshevData;
  using Chebyshev = lobatto::Chebyshev<Number>;
  lobatto::SparseMatrix<Number> A(lobatto::Device::automatic(), second_differences<Number>(1));

  // On an eigenvector, the iteration multiplies the error by the value of its polynomial.
  Numbers mode;
  for (int i = 1; i <= 8; ++i)
    mode.push_back(std::sin(2 * i * pi / 9));
  const double t = eigenvalue(2) / 2;
  const HostVector host_b = host_vector(times(eigenvalue(2), mode));
  lobatto::Vector<Number> x, b;
  A.initialize_dof_vector(x);
  A.initialize_dof_vector(b);
  b.copy_from(host_b);
  const auto check = [&](const Chebyshev &S, const double factor) {
    HostVector host_x(8);
    S.vmult(x, b);
    S.vmult(host_x, host_b);
    CHECK(near<Number>(numbers(x), times(1 - factor, mode)) &&
          near<Number>(numbers(host_x), numbers(x)));
    S.Tstep(x, b);
    S.Tstep(host_x, host_b);
    CHECK(near<Number>(numbers(x), times(1 - factor * factor, mode)) &&
          near<Number>(numbers(host_x), numbers(x)));
    S.Tvmult(x, b);
    S.Tvmult(host_x, host_b);
    S.step(x, b);
    S.step(host_x, host_b);
    CHECK(near<Number>(numbers(x), times(1 - factor * factor, mode)) &&
          near<Number>(numbers(host_x), numbers(x)));
  };

  const auto T2 = [](const double s) { return 2 * s * s - 1; };
  const Chebyshev first(A, {2, Data::Kind::first, 0, 3., 1., 5.});
  CHECK(first.m() == 8 && first.n() == 8 && first.eigenvalue_bounds() == std::pair(1., 3.));
  check(first, T2(2 - t) / T2(2));

  Data data;
  data.degree = 3;
  data.kind = Data::Kind::fourth;
  data.max_eigenvalue = 2;
  Chebyshev S;
  S.initialize(A, data);
  CHECK(S.eigenvalue_bounds() == std::pair(0., 2.));
  const double angle = std::acos(1 - t), factor = std::sin(3.5 * angle) / (7 * std::sin(angle / 2));
  check(S, factor);
  A.copy_from(second_differences<Number>(4));
  S.update();
  S.vmult(x, b);
  CHECK(near<Number>(numbers(x), times((1 - factor) / 4, mode)));

  data.kind = Data::Kind::first;
  data.n_lanczos_steps = 8;
  data.max_eigenvalue = 0;
  data.min_eigenvalue = 0;
  data.smoothing_range = 4;
  const auto [low, high] = Chebyshev(A, data).eigenvalue_bounds();
  CHECK(high >= eigenvalue(8) / 2 && high < eigenvalue(8) && near(low, high / 4));

  S.initialize(A);
  b *= 4;
  CHECK(near<Number>(numbers(solve<lobatto::SolverCG<Number>>(A, b, S)), mode));
  S.clear();
  CHECK_REFUSED(S.vmult(x, b));

  // The nodal quadrature makes a mass matrix diagonal, so D⁻¹A is the identity.
  const Square square;
  Constraints none;
  none.close();
  const lobatto::Space nodal(lobatto::Device::automatic(), square.mapping, square.dofs, none,
                             dealii::QGaussLobatto<1>(3));
  const lobatto::Operator<Number> mass(nodal, lobatto::Mass());
  S.initialize(mass, {1, Data::Kind::first, 0, 3., 1.});
  lobatto::Vector<Number> y(nodal);
  S.vmult(y, mass.compute_right_hand_side({ramp()}));
  CHECK(near<Number>(numbers(y), times(0.5, numbers(square.whole(ramp())))));
  CHECK(near<Number>(lobatto::estimate_spectrum(mass, S, 1).max_eigenvalue, 0.5));
}

template <typename Number>
void check_eigenvalues()
{
  const lobatto::Device device = lobatto::Device::automatic();
  const std::vector<Number> diagonal(8, 2), off_diagonal(7, -1);
  const auto selected = [&](const lobatto::BisectionData &data) {
    return numbers(lobatto::tridiagonal_eigenvalues(device, diagonal, off_diagonal, data));
  };
  Numbers all;
  for (int k = 1; k <= 8; ++k)
    all.push_back(eigenvalue(k));
  CHECK(
      near<Number>(numbers(lobatto::tridiagonal_eigenvalues(device, diagonal, off_diagonal)), all));
  CHECK(near<Number>(selected({{{1, 3}}}), {all[1], all[2]}));
  CHECK(near<Number>(selected({{}, {{3.2, infinity}}, 1e-10}), {all[6], all[7]}));
  lobatto::BisectionData by_index, by_value;
  by_index.index_range = {0, 1};
  by_index.tolerance = 0.01;
  by_value.interval = {0.2, 0.5};
  CHECK(std::abs(selected(by_index).at(0) - all[0]) < 0.0101);
  CHECK(near<Number>(selected(by_value), {all[1]}));
  const std::pair<double, double> bounds = lobatto::gershgorin_bounds(diagonal, off_diagonal);
  CHECK(near<Number>(bounds.first, 0) && near<Number>(bounds.second, 4));
  CHECK(lobatto::sturm_count(diagonal, off_diagonal, 1.5) == 3);
  CHECK_REFUSED(lobatto::tridiagonal_eigenvalues(device, diagonal, diagonal));

  const lobatto::SparseMatrix<Number> A(device, second_differences<Number>(1));
  const lobatto::Spectrum spectrum = lobatto::estimate_spectrum(A, dealii::PreconditionIdentity());
  CHECK(near<Number>(spectrum.min_eigenvalue, all[0]) &&
        near<Number>(spectrum.max_eigenvalue, all[7]));
  CHECK(near<Number>(spectrum.condition_number(), all[7] / all[0]));
  CHECK(lobatto::Spectrum{2., 6.}.condition_number() == 3);
  CHECK(lobatto::Spectrum{-1., 1.}.condition_number() == infinity);
}

const Numbers wide = {1, 2, 0, 0, 0, 3, 0, 4};

template <typename Number, typename Integer>
void check_arrays()
{
  using Matrix = lobatto::SparseMatrix<Number>;
  const lobatto::Device device = lobatto::Device::automatic();
  const lobatto::CsrArrays<Number, Integer> plain{4, {0, 2, 4}, {1, 0, 1, 3}, {2, 1, 3, 4}};
  const lobatto::CsrArrays<Number, Integer> blocks{2, {0, 1, 3}, {0, 0, 1}, {1, 2, 0, 3, 0, 4},
                                                   1, 2};
  lobatto::CsrArrays<Number, Integer> stored;
  Matrix(device, blocks).copy_to(stored);
  CHECK(numbers(stored) == wide && stored.block_height == 1 && stored.block_width == 2);
  Matrix(device, plain, {2}).copy_to(stored);
  CHECK(numbers(stored) == wide && stored.block_height == 2 && stored.block_width == 2);
}

template <typename Number, typename HostNumber>
void check_host_matrices()
{
  using Matrix = lobatto::SparseMatrix<Number>;
  const lobatto::Device device = lobatto::Device::automatic();
  dealii::SparsityPattern pattern(2, 4, 2);
  for (const unsigned int k : {0, 1, 5, 7})
    pattern.add(k / 4, k % 4);
  pattern.compress();
  dealii::SparseMatrix<HostNumber> host(pattern);
  for (const unsigned int k : {0, 1, 5, 7})
    host.set(k / 4, k % 4, static_cast<HostNumber>(wide[k]));
  dealii::TrilinosWrappers::SparseMatrix trilinos;
  trilinos.reinit(host);

  lobatto::SparseMatrixData pairs;
  pairs.block_size = 1;
  pairs.block_width = 2;
  Matrix A(device, host), B(device, trilinos);
  const Matrix C(device, host, pairs), D(device, trilinos, {2, 4});
  CHECK(numbers(A) == wide && numbers(B) == wide && numbers(C) == wide && numbers(D) == wide);
  CHECK(A.n_nonzero_elements() == 4 && C.n_nonzero_elements() == 6 && D.n_nonzero_elements() == 8);

  host *= 2;
  trilinos *= 3;
  A.copy_from(trilinos);
  B.copy_from(host);
  CHECK(numbers(A) == times(3, wide) && numbers(B) == times(2, wide));
  A.copy_to(host);
  B.copy_to(trilinos);
  CHECK(host.el(1, 3) == 12 && trilinos.el(1, 3) == 8);
}

template <typename Number>
void check_sparse_matrices()
{
  check_arrays<Number, int>();
  check_arrays<Number, unsigned int>();
  check_arrays<Number, long>();
  check_arrays<Number, unsigned long>();
  check_arrays<Number, long long>();
  check_arrays<Number, unsigned long long>();
  check_host_matrices<Number, float>();
  check_host_matrices<Number, double>();

  using Matrix = lobatto::SparseMatrix<Number>;
  using Arrays = lobatto::CsrArrays<Number>;
  const lobatto::Device device = lobatto::Device::automatic();
  const Matrix A(device, Arrays{4, {0, 2, 4}, {0, 1, 1, 3}, {1, 2, 3, 4}});
  CHECK(A.m() == 2 && A.n() == 4);

  const auto check_products = [&](const auto &left, const auto &right, auto product) {
    const Numbers rows = {2, 4, 0, 0, 0, 9, 0, 12}, columns = {1, 4, 0, 0, 0, 6, 0, 16};
    const Numbers both = {2, 8, 0, 0, 0, 18, 0, 48};
    A.initialize_range_vector(product);
    A.vmult(product, right);
    CHECK(numbers(product) == Numbers{5, 22});
    Matrix result;
    A.scale_rows(left, result);
    CHECK(numbers(result) == rows);
    A.scale_columns(right, result);
    CHECK(numbers(result) == columns);
    A.scale(left, right, result);
    CHECK(numbers(result) == both);

    Matrix copy(A), assigned;
    assigned = A;
    copy.scale_rows(left);
    CHECK(numbers(copy) == rows);
    copy.scale_columns(right);
    assigned.scale(left, right);
    const Matrix moved(std::move(copy));
    result = std::move(assigned);
    CHECK(numbers(moved) == both && numbers(result) == both && numbers(A) == wide);
    A.initialize_domain_vector(product);
    CHECK(product.size() == 4);
  };
  const HostVector host_left = host_vector({2, 3}), host_right = host_vector({1, 2, 3, 4});
  lobatto::Vector<Number> left, right;
  A.initialize_range_vector(left);
  A.initialize_domain_vector(right);
  left.copy_from(host_left);
  right.copy_from(host_right);
  check_products(left, right, lobatto::Vector<Number>());
  check_products(host_left, host_right, HostVector());
  const lobatto::ScalingFactors<Number> given{left, right};
  CHECK(given.left.size() == 2 && given.right.size() == 4);
  static_assert(std::is_nothrow_move_constructible_v<Matrix> &&
                std::is_nothrow_move_assignable_v<Matrix>);

  using Data = lobatto::EquilibrationData;
  const Matrix uneven(device, Arrays{2, {0, 2, 4}, {0, 1, 0, 1}, {4, 10, 10, 100}});
  const auto equilibrated = [&](const auto &...data) {
    Matrix scaled = uneven;
    const lobatto::ScalingFactors<Number> factors = scaled.equilibrate(data...);
    const Numbers l = numbers(factors.left), r = numbers(factors.right);
    CHECK(near<Number>(numbers(scaled),
                       {4 * l[0] * r[0], 10 * l[0] * r[1], 10 * l[1] * r[0], 100 * l[1] * r[1]}));
    return numbers(scaled);
  };
  for (const Numbers &a : {equilibrated(), equilibrated(Data{Data::Method::ruiz, 1e-4, 100})})
    CHECK(near<float>({std::max(a[0], a[1]), std::max(a[2], a[3])}, {1, 1}));
  CHECK(near<Number>(equilibrated(Data{Data::Method::jacobi}), {1, 0.5, 0.5, 1}));
  Data sums;
  sums.method = Data::Method::ruiz_sums;
  sums.tolerance = 1e-5;
  sums.max_steps = 200;
  CHECK(near<float>(equilibrated(sums), {2. / 3, 1. / 3, 1. / 3, 2. / 3}));
}

/// `x` solves A x = b, and b · x is 1/45.
template <typename AnyVector, typename Number>
void check_host_vector(const lobatto::Operator<Number> &A, const lobatto::Vector<Number> &x)
{
  AnyVector u, y;
  A.initialize_dof_vector(u);
  A.initialize_dof_vector(y);
  x.copy_to(u);
  A.vmult(y, u);
  CHECK(near<float>(45 * (y * u), 1));
  A.Tvmult(y, u);
  A.vmult_add(y, u);
  A.Tvmult_add(y, u);
  lobatto::Vector<Number> back;
  back.reinit(x);
  back.copy_from(y);
  CHECK(near<float>(45 * (back * x), 3));
}

/// The one check in which the ranks share a mesh. Its solution is x (1 − x) y (1 − y).
template <typename Number>
void check_distributed_mesh()
{
  dealii::parallel::distributed::Triangulation<2> mesh(MPI_COMM_WORLD);
  dealii::GridGenerator::hyper_cube(mesh);
  mesh.refine_global(2);
  dealii::DoFHandler<2> dofs(mesh);
  dofs.distribute_dofs(dealii::FE_Q<2>(2));
  Constraints constraints;
  dealii::DoFTools::make_zero_boundary_constraints(dofs, constraints);
  constraints.close();
  const lobatto::Space space(lobatto::Device::automatic(), dealii::MappingQ<2>(1), dofs,
                             constraints);
  const lobatto::Operator<Number> A(space, lobatto::Laplace());
  const auto b = A.compute_right_hand_side(
      {Formula([](const double x, const double y) { return 2 * (x * (1 - x) + y * (1 - y)); })});
  const auto x = solve<lobatto::SolverCG<Number>>(A, b, lobatto::Multigrid<Number>(A));
  CHECK(near<Number>(45 * (b * x), 1) && near<Number>(16 * x.linfty_norm(), 1));
  CHECK(x.size() == 81 && x.locally_owned_elements() == dofs.locally_owned_dofs());
  CHECK(dealii::Utilities::MPI::sum(x.locally_owned_size(), x.get_mpi_communicator()) == 81);

  check_host_vector<dealii::Vector<float>>(A, x);
  check_host_vector<dealii::Vector<double>>(A, x);
  check_host_vector<dealii::LinearAlgebra::distributed::Vector<float>>(A, x);
  check_host_vector<dealii::LinearAlgebra::distributed::Vector<double>>(A, x);
  check_host_vector<dealii::TrilinosWrappers::MPI::Vector>(A, x);
#if defined(DEAL_II_WITH_PETSC) && !defined(DEAL_II_PETSC_WITH_COMPLEX)
  check_host_vector<dealii::PETScWrappers::MPI::Vector>(A, x);
#endif

  dealii::TrilinosWrappers::SparseMatrix assembled;
  A.assemble(assembled);
  const lobatto::SparseMatrix<Number> matrix(space.device(), assembled);
  dealii::TrilinosWrappers::MPI::Vector u, y;
  matrix.initialize_dof_vector(u);
  matrix.initialize_dof_vector(y);
  x.copy_to(u);
  assembled.vmult(y, u);
  CHECK(near<Number>(45 * (y * u), 1));
  y = 0;
  matrix.vmult(y, u);
  CHECK(near<Number>(45 * (y * u), 1));
}

void run(const char *name, const std::initializer_list<void (*)()> checks)
{
  const unsigned int n_before = n_failures;
  for (const auto check : checks)
    check();
  const unsigned int n_new = dealii::Utilities::MPI::sum(n_failures - n_before, MPI_COMM_WORLD);
  if (dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0)
    std::cout << name << (n_new == 0 ? ": ok" : ": FAILED") << std::endl;
}
} // namespace

int main(int argc, char **argv)
{
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  run("devices and errors", {check_devices});
  run("spaces", {check_spaces<1>, check_spaces<2>, check_spaces<3>});
  run("vectors", {check_vectors<double>, check_vectors<float>});
  run("values at points", {check_points<double>, check_points<float>});
  run("physics and coefficients", {check_physics<double>, check_physics<float>});
  run("operators", {check_operators<double>, check_operators<float>});
  run("loads and solvers", {check_loads_and_solvers});
  run("multigrid", {check_multigrid<double>, check_multigrid<float>});
  run("Chebyshev", {check_chebyshev<double>, check_chebyshev<float>});
  run("eigenvalues", {check_eigenvalues<double>, check_eigenvalues<float>});
  run("sparse matrices", {check_sparse_matrices<double>, check_sparse_matrices<float>});
  run("distributed mesh", {check_distributed_mesh<double>, check_distributed_mesh<float>});
  return n_failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
