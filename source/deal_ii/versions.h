#pragma once

// The differences between the supported versions of deal.II are bridged here, but for the base
// class that the public headers need: see lobatto/deal_ii_versions.h.

#include <deal.II/base/config.h>

#include <deal.II/base/geometry_info.h>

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

/// Which vertex of the other face of a periodic pair is this one of the first. Both count in their
/// faces' own order, and `orientation` is from the triangulation's map.
template <int dim, typename Cell, typename Orientation>
unsigned int periodic_vertex([[maybe_unused]] const Cell &cell,
                             [[maybe_unused]] const unsigned int face, const unsigned int vertex,
                             const Orientation orientation)
{
#if DEAL_II_VERSION_GTE(9, 6, 0)
  unsigned int image = 0;
  while (cell->reference_cell().standard_to_real_face_vertex(image, face, orientation) != vertex)
    ++image;
  return image;
#else
  if constexpr (dim == 3)
    return dealii::GeometryInfo<3>::real_to_standard_face_vertex(vertex, orientation[0],
                                                                 orientation[1], orientation[2]);
  else
    return orientation[1] ? 1 - vertex : vertex;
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
