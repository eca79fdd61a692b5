#include "size_limit.h"

#include "errors.h"

#include <deal.II/base/types.h>

#include <mpi.h>
#include <unistd.h>

#include <cmath>
#include <iomanip>
#include <limits>

namespace solve
{
namespace
{
double memory_of_all_nodes()
{
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int ranks_on_node = 1;
  MPI_Comm_size(node, &ranks_on_node);
  MPI_Comm_free(&node);

  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) / ranks_on_node;
  MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return bytes;
}
} // namespace

SizeLimit::SizeLimit(const Settings &settings, const bool solves_on_gpu)
    : available_bytes(memory_of_all_nodes())
{
  const bool is_vector = settings.equation.has_vector();
  dofs_per_cell =
      std::pow(settings.degree + (settings.is_discontinuous ? 1 : 0), settings.dimension) *
      (is_vector ? settings.dimension : 1);
  // Low estimates of the host's memory, so that no problem that fits is refused.
  const double mesh_bytes = settings.dimension == 3 ? 1000 : 400;
  bytes_per_cell = mesh_bytes + dofs_per_cell * (solves_on_gpu ? 20 : 70);
}

void SizeLimit::require_room_for(const double n_cells, const std::string &origin) const
{
  constexpr auto max_dofs = std::numeric_limits<dealii::types::global_dof_index>::max();
  const double n_dofs = n_cells * dofs_per_cell;
  const double bytes = n_cells * bytes_per_cell;
  if (bytes > available_bytes)
    fail(std::setprecision(3), origin, " makes the problem too large: about ", n_dofs,
         " DoFs need at least ", bytes / 1e9, " GB of memory, and there are ",
         available_bytes / 1e9, " GB.");
  if (n_dofs > static_cast<double>(max_dofs))
    fail(std::setprecision(3), origin, " makes the problem too large: it has about ", n_dofs,
         " DoFs, and this deal.II numbers at most ", max_dofs, ".");
}
} // namespace solve
