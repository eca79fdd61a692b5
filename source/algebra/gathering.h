#pragma once

#include "algebra/dof_table.h"

#include <numeric>
#include <vector>

namespace lobatto::internal
{
/// Several ranks hand what they have to the first of them, their host: the ranks that share a
/// device to their leader, or those of a small level of multigrid to fewer. A host counts what
/// arrives rank by rank. Calls that move data are collective, and throw on all ranks or none.
class Gathering
{
public:
  /// Each rank to the leader of its crew.
  explicit Gathering(Communicator ranks);

  /// Each rank to `hosts[rank]`.
  Gathering(Communicator ranks, std::vector<int> hosts);

  const Communicator &communicator() const { return ranks; }
  int host_of(const int rank) const { return hosts[rank]; }
  bool is_host() const { return host_of(ranks.rank()) == ranks.rank(); }

  /// Returns what each rank has sent here.
  template <typename T>
  std::vector<std::vector<T>> send_to_host(std::vector<T> items) const
  {
    std::vector<std::vector<T>> outgoing(ranks.size());
    outgoing[host_of(ranks.rank())] = std::move(items);
    return ranks.exchange(outgoing);
  }

  /// Returns `replies[r]` of its host to each rank r.
  template <typename T>
  std::vector<T> reply(const std::vector<std::vector<T>> &replies) const
  {
    return std::move(ranks.exchange(replies)[host_of(ranks.rank())]);
  }

  /// Where the items of each rank start on this host, and last their number.
  std::vector<Size> starts(Size n_items) const;

  /// For much data, of which no further copy is made within a crew.
  void collect(const RowStream &stream) const;

  /// `gathered` gets the items of all ranks, one after the other.
  template <typename Array>
  void concatenate(const Array &items, Array &gathered) const
  {
    using T = typename Array::value_type;
    const Size total = starts(items.size()).back();
    ranks.agree([&] { gathered.resize(total); });
    collect(rows_of_type<T>(
        items.size(), 1,
        [&](const Size first, const Size count, T *to) { std::copy_n(&items[first], count, to); },
        [&](const Size first, const Size count, const T *from) {
          std::copy_n(from, count, &gathered[first]);
        }));
  }

  /// The names of all that go to this rank's host, in their order there.
  OwnedNames names_on_host(const OwnedNames &own) const;

private:
  Communicator ranks;
  std::vector<int> hosts;
  bool is_by_crew;
};

/// A table of DoFs as its host has it, and the way there.
struct GatheredDofs
{
  /// Collective.
  GatheredDofs(const Gathering &gathering, const DofTable &spread);

  /// The host's number for a DoF of this rank.
  Index operator()(const Index dof) const
  {
    return dof < n_owned ? first_owned + dof : dof != no_index ? ghosts[dof - n_owned] : no_index;
  }

  Index n_on_host() const { return n_all; }

  /// Empty, but on a host.
  DofTable table;

private:
  Index n_owned, first_owned, n_all;
  std::vector<Index> ghosts;
};
} // namespace lobatto::internal
