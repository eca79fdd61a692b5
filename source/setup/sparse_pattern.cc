#include "setup/sparse_pattern.h"

#include "backend/sparse_loops.h"

#include <algorithm>
#include <map>

namespace lobatto::internal
{
namespace
{
/// Consecutive columns of blocks that one rank owns.
struct OwnedRun
{
  GlobalIndex begin, end;
  int owner;
  /// Of `begin`, among its owner's blocks.
  Index position;
};

/// Collective.
void require_whole_blocks(const VectorLayout &layout, const unsigned int size, const char *what)
{
  layout.communicator.agree([&] {
    for (const auto &[begin, end] : layout.owned_ranges)
      require(begin % size == 0 && end % size == 0, "Blocks of ", size, " ", what,
              " do not fit the partition: a rank owns the ", what, " ", begin, " to ", end - 1,
              ".");
  });
}

/// The runs of all ranks, ascending. Collective.
std::vector<OwnedRun> gather_runs(const VectorLayout &domain, const unsigned int width)
{
  const Communicator &communicator = domain.communicator;
  std::vector<OwnedRun> own, all;
  Index position = 0;
  for (const auto &[begin, end] : domain.owned_ranges) {
    own.push_back({begin / width, end / width, communicator.rank(), position});
    position += (end - begin) / width;
  }
  for (const auto &runs : communicator.exchange(std::vector(communicator.size(), own)))
    all.insert(all.end(), runs.begin(), runs.end());
  std::sort(all.begin(), all.end(), [](const auto &a, const auto &b) { return a.begin < b.begin; });
  for (Size k = 0; k < all.size(); ++k)
    require(all[k].begin == (k > 0 ? all[k - 1].end : 0), "Column ",
            std::min(all[k].begin, k > 0 ? all[k - 1].end : 0) * width,
            " of the matrix is not owned by exactly one rank.");
  return all;
}

const OwnedRun &run_of(const std::vector<OwnedRun> &runs, const GlobalIndex column)
{
  return *std::partition_point(runs.begin(), runs.end(),
                               [&](const OwnedRun &run) { return run.end <= column; });
}

std::uint64_t hash(const std::vector<GlobalIndex> &indices)
{
  std::uint64_t sum = 0;
  for (Size k = 0; k < indices.size(); ++k)
    sum += scramble(indices[k] + (k << 32U));
  return scramble(sum);
}
} // namespace

template <typename Number>
SparsePattern::SparsePattern(Layout range_layout, Layout domain_layout,
                             const HostRows<Number> &host)
    : range(std::move(range_layout)),
      domain(domain_layout->fingerprint == range->fingerprint ? range : std::move(domain_layout)),
      height(host.block_height), width(host.block_width)
{
  require_whole_blocks(*range, height, "rows");
  require_whole_blocks(*domain, width, "columns");
  const std::vector<Index> local_columns = localize(host.columns);
  communicator().agree([&] { upload(host.row_starts, local_columns); });
  n_global_values = communicator().count(n_local_values());
  fingerprint = communicator().count(
      hash({range->fingerprint, domain->fingerprint, GlobalIndex(communicator().rank()), height,
            hash(host.row_starts), hash(host.columns), width}));
}

// Numbers the columns as this rank sees them, and plans the exchange of those that it does not own.
std::vector<Index> SparsePattern::localize(const std::vector<GlobalIndex> &global_columns)
{
  const std::vector<OwnedRun> runs = gather_runs(*domain, width);
  const int rank = communicator().rank(), n_ranks = communicator().size();
  std::vector<Index> local(global_columns.size(), no_index);
  std::map<std::pair<int, GlobalIndex>, Index> ghost_positions;
  for (Size k = 0; k < local.size(); ++k)
    if (const OwnedRun &run = run_of(runs, global_columns[k]); run.owner == rank)
      local[k] = run.position + (global_columns[k] - run.begin);
    else
      ghost_positions[{run.owner, global_columns[k]}];

  std::vector<std::vector<Index>> requests(n_ranks);
  std::vector<Index> n_ghosts_from(n_ranks);
  for (auto &[ghost, position] : ghost_positions) {
    const auto [owner, column] = ghost;
    const OwnedRun &run = run_of(runs, column);
    position = domain->n_owned / width + ghost_columns.size();
    ghost_columns.push_back(column);
    for (unsigned int j = 0; j < width; ++j)
      requests[owner].push_back((run.position + (column - run.begin)) * width + j);
    n_ghosts_from[owner] += width;
  }
  for (Size k = 0; k < local.size(); ++k)
    if (local[k] == no_index)
      local[k] = ghost_positions[{run_of(runs, global_columns[k]).owner, global_columns[k]}];

  const auto requested_by = communicator().exchange(requests);
  communicator().agree([&] { ghosts = GhostPlan(backend(), n_ghosts_from, requested_by); });
  return local;
}

void SparsePattern::upload(const std::vector<GlobalIndex> &row_starts,
                           const std::vector<Index> &local_columns)
{
  std::vector<Size> stored_starts = {0};
  std::vector<Index> stored_rows;
  for (Index row = 0; row + 1 < row_starts.size(); ++row)
    if (row_starts[row + 1] > row_starts[row]) {
      stored_rows.push_back(row);
      stored_starts.push_back(row_starts[row + 1]);
    }
  has_empty_or_split_rows = stored_starts.size() < row_starts.size();
  if (has_empty_or_split_rows)
    rows = Buffer(backend(), stored_rows);
  starts = Buffer(backend(), stored_starts);
  columns = Buffer(backend(), local_columns);
  if (backend().gpu() == nullptr)
    return;

  const Size block_size = Size(height) * width;
  std::vector<SparseTile> all = cut_into_tiles(stored_starts, block_size);
  const auto is_inner = [&](const SparseTile &tile) {
    const Index *first = local_columns.data() + tile.first_value / block_size;
    const Index *last = local_columns.data() + (tile.first_value + tile.n_values - 1) / block_size;
    return ghost_columns.empty() || *std::max_element(first, last + 1) * width < domain->n_owned;
  };
  n_inner_tiles = std::stable_partition(all.begin(), all.end(), is_inner) - all.begin();
  for (const SparseTile &tile : all)
    has_empty_or_split_rows = has_empty_or_split_rows || tile.n_whole_rows == 0;
  tiles = Buffer(backend(), all);
}

SparseView SparsePattern::view() const
{
  return {height,        width,       static_cast<Index>(starts.size() - 1),
          starts.data(), rows.data(), columns.data(),
          tiles.data()};
}

template <typename Number>
HostRows<Number> SparsePattern::download() const
{
  HostRows<Number> host{domain->size / width, {}, {}, {}, height, width};
  const std::vector<Size> stored_starts = starts.download();
  const std::vector<Index> stored_rows = rows.download();
  host.row_starts.resize(range->n_owned / height + 1);
  for (Size k = 0; k + 1 < stored_starts.size(); ++k)
    host.row_starts[(stored_rows.empty() ? k : stored_rows[k]) + 1] = stored_starts[k + 1];
  for (Size row = 1; row < host.row_starts.size(); ++row)
    host.row_starts[row] = std::max(host.row_starts[row], host.row_starts[row - 1]);

  const std::vector<GlobalIndex> owned = list_owned(*domain);
  const Size n_owned = owned.size() / width;
  host.columns.reserve(columns.size());
  for (const Size column : columns.download())
    host.columns.push_back(column < n_owned ? owned[column * width] / width
                                            : ghost_columns[column - n_owned]);
  return host;
}

std::vector<GlobalIndex> list_owned(const VectorLayout &layout)
{
  std::vector<GlobalIndex> indices;
  indices.reserve(layout.n_owned);
  for (const auto &[begin, end] : layout.owned_ranges)
    for (GlobalIndex i = begin; i < end; ++i)
      indices.push_back(i);
  return indices;
}

template SparsePattern::SparsePattern(Layout, Layout, const HostRows<float> &);
template SparsePattern::SparsePattern(Layout, Layout, const HostRows<double> &);
template HostRows<float> SparsePattern::download() const;
template HostRows<double> SparsePattern::download() const;
} // namespace lobatto::internal
