// What is particular to ranks that share a device. All other tests of several ranks run on shared
// devices too. Here the checks also hold where each rank has its own.

#include "support/compare.h"
#include "support/discretization.h"
#include "support/driver.h"

#include "api/access.h"
#include "emulation/device_under_test.h"

#include <lobatto/lobatto.h>

#include <deal.II/lac/la_parallel_vector.h>

#include <numeric>

namespace lobatto::testing::crews
{
namespace MPI = dealii::Utilities::MPI;

struct Setting
{
  explicit Setting(const Settings &settings)
      : input(settings), space(device, *input.mapping, input.dof_handler, input.constraints)
  {
  }

  const Device device = device_under_test();
  const internal::Crew *const crew = internal::Access::crew(device);
  const unsigned int rank = MPI::this_mpi_process(MPI_COMM_WORLD);
  const unsigned int n_ranks = MPI::n_mpi_processes(MPI_COMM_WORLD);
  const Discretization<2> input;
  const Space space;
};

void check_storage(const Setting &s)
{
  const Vector<double> x(s.space);
  const dealii::IndexSet &owned = s.input.dof_handler.locally_owned_dofs();
  const std::vector<std::size_t> sizes =
      MPI::all_gather(MPI_COMM_WORLD, std::size_t(owned.n_elements()));
  std::size_t n_stored = 0;
  for (unsigned int other = 0; other < s.n_ranks; ++other)
    if ((s.crew != nullptr ? s.crew->leaders()[other] : other) == s.rank)
      n_stored += sizes[other];
  check("a vector owns what the DoFHandler does",
        x.locally_owned_elements() == owned && x.locally_owned_size() == owned.n_elements());
  check("a leader stores the entries of its crew, and a follower none",
        x.memory_consumption() == sizeof(double) * n_stored &&
            (x.data() == nullptr) == (n_stored == 0));
  const std::vector<std::string> names = MPI::all_gather(MPI_COMM_WORLD, s.device.name());
  check("all know the device's name",
        std::count(names.begin(), names.end(), names[0]) == s.n_ranks);

  // The mesh is one brick, which any border between devices cuts.
  const bool is_one_crew = s.crew != nullptr && s.crew->leaders().back() == 0;
  const std::size_t n_in_bricks = MPI::sum(s.space.cell_counts().in_bricks, MPI_COMM_WORLD);
  check("a brick spans the ranks of a crew",
        !is_one_crew || n_in_bricks == s.input.mesh->n_global_active_cells());
}

/// Rows that are longer than a slot of shared memory, and more of them than it has slots.
void check_long_rows(const Setting &s)
{
  PointValues<double> values(s.space, 17000);
  std::vector<double> given(values.n_cells() * values.n_points_per_cell() * values.n_entries()),
      back;
  std::iota(given.begin(), given.end(), 1e8 * s.rank);
  values.copy_from(given);
  values.copy_to(back);
  check("many point values come back", back == given && !given.empty());
}

void check_errors(const Setting &s)
{
  const Operator<double> A(s.space, Laplace());
  const Vector<double> expected = A.compute_right_hand_side({1.});
  for (unsigned int victim = 0; victim < s.n_ranks; ++victim) {
    out() << "  On rank " << victim << std::endl;
    const bool is_victim = s.rank == victim;
    const dealii::ScalarFunctionFromFunctionObject<2> failing([&](const dealii::Point<2> &) {
      return is_victim ? throw std::runtime_error("the user's own error") : 1.;
    });
    check_throws("a function that throws", "the user's own error",
                 [&] { A.compute_right_hand_side({failing}); });
    check_throws("a coefficient that is not finite", "not finite",
                 [&] { Operator<double>(s.space, Laplace(is_victim ? std::nan("") : 1.)); });
    if (s.crew == nullptr)
      continue;
    const Quiet only_failures;
    check_throws("a vector of the wrong size", "another space", [&] {
      Vector<double>(s.space).copy_from(HostVector(s.space.n_dofs() + (is_victim ? 1 : 0)));
    });
    check_throws("too few point values", "the source has", [&] {
      PointValues<double> values(s.space, 1);
      values.copy_from(
          std::vector<double>(is_victim ? 1 : values.n_cells() * values.n_points_per_cell()));
    });
  }
  Vector<double> load = A.compute_right_hand_side({1.});
  check_at_most("the next load is right", (load -= expected).l2_norm(), 1e-14);
}

void check_data_by_rank(const Setting &s)
{
  const std::vector<double> by_cell(s.input.mesh->n_active_cells(), 1. + s.rank);
  const dealii::Functions::ConstantFunction<2> function(1. + s.rank);
  const std::array<Coefficient, 3> ways = {{1. + s.rank, by_cell, function}};
  const Operator<double> A(s.space, Laplace());
  double expected = 0;
  for (const auto &cell : s.input.mesh->active_cell_iterators())
    expected += cell->is_locally_owned() ? (1. + s.rank) * cell->measure() : 0;
  expected = MPI::sum(expected, MPI_COMM_WORLD);
  for (const unsigned int way : {0U, s.rank % 2, s.rank % 3})
    check_at_most("each rank's source holds on its cells",
                  std::abs(A.compute_right_hand_side({ways.at(way)}).l1_norm() - expected), 1e-13);

  const dealii::Tensor<2, 2> skew({{1., 0.5 + s.rank}, {0., 1.}});
  const Multigrid<double> cycle(Operator<double>(s.space, Laplace(skew)));
  Vector<double> x(s.space), y(s.space);
  check_throws("Tvmult of multigrid for tensors that are not symmetric", "symmetric",
               [&] { cycle.Tvmult(y, x); });
}

/// Each rank has a matrix of its own size.
void check_serial_objects(const Setting &s)
{
  CsrArrays<double> arrays{s.rank + 1, {0}, {}, {}};
  for (unsigned int row = 0; row <= s.rank; ++row) {
    arrays.row_starts.push_back(row + 1);
    arrays.columns.push_back(row);
    arrays.values.push_back(3);
  }
  HostVector x(s.rank + 1), y(s.rank + 1);
  x = 2;
  SparseMatrix<double>(s.device, arrays).vmult(y, x);
  check("a serial matrix is each rank's own", y.l1_norm() == 6 * (s.rank + 1));
}

void run_case(const Settings &settings)
{
  const Setting setting(settings);
  check_storage(setting);
  check_long_rows(setting);
  check_errors(setting);
  check_data_by_rank(setting);
  check_serial_objects(setting);
}

const Driver driver("crews", run_case);
} // namespace lobatto::testing::crews
