#pragma once

// The differences between the supported versions of deal.II are bridged here, but for the base
// class that the public headers need: see lobatto/deal_ii_versions.h.

#include <deal.II/base/config.h>

// A macro, since an alias would need deal.II's large multigrid headers here.
#if DEAL_II_VERSION_GTE(9, 8, 0)
#define LOBATTO_COARSENING_TRANSFER(dim, Vector)                                                   \
  dealii::MGTransferMatrixFree<dim, typename Vector::value_type>
#else
#define LOBATTO_COARSENING_TRANSFER(dim, Vector) dealii::MGTransferGlobalCoarsening<dim, Vector>
#endif

namespace lobatto::internal
{
template <typename Triangulation>
auto communicator_of(const Triangulation &mesh)
{
#if DEAL_II_VERSION_GTE(9, 7, 0)
  return mesh.get_mpi_communicator();
#else
  return mesh.get_communicator();
#endif
}

template <typename Constraints, typename IndexSet>
void reinit_constraints(Constraints &constraints, [[maybe_unused]] const IndexSet &owned,
                        const IndexSet &relevant)
{
  constraints.clear();
#if DEAL_II_VERSION_GTE(9, 6, 0)
  constraints.reinit(owned, relevant);
#else
  constraints.reinit(relevant);
#endif
}
} // namespace lobatto::internal
