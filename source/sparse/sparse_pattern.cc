#include "sparse/sparse_pattern.h"

#include "backend/portable/random.h"
#include "backend/sparse_loops.h"

#include <algorithm>
#include <set>

namespace lobatto::internal
{
namespace
{
/// Collective.
void require_whole_blocks(const VectorLayout &layout, const unsigned int size, const char *what)
{
  layout.communicator.agree([&] {
    for (const auto &[begin, end] : layout.user_owned.ranges())
      require(begin % size == 0 && end % size == 0, "Blocks of ", size, " ", what,
              " do not fit the partition: a rank owns the ", what, " ", begin, " to ", end - 1,
              ".");
  });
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
  n_global_values = communicator().sum(n_local_values());
  fingerprint = communicator().sum(
      hash({range->fingerprint, domain->fingerprint, GlobalIndex(communicator().rank()), height,
            hash(host.row_starts), hash(host.columns), width}));
}

// Numbers the columns as this rank sees them, and plans the exchange of those that it does not own.
std::vector<Index> SparsePattern::localize(const std::vector<GlobalIndex> &global_columns)
{
  DofTable table(communicator(), domain->owned);
  std::set<GlobalIndex> foreign;
  for (const GlobalIndex column : global_columns)
    if (table.owned().find(column * width) == no_index)
      foreign.insert(column);
  // A block has one owner, so its columns stay together.
  for (const GlobalIndex column : foreign)
    for (unsigned int j = 0; j < width; ++j)
      table.find_or_add(column * width + j);
  table.find_owners(domain->size, "Column");

  std::vector<Index> ghost_positions;
  ghosts = plan_ghosts(backend(), table, nullptr, ghost_positions);
  const auto local_number = [&](const GlobalIndex column) {
    const Index dof = table.find(column * width);
    return (dof < table.n_owned() ? dof : ghost_positions[dof - table.n_owned()]) / width;
  };
  ghost_columns.resize(foreign.size());
  for (const GlobalIndex column : foreign)
    ghost_columns[local_number(column) - table.n_owned() / width] = column;
  std::vector<Index> local(global_columns.size());
  std::transform(global_columns.begin(), global_columns.end(), local.begin(), local_number);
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

  const OwnedNames &owned = domain->owned;
  const Size n_owned = owned.size() / width;
  host.columns.reserve(columns.size());
  for (const Size column : columns.download())
    host.columns.push_back(column < n_owned ? owned[column * width] / width
                                            : ghost_columns[column - n_owned]);
  return host;
}

template SparsePattern::SparsePattern(Layout, Layout, const HostRows<float> &);
template SparsePattern::SparsePattern(Layout, Layout, const HostRows<double> &);
template HostRows<float> SparsePattern::download() const;
template HostRows<double> SparsePattern::download() const;
} // namespace lobatto::internal
