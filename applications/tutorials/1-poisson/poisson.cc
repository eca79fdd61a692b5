// Tutorial 1: -Δu = 10 in the unit square with u = xy on its boundary, solved twice. First with an
// assembled matrix, then with Lobatto.

#include <lobatto/lobatto.h>

#include <deal.II/base/function.h>
#include <deal.II/base/quadrature_lib.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>

#include <deal.II/lac/dynamic_sparsity_pattern.h>
#include <deal.II/lac/precondition.h>
#include <deal.II/lac/solver_cg.h>
#include <deal.II/lac/sparse_matrix.h>

#include <deal.II/numerics/data_out.h>
#include <deal.II/numerics/matrix_tools.h>
#include <deal.II/numerics/vector_tools_boundary.h>
#include <deal.II/numerics/vector_tools_point_value.h>

#include <fstream>
#include <iostream>

using namespace dealii;

struct Problem
{
  const Mapping<2> &mapping;
  const DoFHandler<2> &dof_handler;
  const Function<2> &source;
  const Function<2> &boundary_values;
};

Vector<double> solve_with_a_matrix(const Problem &problem)
{
  const auto &[mapping, dof_handler, source, boundary_values] = problem;
  DynamicSparsityPattern couplings(dof_handler.n_dofs());
  DoFTools::make_sparsity_pattern(dof_handler, couplings);
  SparsityPattern pattern;
  pattern.copy_from(couplings);

  SparseMatrix<double> matrix(pattern);
  Vector<double> rhs(dof_handler.n_dofs());
  Vector<double> solution(dof_handler.n_dofs());
  const QGauss<2> quadrature(dof_handler.get_fe().degree + 1);
  MatrixCreator::create_laplace_matrix(mapping, dof_handler, quadrature, matrix, source, rhs);

  std::map<types::global_dof_index, double> fixed_values;
  VectorTools::interpolate_boundary_values(mapping, dof_handler, 0, boundary_values, fixed_values);
  MatrixTools::apply_boundary_values(fixed_values, matrix, solution, rhs);

  SolverControl control(2000, 1e-12 * rhs.l2_norm());
  SolverCG<Vector<double>>(control).solve(matrix, solution, rhs, PreconditionIdentity());
  return solution;
}

Vector<double> solve_with_lobatto(const Problem &problem)
{
  const auto &[mapping, dof_handler, source, boundary_values] = problem;

  // There is no matrix for apply_boundary_values to change, so the values go into constraints.
  AffineConstraints<double> constraints;
  VectorTools::interpolate_boundary_values(mapping, dof_handler, 0, boundary_values, constraints);
  constraints.close();

  const lobatto::Space space(lobatto::Device::automatic(MPI_COMM_WORLD), mapping, dof_handler,
                             constraints);
  const lobatto::Operator<double> A(space, lobatto::Laplace());
  const lobatto::Multigrid<double> M(A);
  const lobatto::Vector<double> b = A.compute_right_hand_side({source});

  lobatto::Vector<double> x(space);
  SolverControl control(20, 1e-12 * b.l2_norm());
  lobatto::SolverCG<double>(control).solve(A, x, b, M);

  // x is zero on the boundary until the constraints put their values there.
  Vector<double> solution(dof_handler.n_dofs());
  x.copy_to(solution);
  constraints.distribute(solution);
  return solution;
}

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);

  Triangulation<2> mesh;
  GridGenerator::hyper_cube(mesh);
  mesh.refine_global(5);
  DoFHandler<2> dof_handler(mesh);
  dof_handler.distribute_dofs(FE_Q<2>(3));

  const MappingQ<2> mapping(1);
  const Functions::ConstantFunction<2> source(10);
  const ScalarFunctionFromFunctionObject<2> xy([](const Point<2> &p) { return p[0] * p[1]; });
  const Problem problem{mapping, dof_handler, source, xy};

  const Vector<double> assembled = solve_with_a_matrix(problem);
  const Vector<double> matrix_free = solve_with_lobatto(problem);
  const Point<2> centre(0.5, 0.5);
  std::cout << "u at the centre, with a matrix: "
            << VectorTools::point_value(dof_handler, assembled, centre) << '\n'
            << "u at the centre, with Lobatto:  "
            << VectorTools::point_value(dof_handler, matrix_free, centre) << '\n';

  DataOut<2> data;
  data.add_data_vector(dof_handler, matrix_free, "u");
  data.build_patches();
  std::ofstream file("poisson.vtu");
  data.write_vtu(file);
}
