#pragma once

// Smoothed aggregation. Trilinos chooses the aggregates, and multiplies the matrices too unless one
// GPU has the whole level. There ML's one core would take longer than all else in a program.

#include "multigrid/near_null_space.h"
#include "operators/matrix_free_operator.h"
#include "sparse/host_rows.h"
#include "sparse/row_assembler.h"

namespace lobatto::internal
{
/// Two nodes may share an aggregate if some |a_ij| / √(a_ii a_jj) between them reaches this, which
/// ends aggregates where the coefficient jumps. It is halved on each level.
constexpr double first_strength_threshold = 0.02;
constexpr int max_algebraic_levels = 12;
/// Lanczos steps for the eigenvalue that damps the smoothing of a prolongation.
constexpr int n_damping_steps = 6;

/// A rank's rows of a level, and of the prolongation from it.
struct AggregatedLevel
{
  HostRows<double> matrix, prolongation;
};

/// For a matrix that is all on this rank's device. The first prolongation's rows are positions.
std::vector<AggregatedLevel> aggregate_on_device(MatrixFreeOperator<double> &matrix,
                                                 const NearNullSpace &modes, Index max_size);

// The rest is defined in trilinos/.

/// A row for each node of a symmetric graph, with its aggregate. A node with no neighbour has none.
Graph aggregate_nodes(Graph strong);

/// One rank's part.
struct AggregationInput
{
  /// The sum over this rank's cells: the rows of `modes`, then those of other ranks.
  RowAssembler matrix;
  /// The global number of each row. The owned ones are consecutive.
  std::vector<int> numbers;
  NearNullSpace &modes;
  Index max_size;
};

/// A matrix's rows start with their diagonal. Ranks with no rows get empty levels. Collective.
std::vector<AggregatedLevel> aggregate(const Communicator &ranks, AggregationInput input);
} // namespace lobatto::internal
