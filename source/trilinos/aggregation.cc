#include "multigrid/aggregation.h"
#include "trilinos/trilinos_matrix.h"

#include <Epetra_CrsMatrix.h>
#include <Epetra_Export.h>
#include <Epetra_Map.h>
#include <Epetra_MpiComm.h>
#include <ml_epetra_utils.h>
#include <ml_include.h>

#include <numeric>
#include <set>

namespace lobatto::internal
{
namespace
{
/// What ML's C interface works on. It has a setting that the parameter lists lack.
struct MlObjects
{
  MlObjects(MPI_Comm ranks, const int max_levels)
  {
    ML_Create2(&ml, max_levels, ranks);
    ML_Aggregate_Create(&settings);
  }

  MlObjects(const MlObjects &) = delete;
  MlObjects &operator=(const MlObjects &) = delete;

  ~MlObjects()
  {
    ML_Aggregate_Destroy(&settings);
    ML_Destroy(&ml);
  }

  ML *ml = nullptr;
  ML_Aggregate *settings = nullptr;
};

/// With no smoothers.
struct MlHierarchy : MlObjects
{
  /// Collective.
  MlHierarchy(Epetra_CrsMatrix &matrix, MPI_Comm ranks, AggregationInput &input)
      : MlObjects(ranks, max_algebraic_levels)
  {
    ML_Operator_WrapEpetraCrsMatrix(&matrix, &ml->Amat[0]);
    // Aggregates that end with their rank would leave out a stiff node whose like are elsewhere.
    if (matrix.Comm().NumProc() > 1)
      ML_Aggregate_Set_CoarsenScheme_MIS(settings);
    else
      ML_Aggregate_Set_CoarsenScheme_Uncoupled(settings);
    ML_Aggregate_Set_MaxCoarseSize(settings, static_cast<int>(input.max_size));
    ML_Aggregate_Set_NullSpace(settings, input.modes.block_size, input.modes.n_modes,
                               input.modes.modes.data(), matrix.NumMyRows());
    ML_Aggregate_Set_Threshold(settings, first_strength_threshold);
    // Dropping entries while it smooths the prolongation would lose the near null space.
    settings->drop_tol_for_smoothing = 0;
    ML_Set_SpectralNormScheme_Calc(ml);
    ML_Set_SpectralNorm_Iterations(ml, n_damping_steps);
    // Each set-up then gives the same levels.
    ML_set_random_seed(1 + matrix.Comm().MyPID());
    n_levels = ML_Gen_MGHierarchy_UsingAggregation(ml, 0, ML_INCREASING, settings);
  }

  int n_levels;
};

/// Collective.
std::vector<GlobalIndex> global_columns(ML_Operator &matrix, const Epetra_Comm &ranks)
{
  int n_owned = matrix.invec_leng, end = 0;
  ranks.ScanSum(&n_owned, &end, 1);
  ML_CommInfoOP *plan = matrix.getrow->pre_comm;
  // ML sends only doubles.
  std::vector<double> numbers(n_owned + 1 +
                              (plan != nullptr ? ML_CommInfoOP_Compute_TotalRcvLength(plan) : 0));
  std::iota(numbers.begin(), numbers.begin() + n_owned, end - n_owned);
  if (plan != nullptr)
    ML_exchange_bdry(numbers.data(), plan, n_owned, matrix.comm, ML_OVERWRITE, nullptr);
  return {numbers.begin(), numbers.end()};
}

/// The rows of a square matrix start with their diagonal. Collective.
HostRows<double> copy_rows(ML_Operator &matrix, const Epetra_Comm &ranks, const bool is_square)
{
  const std::vector<GlobalIndex> numbers = global_columns(matrix, ranks);
  std::vector<int> columns(256);
  std::vector<double> values(columns.size());
  HostRows<double> rows;
  rows.columns.reserve(std::max(matrix.N_nonzeros, 0));
  rows.values.reserve(rows.columns.capacity());
  for (int row = 0; row < matrix.outvec_leng; ++row) {
    int length = 0;
    while (ML_Operator_Getrow(&matrix, 1, &row, int(columns.size()), columns.data(), values.data(),
                              &length) == 0) {
      columns.resize(2 * columns.size());
      values.resize(columns.size());
    }
    if (is_square) {
      rows.columns.push_back(numbers[row]);
      rows.values.push_back(0);
    }
    for (int k = 0; k < length; ++k)
      if (is_square && columns[k] == row)
        rows.values[rows.row_starts.back()] += values[k];
      else if (values[k] != 0) {
        rows.columns.push_back(numbers[columns[k]]);
        rows.values.push_back(values[k]);
      }
    rows.row_starts.push_back(rows.columns.size());
  }
  return rows;
}

/// The sum of the ranks' `parts`. Its foreign columns come in whole blocks and in order, or ML
/// would end the program. Collective.
std::unique_ptr<Epetra_CrsMatrix> sum_at_owners(const Epetra_CrsMatrix &parts,
                                                const Epetra_Map &owned, const int block_size)
{
  const Epetra_Export to_owners(parts.RowMap(), owned);
  std::set<int> foreign_blocks;
  {
    Epetra_CrsGraph pattern(Copy, owned, 0);
    pattern.Export(parts.Graph(), to_owners, Insert);
    pattern.FillComplete();
    for (int k = 0; k < pattern.ColMap().NumMyElements(); ++k)
      if (const int column = pattern.ColMap().GID(k); !owned.MyGID(column))
        foreign_blocks.insert(column / block_size);
  }
  std::vector<int> columns(owned.NumMyElements());
  std::iota(columns.begin(), columns.end(), owned.MinMyGID());
  for (const int block : foreign_blocks)
    for (int k = 0; k < block_size; ++k)
      columns.push_back(block * block_size + k);
  auto sum = std::make_unique<Epetra_CrsMatrix>(
      Copy, owned, Epetra_Map(-1, int(columns.size()), columns.data(), 0, owned.Comm()), 0);
  sum->Export(parts, to_owners, Add);
  sum->FillComplete();
  return sum;
}

/// Collective over the ranks that have rows.
std::vector<AggregatedLevel> run_ml(const Epetra_MpiComm &ranks, AggregationInput &input)
{
  RowAssembler &rows = input.matrix;
  const Epetra_Map owned(-1, int(input.modes.row_positions.size()), 0, ranks),
      known(-1, int(input.numbers.size()), input.numbers.data(), 0, ranks);
  const bool is_alone = ranks.NumProc() == 1;
  Epetra_CrsMatrix own(View, is_alone ? owned : known, is_alone ? owned : known, 0);
  for (Index row = 0; row < rows.size(); ++row)
    own.InsertMyValues(int(row), rows.graph.starts[row + 1] - rows.graph.starts[row],
                       &rows.values[rows.graph.starts[row]],
                       &rows.graph.columns[rows.graph.starts[row]]);
  own.FillComplete(owned, owned);
  const auto sum = is_alone ? nullptr : sum_at_owners(own, owned, input.modes.block_size);

  const MlHierarchy hierarchy(sum ? *sum : own, ranks.Comm(), input);
  const ML &ml = *hierarchy.ml;
  std::vector<AggregatedLevel> levels;
  for (int level = 1; level < hierarchy.n_levels; ++level)
    levels.push_back(
        {copy_rows(ml.Amat[level], ranks, true), copy_rows(ml.Pmat[level], ranks, false)});
  return levels;
}

int get_graph_row(ML_Operator *matrix, int /*n_rows*/, int *rows, const int room, int *columns,
                  double *values, int *lengths)
{
  const Graph &graph = *static_cast<const Graph *>(ML_Get_MyGetrowData(matrix));
  const int length = graph.starts[*rows + 1] - graph.starts[*rows];
  if (length > room)
    return 0;
  std::copy_n(&graph.columns[graph.starts[*rows]], length, columns);
  std::fill_n(values, length, 1);
  *lengths = length;
  return 1;
}
} // namespace

Graph aggregate_nodes(Graph strong)
{
  start_mpi_for_trilinos();
  const MlObjects objects(MPI_COMM_SELF, 2);
  const int n = static_cast<int>(strong.n_rows());
  ML_Init_Amatrix(objects.ml, 0, n, n, &strong);
  ML_Set_Amatrix_Getrow(objects.ml, 0, get_graph_row, nullptr, n);
  ML_Aggregate_Set_MaxLevels(objects.settings, 2);
  ML_Aggregate_Set_StartLevel(objects.settings, 0);
  ML_Aggregate_Set_CurrentLevel(objects.settings, 0);
  ML_Operator *tentative = &objects.ml->Pmat[1];
  Graph aggregates{Index(ML_Aggregate_CoarsenUncoupled(objects.settings, &objects.ml->Amat[0],
                                                       &tentative, objects.ml->comm))};
  for (int node = 0; node < n; ++node) {
    int column = 0, length = 0;
    double value = 0;
    ML_Operator_Getrow(tentative, 1, &node, 1, &column, &value, &length);
    if (length > 0)
      aggregates.columns.push_back(column);
    aggregates.end_row();
  }
  return aggregates;
}

std::vector<AggregatedLevel> aggregate(const Communicator &ranks, AggregationInput input)
{
  start_mpi_for_trilinos();
  // The others, such as a crew's followers, would poll in each of ML's many reductions.
  const bool takes_part = input.matrix.size() > 0;
  const bool is_split = ranks.n_ranks_with(takes_part) > 1;
  MPI_Comm working = MPI_COMM_SELF;
  if (is_split)
    MPI_Comm_split(ranks.get(), takes_part ? 0 : 1, 0, &working);
  const std::unique_ptr<MPI_Comm, int (*)(MPI_Comm *)> release(is_split ? &working : nullptr,
                                                               MPI_Comm_free);
  // ML refuses a null pointer, even from a rank that owns no row.
  input.modes.modes.push_back(0);

  std::vector<AggregatedLevel> levels;
  ranks.agree([&] {
    if (takes_part)
      levels = run_ml(Epetra_MpiComm(working), input);
  });
  levels.resize(static_cast<Size>(ranks.max(double(levels.size()))));
  return levels;
}
} // namespace lobatto::internal
