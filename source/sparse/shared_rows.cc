#include "sparse/shared_rows.h"

#include "algebra/gathering.h"

#include <numeric>

namespace lobatto::internal
{
namespace
{
std::vector<GlobalIndex> row_lengths(const std::vector<GlobalIndex> &starts)
{
  std::vector<GlobalIndex> lengths(starts.size() - 1);
  std::transform(starts.begin() + 1, starts.end(), starts.begin(), lengths.begin(), std::minus());
  return lengths;
}

std::vector<GlobalIndex> row_starts(const std::vector<GlobalIndex> &lengths)
{
  std::vector<GlobalIndex> starts(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
  return starts;
}

template <typename T>
std::vector<T> share_of(const Communicator &ranks, const std::vector<T> &stored, const Size n_items)
{
  std::vector<T> own;
  ranks.agree([&] { own.resize(n_items); });
  ranks.distribute(rows_of_type<T>(
      n_items, 1,
      [&](const Size first, const Size count, T *to) { std::copy_n(&stored[first], count, to); },
      [&](const Size first, const Size count, const T *from) {
        std::copy_n(from, count, &own[first]);
      }));
  return own;
}
} // namespace

template <typename Number>
HostRows<Number> rows_to_leader(const Communicator &ranks, HostRows<Number> own)
{
  if (ranks.crew() == nullptr)
    return own;
  const Gathering gathering(ranks);
  HostRows<Number> stored{own.n_columns, {}, {}, {}, own.block_height, own.block_width};
  std::vector<GlobalIndex> lengths;
  gathering.concatenate(row_lengths(own.row_starts), lengths);
  stored.row_starts = row_starts(lengths);
  gathering.concatenate(own.columns, stored.columns);
  gathering.concatenate(own.values, stored.values);
  return stored;
}

template <typename Number>
HostRows<Number> rows_from_leader(const VectorLayout &range, HostRows<Number> stored)
{
  const Communicator &ranks = range.communicator;
  if (ranks.crew() == nullptr)
    return stored;
  HostRows<Number> own{stored.n_columns, {}, {}, {}, stored.block_height, stored.block_width};
  own.row_starts = row_starts(
      share_of(ranks, row_lengths(stored.row_starts), range.user_owned.size() / own.block_height));
  const Size n_blocks = own.row_starts.back();
  own.columns = share_of(ranks, stored.columns, n_blocks);
  own.values = share_of(ranks, stored.values, n_blocks * own.block_height * own.block_width);
  return own;
}

template HostRows<float> rows_to_leader(const Communicator &, HostRows<float>);
template HostRows<double> rows_to_leader(const Communicator &, HostRows<double>);
template HostRows<float> rows_from_leader(const VectorLayout &, HostRows<float>);
template HostRows<double> rows_from_leader(const VectorLayout &, HostRows<double>);
} // namespace lobatto::internal
