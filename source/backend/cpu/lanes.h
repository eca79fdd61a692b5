#pragma once

// Moves values between vectors and the lanes of an array of packs. One lane's numbers lie
// `Pack::lanes` apart.

#include "backend/cpu/simd.h"
#include "backend/portable/kernel_arguments.h"

#include <cstddef>
#include <utility>

namespace lobatto::internal::LOBATTO_ISA
{
template <typename Number>
LOBATTO_INLINE Number *lane_of(Pack<Number> *packs, const Index lane)
{
  return reinterpret_cast<Number *>(packs) + lane;
}

template <typename Number>
LOBATTO_INLINE Index lanes_in_use(const Size first, const Size end)
{
  return end - first < Pack<Number>::lanes ? end - first : Pack<Number>::lanes;
}

template <typename Number>
LOBATTO_INLINE void clear(Pack<Number> *packs, const Size n)
{
  for (Size i = 0; i < n; ++i)
    packs[i] = 0;
}

template <typename Number>
using LaneNumbers = std::make_index_sequence<Pack<Number>::lanes>;

/// The pack with `read(lane)` in each lane.
template <typename Number, typename Read, Size... lane>
LOBATTO_INLINE Pack<Number> from_lanes(const Read &read, std::index_sequence<lane...> /*lanes*/)
{
  return typename Pack<Number>::Register{read(lane)...};
}

/// Of each two blocks of `size` lanes, the second in `a` changes places with the first in `b`.
template <Size size, typename Number, Size... lane>
LOBATTO_INLINE void swap_blocks(Pack<Number> &a, Pack<Number> &b,
                                std::index_sequence<lane...> /*lanes*/)
{
  using Register = typename Pack<Number>::Register;
  const Register x = a.all, y = b.all;
  a = Register{((lane & size) == 0 ? x : y)[lane & ~size]...};
  b = Register{((lane & size) == 0 ? x : y)[lane | size]...};
}

/// Lane j of pack i becomes lane i of pack j. No round mixes moves inside and between the halves of
/// a register, for which AVX2 has no one instruction.
template <typename Number, Size size = Pack<Number>::lanes / 2>
LOBATTO_INLINE void transpose(Pack<Number> (&packs)[Pack<Number>::lanes])
{
#pragma GCC unroll 16
  for (Size i = 0; i < Pack<Number>::lanes; ++i)
    if ((i & size) == 0)
      swap_blocks<size>(packs[i], packs[i | size], LaneNumbers<Number>());
  if constexpr (size > 1)
    transpose<Number, size / 2>(packs);
}

/// How many entries of a row are moved in squares. The last square overlaps the one before, which
/// does not pay for a single entry.
template <typename Number>
LOBATTO_INLINE Size covered_by_squares(const Size n)
{
  constexpr Size lanes = Pack<Number>::lanes;
  return n < lanes ? 0 : n % lanes == 1 ? n - 1 : n;
}

/// Lane l of `*node(k)` becomes `row(l)[k]`, for as many k as there are lanes.
template <typename Number, typename Row, typename Node>
LOBATTO_INLINE void read_square(const Row &row, const Node &node)
{
  constexpr Size lanes = Pack<Number>::lanes;
  Pack<Number> square[lanes];
#pragma GCC unroll 16
  for (Size lane = 0; lane < lanes; ++lane)
    __builtin_memcpy(&square[lane], row(lane), sizeof(Pack<Number>));
  transpose(square);
#pragma GCC unroll 16
  for (Size k = 0; k < lanes; ++k)
    *node(k) = square[k];
}

/// Lane l of `nodes[i]` becomes `rows[l][i]`.
template <typename Number>
[[gnu::flatten]] void read_rows(const Number *const (&rows)[Pack<Number>::lanes], const Size n,
                                Pack<Number> *nodes)
{
  constexpr Size lanes = Pack<Number>::lanes;
  const Size covered = covered_by_squares<Number>(n);
  for (Size i = covered; i < n; ++i)
    nodes[i] =
        from_lanes<Number>([&](const Size lane) { return rows[lane][i]; }, LaneNumbers<Number>());
  for (Size next = 0; next < covered; next += lanes) {
    const Size first = next + lanes <= n ? next : n - lanes;
    read_square<Number>([&](const Size lane) { return rows[lane] + first; },
                        [&](const Size k) { return nodes + first + k; });
  }
}

/// The reverse, for the first so many lanes.
template <typename Number>
[[gnu::flatten]] void write_rows(Number *const (&rows)[Pack<Number>::lanes], const Index n_lanes,
                                 const Size n, Pack<Number> *nodes)
{
  constexpr Size lanes = Pack<Number>::lanes;
  const Size covered = n_lanes < lanes ? 0 : covered_by_squares<Number>(n);
  for (Size i = covered; i < n; ++i)
#pragma GCC unroll 16
    for (Index lane = 0; lane < n_lanes; ++lane)
      rows[lane][i] = lane_of(nodes, lane)[i * lanes];
  for (Size next = 0; next < covered; next += lanes) {
    const Size first = next + lanes <= n ? next : n - lanes;
    Pack<Number> square[lanes];
#pragma GCC unroll 16
    for (Size k = 0; k < lanes; ++k)
      square[k] = nodes[first + k];
    transpose(square);
#pragma GCC unroll 16
    for (Size lane = 0; lane < lanes; ++lane)
      __builtin_memcpy(rows[lane] + first, &square[lane], sizeof(Pack<Number>));
  }
}

/// `n` consecutive positions in each lane: see `ElementSpec::consecutive`.
template <typename Number>
struct LaneRows
{
  static constexpr Index lanes = Pack<Number>::lanes;

  /// `start(lane)` gives the first of each. Spare lanes repeat lane 0.
  template <typename Start>
  LOBATTO_INLINE LaneRows(const Index n_lanes, const Size n, const Start &start)
      : n_lanes(n_lanes), n(n)
  {
    for (Index lane = 0; lane < lanes; ++lane)
      starts[lane] = start(lane < n_lanes ? lane : 0);
  }

  /// It counts on elements that are mostly evenly spaced, and fetches the next ones too.
  void gather(const Number *source, Pack<Number> *nodes) const
  {
    const Number *rows[lanes];
    const std::ptrdiff_t ahead = lanes * (std::ptrdiff_t(starts[1]) - std::ptrdiff_t(starts[0]));
    for (Index lane = 0; lane < lanes; ++lane) {
      rows[lane] = source + starts[lane];
      for (Size i = 0; i < n; i += 64 / sizeof(Number))
        __builtin_prefetch(rows[lane] + ahead + i, 0, 2);
    }
    read_rows(rows, n, nodes);
  }

  void scatter(const Destination<Number> &destination, Pack<Number> *nodes) const
  {
    if (destination.exclusive == nullptr) {
      for (Index lane = 0; lane < n_lanes; ++lane)
        for (Size i = 0; i < n; ++i)
          destination.shared.owned[starts[lane] + i] += lane_of(nodes, lane)[i * lanes];
      return;
    }
    Number *rows[lanes];
    for (Index lane = 0; lane < lanes; ++lane)
      rows[lane] = destination.exclusive + starts[lane];
    write_rows(rows, n_lanes, n, nodes);
  }

  Index n_lanes;
  Size n, starts[lanes];
};

template <typename T>
LOBATTO_INLINE auto read_entry(const LocalVector<T> &source, const Index index)
{
  return __builtin_expect(index < source.n_owned, 1) ? source.owned[index]
                                                     : source.value_or_zero(index);
}

template <bool fused, typename Number>
LOBATTO_INLINE void finish_entry(const Destination<Number> &destination, const Number *source,
                                 const Size index, const Number value)
{
  if constexpr (fused)
    destination.update.out[index] = destination.update.result(index, source[index], value);
  else
    destination.exclusive[index] = value;
}

/// For an index that is not exclusive.
template <typename Number>
LOBATTO_INLINE void add_entry(const Destination<Number> &destination, const Index index,
                              const Number value)
{
  if (__builtin_expect(index < destination.shared.n_owned, 1))
    destination.shared.owned[index] += value;
  else if (index != no_index)
    destination.shared[index] += value;
}

template <bool fused, typename Number>
LOBATTO_INLINE void write_entry(const Destination<Number> &destination, const Number *source,
                                const Index index, const Number value)
{
  // Exclusive indices wrap around, so one comparison finds the usual case.
  if (index - destination.n_exclusive < destination.shared.n_owned - destination.n_exclusive)
    destination.shared.owned[index] += value;
  else if (index < destination.n_exclusive)
    finish_entry<fused>(destination, source, index, value);
  else if (index != no_index)
    destination.shared[index] += value;
}

/// The index lists in the lanes: `first`, and those that follow at steps of `step`.
template <typename Number>
struct LaneLists
{
  const IndexLists<Number> &lists;
  int dim, n_nodes_1d;
  Size first, step;
  Index n_lanes;
  /// The same in entries, which differ where the lists have several fields.
  Size first_entry = first * power(n_nodes_1d, dim), lane_step = step * power(n_nodes_1d, dim);

  /// `plain_indices`, if not null, replace the lists and their hanging nodes.
  template <typename T>
  [[gnu::flatten]] void gather(const LocalVector<T> source, Pack<Number> *nodes,
                               const Index *plain_indices = nullptr) const
  {
    constexpr Size lanes = Pack<Number>::lanes;
    const Size n_nodes = power(n_nodes_1d, dim);
    const Index *all = plain_indices != nullptr ? plain_indices : lists.indices;
    const Index *indices[lanes];
    for (Index lane = 0; lane < lanes; ++lane) // spare lanes repeat the first
      indices[lane] = all + first_entry + (lane < n_lanes ? lane : 0) * lane_step;
    for (Size i = 0; i < n_nodes; ++i)
      nodes[i] =
          from_lanes<Number>([&](const Size lane) { return read_entry(source, indices[lane][i]); },
                             LaneNumbers<Number>());
    if (plain_indices == nullptr && lists.masks != nullptr)
      resolve_hanging_nodes(nodes, false);
  }

  /// Overwrites `nodes`. Inlined into a kernel, its loop would run out of registers.
  template <bool fused>
  [[gnu::noinline]] void scatter(const Destination<Number> destination, const Number *source,
                                 Pack<Number> *nodes) const
  {
    if (lists.masks != nullptr)
      resolve_hanging_nodes(nodes, true);
    const Size n_nodes = power(n_nodes_1d, dim);
    for (Index lane = 0; lane < n_lanes; ++lane) {
      const Index *indices = lists.indices + first_entry + lane * lane_step;
      const Number *values = lane_of(nodes, lane);
      for (Size i = 0; i < n_nodes; ++i)
        write_entry<fused>(destination, source, indices[i], values[i * Pack<Number>::lanes]);
    }
  }

  /// The lists must have masks.
  void resolve_hanging_nodes(Pack<Number> *nodes, bool transpose) const;
};
} // namespace lobatto::internal::LOBATTO_ISA
