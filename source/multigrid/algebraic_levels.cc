#include "multigrid/algebraic_levels.h"

#include "multigrid/aggregation.h"
#include "operators/assembly.h"

#include <cmath>
#include <numeric>

namespace lobatto::internal
{
namespace
{
/// `rows_by_position` has the ghosts too. Not collective.
RowAssembler assemble_rows(const MatrixFreeOperator<double> &matrix,
                           const std::vector<Index> &rows_by_position)
{
  RowAssembler result(groups_by_element(matrix, rows_by_position, rows_by_position.size()));
  RowAssembler::Rows rows;
  for (const auto &term : matrix.terms())
    term->for_each_matrix([&](const ElementMatrix &element) {
      rows.clear();
      for (const Index position : element.positions)
        rows.push_back(rows_by_position[position]);
      result.add(rows, element.entries.data());
    });
  return result;
}

/// By row of `modes`. A constrained DoF gets the entry of a free one nearby, since a 1 could
/// outweigh all else in its aggregate. Collective.
std::vector<double> filled_diagonal(const MatrixFreeOperator<double> &matrix,
                                    const NearNullSpace &modes, const unsigned char *is_constrained,
                                    RowAssembler &rows)
{
  std::vector<double> diagonal(modes.row_positions.size());
  double nearby = 0;
  for (Index row = 0; row < rows.size() && nearby == 0; ++row)
    nearby = rows.diagonal(row);
  const double elsewhere = matrix.space->communicator().max(nearby);
  nearby = nearby > 0 ? nearby : elsewhere;
  for (Index row = 0; row < diagonal.size(); ++row) {
    if (is_constrained[modes.row_positions[row]] != 0)
      rows.diagonal(row) = nearby;
    diagonal[row] = rows.diagonal(row);
    nearby = diagonal[row] > 0 ? diagonal[row] : nearby;
  }
  return diagonal;
}

/// An aggregate that is a whole loose part has round-off for its energy. Its row gets the diagonal
/// that it would have with no cancellation. Returns the level's diagonal.
std::vector<double> regularise(AggregatedLevel &level, const GlobalIndex first_row,
                               const std::vector<double> &fine_diagonal)
{
  HostRows<double> &matrix = level.matrix;
  std::vector<double> diagonal(matrix.row_starts.size() - 1);
  visit_entries(level.prolongation,
                [&](const Size row, const GlobalIndex column, const double weight) {
                  if (column - first_row < diagonal.size())
                    diagonal[column - first_row] += weight * weight * fine_diagonal[row];
                });
  for (Size row = 0; row < diagonal.size(); ++row) {
    double &entry = matrix.values[matrix.row_starts[row]];
    if (std::abs(entry) <= 1e-13 * diagonal[row] || entry == 0)
      entry = diagonal[row] > 0 ? diagonal[row] : fine_diagonal[0];
    diagonal[row] = entry;
  }
  return diagonal;
}

/// Constrained DoFs get no entries.
HostRows<double> in_order_of_positions(const HostRows<double> &rows,
                                       const std::vector<Index> &rows_by_position,
                                       const unsigned char *is_constrained)
{
  HostRows<double> result{rows.n_columns};
  result.columns.reserve(rows.columns.size());
  result.values.reserve(rows.values.size());
  for (Size position = 0; position + 1 < rows.row_starts.size(); ++position) {
    const Index row = rows_by_position[position];
    for (Size k = rows.row_starts[row];
         is_constrained[position] == 0 && k < rows.row_starts[row + 1]; ++k) {
      result.columns.push_back(rows.columns[k]);
      result.values.push_back(rows.values[k]);
    }
    result.row_starts.push_back(result.columns.size());
  }
  return result;
}

HostRows<double> empty_rows(const Size n_rows)
{
  return {0, std::vector<GlobalIndex>(n_rows + 1)};
}

/// Gives the ranks with no rows as many levels as the one that has them, with the same blocks.
/// Collective.
void match_storing_rank(const Communicator &ranks, std::vector<AggregatedLevel> &levels)
{
  levels.resize(static_cast<Size>(ranks.max(double(levels.size()))));
  for (AggregatedLevel &level : levels)
    for (HostRows<double> *rows : {&level.matrix, &level.prolongation})
      for (unsigned int *size : {&rows->block_height, &rows->block_width})
        *size = static_cast<unsigned int>(ranks.max(double(*size)));
}

CoarseSystem system_of(const Layout &layout, const HostRows<double> &rows, const bool is_symmetric)
{
  CoarseSystem system{layout,
                      std::vector<Index>(layout->n_owned),
                      {},
                      is_symmetric ? CoarseSystem::Factor::band : CoarseSystem::Factor::lu};
  std::iota(system.unknowns.begin(), system.unknowns.end(), 0);
  visit_entries(rows, [&](const Size row, const GlobalIndex column, const double value) {
    if (layout->owned[row] >= column || !is_symmetric)
      system.entries.push_back({Index(layout->owned[row]), Index(column), value});
  });
  return system;
}

/// Collective.
std::vector<AggregatedLevel> aggregate_on_host(const MatrixFreeOperator<double> &matrix,
                                               NearNullSpace &modes, const Index max_size)
{
  const FunctionSpace &space = *matrix.space;
  const Communicator &ranks = space.communicator();
  const std::vector<GlobalIndex> by_position = number_globally(space, modes.row_positions);
  std::vector<Index> rows_by_position(by_position.size());
  std::iota(rows_by_position.begin(), rows_by_position.end(), 0);
  for (Index row = 0; row < space.n_owned(); ++row)
    rows_by_position[modes.row_positions[row]] = row;
  std::vector<int> numbers(by_position.size());
  for (Size position = 0; position < numbers.size(); ++position)
    numbers[rows_by_position[position]] = static_cast<int>(by_position[position]);

  std::optional<RowAssembler> rows;
  ranks.agree([&] { rows = assemble_rows(matrix, rows_by_position); });
  const OnHost is_constrained(space.backend(), space.restriction.is_constrained);
  std::vector<double> diagonal = filled_diagonal(matrix, modes, is_constrained.data(), *rows);
  std::vector<AggregatedLevel> levels =
      aggregate(ranks, {std::move(rows.value()), std::move(numbers), modes, max_size});
  for (AggregatedLevel &level : levels)
    diagonal = regularise(level, ranks.offset(level.matrix.row_starts.size() - 1), diagonal);
  if (!levels.empty())
    levels[0].prolongation =
        in_order_of_positions(levels[0].prolongation, rows_by_position, is_constrained.data());
  return levels;
}
} // namespace

AssembledLevels coarsen_algebraically(MatrixFreeOperator<double> &matrix, const Index max_size)
{
  const FunctionSpace &space = *matrix.space;
  const Communicator &ranks = space.communicator();
  require(space.layout()->size <= GlobalIndex(std::numeric_limits<int>::max()),
          "AMG takes at most 2^31 DoFs, but its first level has ", space.layout()->size, ".");
  NearNullSpace modes(space, matrix.traits().rigid_body_modes);
  std::vector<AggregatedLevel> levels;
  const bool has_rows = space.numbering.dofs.size() > 0;
  if (!matrix.is_symmetric() || ranks.n_ranks_with(has_rows) > 1 ||
      ranks.any(has_rows && space.backend().gpu() == nullptr))
    levels = aggregate_on_host(matrix, modes, max_size);
  else {
    ranks.agree([&] {
      if (space.n_owned() > 0)
        levels = aggregate_on_device(matrix, modes, max_size);
    });
    match_storing_rank(ranks, levels);
  }

  // Aggregation stalls where couplings are weak, and there the smoother is enough.
  constexpr Index max_stalled_size = 3000;
  const Index n_last = levels.empty() ? space.n_owned() : n_rows_of(levels.back().matrix);
  if (ranks.sum(GlobalIndex(n_last)) > std::max(max_size, max_stalled_size) || levels.empty())
    levels.push_back({empty_rows(0), empty_rows(n_last)});

  AssembledLevels result;
  for (AggregatedLevel &level : levels) {
    result.prolongations.push_back(std::move(level.prolongation));
    result.matrices.push_back(std::move(level.matrix));
  }
  const HostRows<double> &last = result.matrices.back();
  result.last =
      system_of(consecutive_layout(*space.layout(), n_rows_of(last)), last, matrix.is_symmetric());
  result.matrices.pop_back();
  return result;
}
} // namespace lobatto::internal
