// Tutorial 3: deal.II's multigrid over the degrees 4, 2 and 1, with Lobatto's operator and smoother
// on each level. The problem is -Δu = 1 on a ring, with u = 0 on both circles.

#include <lobatto/lobatto.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/grid/grid_generator.h>

#include <deal.II/lac/la_parallel_vector.h>
#include <deal.II/lac/solver_cg.h>

#include <deal.II/multigrid/mg_coarse.h>
#include <deal.II/multigrid/mg_matrix.h>
#include <deal.II/multigrid/mg_smoother.h>
#include <deal.II/multigrid/mg_transfer_global_coarsening.h>
#include <deal.II/multigrid/multigrid.h>

#include <deal.II/numerics/data_out.h>

#include <fstream>
#include <iostream>

using namespace dealii;
using HostVector = LinearAlgebra::distributed::Vector<double>;
using LevelMatrix = lobatto::Operator<double>;
using Smoother = lobatto::Chebyshev<double>;
#if DEAL_II_VERSION_GTE(9, 8, 0)
using Transfer = MGTransferMatrixFree<2, double>;
#else
using Transfer = MGTransferGlobalCoarsening<2, HostVector>;
#endif

int main(int argc, char **argv)
{
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);

  Triangulation<2> mesh;
  GridGenerator::hyper_shell(mesh, Point<2>(), 1, 2, 12);
  mesh.refine_global(3);
  const MappingQ<2> mapping(4);
  const auto device = lobatto::Device::automatic(MPI_COMM_WORLD);

  // Level l has the degree 2^l.
  const unsigned int top = 2;
  MGLevelObject<DoFHandler<2>> dof_handlers(0, top);
  MGLevelObject<AffineConstraints<double>> constraints(0, top);
  MGLevelObject<LevelMatrix> matrices(0, top);
  MGLevelObject<MGTwoLevelTransfer<2, HostVector>> transfers(0, top);
  for (unsigned int l = 0; l <= top; ++l) {
    dof_handlers[l].reinit(mesh);
    dof_handlers[l].distribute_dofs(FE_Q<2>(1U << l));
    DoFTools::make_zero_boundary_constraints(dof_handlers[l], constraints[l]);
    constraints[l].close();
    matrices[l].initialize(lobatto::Space(device, mapping, dof_handlers[l], constraints[l]),
                           lobatto::Laplace());
    if (l > 0)
      transfers[l].reinit(dof_handlers[l], dof_handlers[l - 1], constraints[l], constraints[l - 1]);
  }

  // Lobatto's classes take deal.II's vectors, so they fit deal.II's wrappers as they are.
  const mg::Matrix<HostVector> level_matrices(matrices);
  mg::SmootherRelaxation<Smoother, HostVector> smoothers;
  smoothers.initialize(matrices);

  ReductionControl coarse_control(200, 0, 1e-8, false, false);
  SolverCG<HostVector> coarse_cg(coarse_control);
  const MGCoarseGridIterativeSolver<HostVector, SolverCG<HostVector>, LevelMatrix, Smoother>
      coarse_solver(coarse_cg, matrices[0], smoothers[0]);

  const Transfer transfer(transfers, [&](const unsigned int l, HostVector &vector) {
    matrices[l].initialize_dof_vector(vector);
  });
  Multigrid<HostVector> cycle(level_matrices, coarse_solver, transfer, smoothers, smoothers);
  const PreconditionMG<2, HostVector, Transfer> preconditioner(dof_handlers[top], cycle, transfer);

  const LevelMatrix &A = matrices[top];
  HostVector solution;
  HostVector rhs;
  A.initialize_dof_vector(solution);
  A.initialize_dof_vector(rhs);
  A.compute_right_hand_side({1.}).copy_to(rhs);
  SolverControl control(12, 1e-9 * rhs.l2_norm());
  SolverCG<HostVector>(control).solve(A, solution, rhs, preconditioner);

  // The load is 1, so this product is the integral.
  std::cout << "integral of u: " << solution * rhs << '\n';

  DataOut<2> data;
  data.add_data_vector(dof_handlers[top], solution, "u");
  data.build_patches(mapping, 2, DataOut<2>::curved_inner_cells);
  std::ofstream file("own_multigrid.vtu");
  data.write_vtu(file);
}
