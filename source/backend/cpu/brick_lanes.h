#pragma once

// Moves bricks between vectors and the lanes of an array of packs, x fastest.

#include "backend/cpu/lanes.h"
#include "backend/portable/brick_layout.h"

namespace lobatto::internal::LOBATTO_ISA
{
/// Fetches what the next gather and scatter of bricks will need, a little for each line that is
/// swept, so that the wait for memory overlaps the arithmetic.
template <typename Number>
struct Prefetcher
{
  static constexpr Size per_prefetch = 64 / sizeof(Number);

  LOBATTO_INLINE void step()
  {
    for (int k = 0; k < 4 && inner < n_inner; ++k, inner += per_prefetch) {
      __builtin_prefetch(next_inner_source + inner, 0, 2);
      __builtin_prefetch(inner_destination + inner, 1, 2);
    }
    // The shell's DoFs come in runs, so a sample of them reaches most of them.
    for (int k = 0; k < 4 && shell < n_shell; ++k, shell += 6) {
      if (const Index index = next_shell_indices[shell]; index < n_owned)
        __builtin_prefetch(source + index, 0, 2);
      if (const Index index = shell_indices[shell]; index < n_owned)
        __builtin_prefetch(shared_sums + index, 1, 2);
    }
  }

  Size n_inner = 0, n_shell = 0;
  const Number *next_inner_source = nullptr, *inner_destination = nullptr;
  const Index *next_shell_indices = nullptr, *shell_indices = nullptr;
  const Number *source = nullptr, *shared_sums = nullptr;
  Index n_owned = 0;
  Size inner = 0, shell = 0;
};

template <int dim, typename Number>
class BrickLanes
{
  using Values = Pack<Number>;
  static constexpr Size lanes = Values::lanes;

public:
  BrickLanes(const KroneckerWork<Number> &work, const int n)
      : work(work), n_lists(Size(work.lists.n_elements) * work.lists.n_components),
        n_inner(BrickLayout<dim>{n}.n_inner()), n_shell(BrickLayout<dim>{n}.n_shell())
  {
    const BrickLayout<dim> brick{n};
    for (int layer = 0, node = 0; layer < n; ++layer)
      for (int b = 0; b < (dim == 3 ? n : 1); ++b)
        for (int a = 0; a < n; ++a, ++node)
          (brick.on_shell(a, b, layer) ? shell_nodes[brick.shell_position(a, b, layer)]
                                       : inner_nodes[brick.inner_position(a, b, layer)]) = node;
    divide_shell(brick);
  }

  /// Takes the launch's lists from `first_list` on. Spare lanes repeat that one.
  void load(const Size first_list)
  {
    first = first_list;
    n_lanes = lanes_in_use<Number>(first, n_lists);
    for (Size lane = 0; lane < lanes; ++lane) {
      shells[lane] = shell_of(first + (lane < n_lanes ? lane : 0));
      inners[lane] = first_inner_of(first + (lane < n_lanes ? lane : 0));
    }
    for (Size k = 0; k < n_runs; ++k)
      runs[k].is_consecutive = is_consecutive(runs[k].start);
  }

  /// It counts on bricks that are mostly consecutive.
  template <bool fused>
  Prefetcher<Number> prefetcher() const
  {
    const Destination<Number> &destination = work.destination;
    const Size next = first + lanes + n_lanes <= n_lists ? first + lanes : first;
    return {n_lanes * n_inner,
            n_lanes * n_shell,
            work.source.owned + first_inner_of(next),
            (fused ? destination.update.out : destination.exclusive) + inners[0],
            shell_of(next),
            shells[0],
            work.source.owned,
            destination.shared.owned,
            work.source.n_owned};
  }

  [[gnu::flatten]] void gather(Values *nodes) const
  {
    const LocalVector<const Number> source = work.source;
    const Index *own_shells[lanes];
    const Number *own_inners[lanes];
    for (Size lane = 0; lane < lanes; ++lane) {
      own_shells[lane] = shells[lane];
      own_inners[lane] = source.owned + inners[lane];
    }
    const auto gather_run = [&](const auto &row, const unsigned short *where) {
      read_square<Number>(row, [&](const Size i) { return nodes + where[i]; });
    };
    for_shell(
        [&](const Size start, Size /*n_repeated*/) {
          gather_run([&](const Size lane) { return source.owned + own_shells[lane][start]; },
                     shell_nodes + start);
        },
        [&](const Size i) {
          nodes[shell_nodes[i]] = from_lanes<Number>(
              [&](const Size lane) { return read_entry(source, own_shells[lane][i]); },
              LaneNumbers<Number>());
        });
    for_each_inner_run([&](const Size start) {
      gather_run([&](const Size lane) { return own_inners[lane] + start; }, inner_nodes + start);
    });
  }

  /// A fused product goes through `spare`, so that the update runs over consecutive entries.
  template <bool fused>
  [[gnu::flatten]] void scatter(Values *nodes, Values *spare) const
  {
    const Destination<Number> destination = work.destination;
    const Number *source = work.source.owned;
    const Index *own_shells[lanes];
    Number *products[lanes];
    for (Size lane = 0; lane < lanes; ++lane) {
      own_shells[lane] = shells[lane];
      products[lane] =
          fused ? lane_of(spare, 0) + lane * n_inner : destination.exclusive + inners[lane];
    }
    const Size n_used = n_lanes;
    for_shell(
        [&](const Size start, const Size n_repeated) {
          Values run[lanes];
          for (Size i = 0; i < n_repeated; ++i)
            nodes[shell_nodes[start + i]] = 0;
          turn(nodes, shell_nodes + start, run);
#pragma GCC unroll 16
          for (Size lane = 0; lane < lanes; ++lane)
            if (lane < n_used) {
              Number *sums = destination.shared.owned + own_shells[lane][start];
              Values old;
              __builtin_memcpy(&old, sums, sizeof(Values));
              run[lane] += old;
              __builtin_memcpy(sums, &run[lane], sizeof(Values));
            }
        },
        [&](const Size i) {
          const Number *values = lane_of(nodes + shell_nodes[i], 0);
#pragma GCC unroll 16
          for (Size lane = 0; lane < lanes; ++lane)
            if (lane < n_used)
              add_entry(destination, own_shells[lane][i], values[lane]);
        });

    for_each_inner_run([&](const Size start) {
      Values run[lanes];
      turn(nodes, inner_nodes + start, run);
#pragma GCC unroll 16
      for (Size lane = 0; lane < lanes; ++lane)
        if (lane < n_used) {
          // Stores wait for their memory one after the other; prefetches do not.
          __builtin_prefetch(products[lane] + start + 3 * lanes, 1);
          __builtin_memcpy(products[lane] + start, &run[lane], sizeof(Values));
        }
    });
    for (Size lane = 0; fused && lane < n_used; ++lane)
      for (Size i = 0, n = n_inner, first_inner = inners[lane]; i < n; ++i)
        finish_entry<true>(destination, source, first_inner + i, products[lane][i]);
  }

private:
  /// `lanes` nodes inside a row of the shell. The first `n_repeated` are also in the run before.
  struct ShellRun
  {
    unsigned short start, n_repeated;
    bool is_consecutive;
  };

  /// Runs that overlap lie far apart in their list, since a load waits for a store that it
  /// overlaps.
  void divide_shell(const BrickLayout<dim> brick)
  {
    const Size covered = covered_by_squares<Number>(brick.n - 2);
    bool in_run[max_shell] = {};
    for (Size next = 0; next < covered; next += lanes) {
      const Size offset = next + lanes <= covered ? next : covered - lanes;
      const auto add_run = [&](const int a, const int b, const int layer) {
        const Size start = brick.shell_position(a, b, layer) + offset;
        runs[n_runs++] = {static_cast<unsigned short>(start),
                          static_cast<unsigned short>(next - offset), false};
        for (Size i = 0; i < lanes; ++i)
          in_run[start + i] = true;
      };
      for (int layer = 0; layer < brick.n; ++layer) {
        for (int b = 0; b < (dim == 3 ? brick.n : 1); ++b)
          if (brick.on_shell(1, b, layer))
            add_run(1, b, layer);
        if (dim == 3 && !brick.on_shell(1, 1, layer)) {
          add_run(0, 1, layer);
          add_run(brick.n - 1, 1, layer);
        }
      }
    }
    for (Size i = 0; i < n_shell; ++i)
      if (!in_run[i])
        singles[n_singles++] = i;
  }

  /// Whether each lane's run names owned DoFs, one after the other.
  LOBATTO_INLINE bool is_consecutive(const Size start) const
  {
    using Indices = typename Values::Indices;
    Indices steps, gaps = {};
    for (Size i = 0; i < lanes; ++i)
      steps[i] = i;
    Size end = 0;
#pragma GCC unroll 16
    for (Size lane = 0; lane < lanes; ++lane) {
      const Index *given = shells[lane] + start;
      Indices indices;
      __builtin_memcpy(&indices, given, sizeof(Indices));
      gaps |= (indices - given[0]) ^ steps;
      end = end > given[0] + lanes ? end : given[0] + lanes;
    }
    Index any_gap = 0;
    for (Size i = 0; i < lanes; ++i)
      any_gap |= gaps[i];
    return any_gap == 0 && end <= work.source.n_owned;
  }

  /// Calls `whole(start, n_repeated)` for consecutive runs, and `single(i)` for the other nodes.
  template <typename Whole, typename Single>
  LOBATTO_INLINE void for_shell(const Whole &whole, const Single &single) const
  {
    for (Size k = 0, n = n_runs; k < n; ++k)
      if (const ShellRun run = runs[k]; run.is_consecutive)
        whole(run.start, run.n_repeated);
      else
        for (Size i = run.n_repeated; i < lanes; ++i)
          single(run.start + i);
    for (Size k = 0, n = n_singles; k < n; ++k)
      single(singles[k]);
  }

  /// Each lane's values at `lanes` nodes.
  static LOBATTO_INLINE void turn(const Values *nodes, const unsigned short *where,
                                  Values (&run)[lanes])
  {
#pragma GCC unroll 16
    for (Size i = 0; i < lanes; ++i)
      run[i] = nodes[where[i]];
    transpose(run);
  }

  Size list_in_group(const Size list) const
  {
    return work.bricks.list(Index(list), work.lists.n_components);
  }

  const Index *shell_of(const Size list) const
  {
    return work.lists.indices + list_in_group(list) * n_shell;
  }

  Size first_inner_of(const Size list) const
  {
    return work.bricks.first_inner + list_in_group(list) * n_inner;
  }

  /// Calls `visit(start)` for runs of `lanes` inner nodes. The last run may overlap the one before.
  template <typename Visit>
  LOBATTO_INLINE void for_each_inner_run(const Visit &visit) const
  {
    for (Size start = 0, n = n_inner; start < n; start += lanes)
      visit(start + lanes <= n ? start : n - lanes);
  }

  static constexpr int max_side = 17, max_inner = power(max_side - 2, dim);
  static constexpr int max_shell = power(max_side, dim) - max_inner;

  const KroneckerWork<Number> &work;
  Size n_lists, n_inner, n_shell;
  /// Where the shell's nodes are in the arrays, and the inner ones, each in their order.
  unsigned short inner_nodes[max_inner], shell_nodes[max_shell];
  /// The shell is divided into these.
  ShellRun runs[2 * max_shell / lanes + 1];
  unsigned short singles[max_shell];
  Size n_runs = 0, n_singles = 0;

  Size first = 0, n_lanes = 0;
  const Index *shells[lanes] = {};
  Size inners[lanes] = {};
};
} // namespace lobatto::internal::LOBATTO_ISA
