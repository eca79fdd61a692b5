#pragma once

// The vectors of deal.II that Lobatto's calls take.

#include "deal_ii/index_sets.h"

#include <deal.II/lac/block_vector.h>
#include <deal.II/lac/la_parallel_block_vector.h>
#include <deal.II/lac/la_parallel_vector.h>
#include <deal.II/lac/petsc_block_vector.h>
#include <deal.II/lac/petsc_vector.h>
#include <deal.II/lac/trilinos_parallel_block_vector.h>
#include <deal.II/lac/trilinos_vector.h>
#include <deal.II/lac/vector.h>

#if defined(DEAL_II_WITH_PETSC) && !defined(DEAL_II_PETSC_WITH_COMPLEX)
#define LOBATTO_FOR_PETSC(apply, Kind) apply(dealii::PETScWrappers::MPI::Kind)
#else
#define LOBATTO_FOR_PETSC(apply, Kind)
#endif

// clang-format off
#define LOBATTO_FOR_EACH_HOST_VECTOR(apply)    \
  apply(dealii::Vector<float>)                 \
  apply(dealii::Vector<double>)                \
  apply(DistributedVector<float>)              \
  apply(DistributedVector<double>)             \
  apply(dealii::TrilinosWrappers::MPI::Vector) \
  LOBATTO_FOR_PETSC(apply, Vector)
#define LOBATTO_FOR_EACH_BLOCK_VECTOR(apply)                      \
  apply(dealii::BlockVector<float>)                               \
  apply(dealii::BlockVector<double>)                              \
  apply(dealii::LinearAlgebra::distributed::BlockVector<float>)   \
  apply(dealii::LinearAlgebra::distributed::BlockVector<double>)  \
  apply(dealii::TrilinosWrappers::MPI::BlockVector)               \
  LOBATTO_FOR_PETSC(apply, BlockVector)
// clang-format on

namespace lobatto::internal
{
template <typename Number>
using DistributedVector = dealii::LinearAlgebra::distributed::Vector<Number>;

template <typename HostVector>
constexpr bool is_serial =
    std::is_same_v<HostVector, dealii::Vector<typename HostVector::value_type>> ||
    std::is_same_v<HostVector, dealii::BlockVector<typename HostVector::value_type>>;

template <typename HostVector>
constexpr bool is_native =
    std::is_same_v<HostVector, dealii::Vector<typename HostVector::value_type>> ||
    std::is_same_v<HostVector, DistributedVector<typename HostVector::value_type>>;

/// Gives the vector the partition of `layout`, with no ghost entries.
template <typename HostVector>
void initialize_host_vector(const VectorLayout &layout, HostVector &vector)
{
  if constexpr (is_serial<HostVector>)
    vector.reinit(layout.size);
  else if constexpr (is_native<HostVector>) {
    if (layout.communicator.size() == 1)
      vector.reinit(layout.size);
    else
      vector.reinit(owned_set(layout), layout.communicator.original());
  } else
    vector.reinit(owned_set(layout), layout.communicator.original());
}
} // namespace lobatto::internal
