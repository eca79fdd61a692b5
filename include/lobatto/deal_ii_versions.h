#pragma once

// Every difference between the supported versions of deal.II is bridged here.

#include <deal.II/base/config.h>

#if DEAL_II_VERSION_GTE(9, 7, 0)
#include <deal.II/base/enable_observer_pointer.h>
#else
#include <deal.II/base/subscriptor.h>
#endif

/// @cond INTERNAL
namespace lobatto::internal
{
#if DEAL_II_VERSION_GTE(9, 7, 0)
using Subscriptor = dealii::EnableObserverPointer;

template <typename Mesh>
auto communicator_of(const Mesh &mesh)
{
  return mesh.get_mpi_communicator();
}
#else
using Subscriptor = dealii::Subscriptor;

template <typename Mesh>
auto communicator_of(const Mesh &mesh)
{
  return mesh.get_communicator();
}
#endif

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
/// @endcond
