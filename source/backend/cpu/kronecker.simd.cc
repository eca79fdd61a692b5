// Cartesian cells and bricks with constant coefficients: sweeps of 1D mass and stiffness matrices,
// and no quadrature. Two arrays hold the partial results: `masses` has had only mass sweeps, and
// `terms` is the sum of the terms whose stiffness sweep is done.

#include "backend/cpu/lanes.h"
#include "backend/cpu/sweeps.h"
#include "backend/portable/brick_layout.h"

namespace lobatto::internal::LOBATTO_ISA
{
namespace
{
enum class Stage {
  /// `terms` is not read: it is `mass_factor` times `masses`.
  first,
  middle,
  /// `masses` is not written.
  last
};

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
        __builtin_prefetch(shared_sums + (index - n_exclusive), 1, 2);
    }
  }

  Size n_inner = 0, n_shell = 0;
  const Number *next_inner_source = nullptr, *inner_destination = nullptr;
  const Index *next_shell_indices = nullptr, *shell_indices = nullptr;
  const Number *source = nullptr, *shared_sums = nullptr;
  Index n_exclusive = 0, n_owned = 0;
  Size inner = 0, shell = 0;
};

template <typename Number>
struct Lines
{
  Pack<Number> *masses, *terms;
  /// The arrays have shape [n_outer][line][n_inner].
  Size n_inner, n_outer;
  Pack<Number> factor, mass_factor;
};

/// A mirror-symmetric matrix in the even-odd form, with entries of their own in each lane.
template <int n, typename Number>
struct LaneMatrix
{
  using Values = Pack<Number>;
  using Line = Halves<n, Number>;

  /// `entry(part, k)` gives entry k of a `Sweep`'s member `even` or `odd`.
  template <typename Entry>
  LOBATTO_INLINE explicit LaneMatrix(const Entry &entry)
  {
#pragma GCC unroll 36
    for (int k = 0; k < Line::n_sums * Line::n_sums; ++k) {
      even[k] = entry(&Sweep<Number>::even, k);
      odd[k] = entry(&Sweep<Number>::odd, k);
    }
  }

  /// Row i times the line, added to `sum` if there is one.
  template <bool is_odd, typename... Sum>
  LOBATTO_INLINE Values row(const int i, const Line &line, const Sum... sum) const
  {
    const Values *entries = (is_odd ? odd : even) + i * Line::n_sums;
    const Values *values = is_odd ? line.differences : line.sums;
    Values result = ((entries[0] * values[0]) + ... + sum);
#pragma GCC unroll 8
    for (int j = 1; j < (is_odd ? Line::n_differences : Line::n_sums); ++j)
      result += entries[j] * values[j];
    return result;
  }

  Values even[Line::n_sums * Line::n_sums], odd[Line::n_sums * Line::n_sums];
};

/// The first half of a `SplitMass`. It takes about 2 n operations a line, and not n² / 2.
template <int n, typename Number>
struct HalfMass
{
  using Values = Pack<Number>;
  static constexpr int n_half = (n + 1) / 2;
  static constexpr bool is_odd = n % 2 == 0;

  LOBATTO_INLINE explicit HalfMass(const CpuKroneckerKernel<Number> &kernel)
  {
#pragma GCC unroll 8
    for (int i = 0; i < n_half; ++i) {
      lumped[i] = kernel.lumped[i];
      column[i] = kernel.column[i];
      row[i] = kernel.row[i];
    }
  }

  /// The row times the line.
  LOBATTO_INLINE Values highest_mode(const Halves<n, Number> &line) const
  {
    return line.template dot<n_half>(row, is_odd ? line.differences : line.sums);
  }

  Number lumped[n_half], column[n_half], row[n_half];
};

/// masses ← M masses, and terms ← M terms + factor K masses, cell by cell along each line.
template <typename Number, int n, Stage stage>
[[gnu::flatten]] void sweep_lines(const CpuKroneckerKernel<Number> &kernel,
                                  const Lines<Number> lines, Prefetcher<Number> &shared_prefetcher)
{
  using Values = Pack<Number>;
  const HalfMass<n, Number> mass(kernel);
  const LaneMatrix<n, Number> stiffness([&](const auto part, const int k) {
    const Values entry = lines.factor * (kernel.stiffness.*part)[k];
    return stage == Stage::first ? entry + lines.mass_factor * (kernel.mass.*part)[k] : entry;
  });
  Prefetcher<Number> prefetcher = shared_prefetcher; // a copy that no store can alias

  const Size n_cells = kernel.spec.cells_per_side, stride = lines.n_inner;
  const Size length = n_cells * (n - 1) + 1;
  for (Size outer = 0; outer < lines.n_outer; ++outer)
    for (Size inner = 0; inner < lines.n_inner; ++inner) {
      Values *masses = lines.masses + outer * length * stride + inner;
      Values *terms = lines.terms + outer * length * stride + inner;
      prefetcher.step();
      // What a cell leaves at its last node waits until the next cell has read that node.
      Values mass_carry = 0, term_carry = 0;
      for (Size cell = 0; cell < n_cells; ++cell) {
        const Halves<n, Number> u(masses, stride);
        const Values u_mode = mass.highest_mode(u);
        const Values v_mode =
            stage == Stage::first ? 0 : mass.highest_mode(Halves<n, Number>(terms, stride));
#pragma GCC unroll 8
        for (int i = 0; i < (n + 1) / 2; ++i) {
          const auto half_term = [&](const auto is_odd) {
            return stage != Stage::first && is_odd == mass.is_odd
                       ? stiffness.template row<is_odd>(i, u, mass.column[i] * v_mode)
                       : stiffness.template row<is_odd>(i, u);
          };
          const auto finish = [&](const int node, Values new_mass, Values new_term) {
            new_mass += mass.lumped[i] * masses[node * stride];
            if (stage != Stage::first)
              new_term += mass.lumped[i] * terms[node * stride];
            if (node == n - 1) {
              mass_carry = new_mass;
              term_carry = new_term;
              return;
            }
            if (stage != Stage::last)
              masses[node * stride] = node == 0 ? new_mass + mass_carry : new_mass;
            terms[node * stride] = node == 0 ? new_term + term_carry : new_term;
          };
          const Values rest = mass.column[i] * u_mode, even = half_term(std::false_type());
          if (2 * i + 1 == n) {
            finish(i, rest, even);
            continue;
          }
          const Values odd = half_term(std::true_type());
          finish(i, rest, even + odd);
          finish(n - 1 - i, mass.is_odd ? -rest : rest, even - odd);
        }
        masses += (n - 1) * stride;
        terms += (n - 1) * stride;
      }
      if (stage != Stage::last)
        *masses = mass_carry;
      *terms = term_carry;
    }
  shared_prefetcher.inner = prefetcher.inner;
  shared_prefetcher.shell = prefetcher.shell;
}

template <Stage stage, typename Number, int n = 2>
void sweep_stage(const CpuKroneckerKernel<Number> &kernel, const Lines<Number> &lines,
                 Prefetcher<Number> &prefetcher)
{
  if (kernel.mass.n_in == n)
    sweep_lines<Number, n, stage>(kernel, lines, prefetcher);
  else if constexpr (n < max_nodes_1d)
    sweep_stage<stage, Number, n + 1>(kernel, lines, prefetcher);
}

template <int dim, typename Number>
class KroneckerLoop
{
  using Values = Pack<Number>;
  static constexpr Size lanes = Values::lanes;

public:
  KroneckerLoop(const CpuKroneckerKernel<Number> &kernel, const KroneckerWork<Number> &work,
                void *scratch)
      : kernel(kernel), work(work),
        n(kernel.spec.cells_per_side * (kernel.mass.n_in - 1) + 1), brick{n},
        masses(static_cast<Values *>(scratch)), terms(masses + power(n, dim))
  {
  }

  template <bool fused>
  void run()
  {
    const Size n_lists = Size(work.lists.n_elements) * work.lists.n_components;
    if (kernel.spec.cells_per_side > 1)
      locate_brick_nodes();
    for (first = 0; first < n_lists; first += lanes) {
      n_lanes = lanes_in_use<Number>(first, n_lists);
      if (kernel.spec.cells_per_side == 1) {
        const LaneLists<Number> lists{work.lists, dim, n, first, 1, n_lanes};
        lists.gather(work.source, masses);
        multiply({});
        lists.template scatter<fused>(work.destination, work.source.owned, terms);
      } else if constexpr (dim > 1) {
        gather_bricks();
        multiply(prefetcher_for<fused>(n_lists));
        scatter_bricks<fused>();
      }
    }
  }

private:
  /// Spare lanes repeat the first list.
  Size list(const Size lane) const { return first + (lane < n_lanes ? lane : 0); }

  void multiply(Prefetcher<Number> prefetcher) const
  {
    Values factors[dim + 1];
    for (Size lane = 0; lane < lanes; ++lane)
      for (int d = 0; d <= dim; ++d)
        *lane_of(factors + d, lane) =
            work.factors[list(lane) / work.lists.n_components * (dim + 1) + d];

    // Layer by layer, while it is in the cache.
    const Size layer_size = brick.layer_size();
    for (Size start = 0; start < n * layer_size; start += layer_size) {
      if constexpr (dim == 1)
        terms[start] = factors[dim] * masses[start];
      else
        sweep_stage<Stage::first>(kernel,
                                  Lines<Number>{masses + start, terms + start, 1, layer_size / n,
                                                factors[0], factors[dim]},
                                  prefetcher);
      if constexpr (dim == 3)
        sweep_stage<Stage::middle>(
            kernel, Lines<Number>{masses + start, terms + start, Size(n), 1, factors[1], 0},
            prefetcher);
    }
    sweep_stage<Stage::last>(
        kernel, Lines<Number>{masses, terms, layer_size, 1, factors[dim - 1], 0}, prefetcher);
  }

  template <bool fused>
  Prefetcher<Number> prefetcher_for(const Size n_lists) const
  {
    const Destination<Number> &destination = work.destination;
    const Size n_inner = brick.n_inner(), n_shell = brick.n_shell();
    const Size next = first + lanes + n_lanes <= n_lists ? first + lanes : first;
    return {n_lanes * n_inner,
            n_lanes * n_shell,
            work.source.owned + work.first_inner + next * n_inner,
            (fused ? destination.update.out : destination.exclusive) + work.first_inner +
                first * n_inner,
            work.lists.indices + next * n_shell,
            work.lists.indices + first * n_shell,
            work.source.owned,
            destination.shared.owned,
            destination.n_exclusive,
            work.source.n_owned};
  }

  /// Where the shell's nodes are in the arrays, and the inner ones, each in their order.
  void locate_brick_nodes()
  {
    for (int node = 0; node < power(n, dim); ++node) {
      const int a = node % n, b = dim == 3 ? node / n % n : 0, layer = node / brick.layer_size();
      (brick.on_shell(a, b, layer) ? shell_nodes[brick.shell_position(a, b, layer)]
                                   : inner_nodes[brick.inner_position(a, b, layer)]) = node;
    }
  }

  /// Calls `visit(start)` for runs of `lanes` inner nodes. The last run may overlap the one before.
  template <typename Visit>
  LOBATTO_INLINE void for_each_inner_run(const Visit &visit) const
  {
    const Size n_inner = brick.n_inner();
    for (Size start = 0; start < n_inner; start += lanes)
      visit(start + lanes <= n_inner ? start : n_inner - lanes);
  }

  [[gnu::flatten]] void gather_bricks() const
  {
    const LocalVector<const Number> source = work.source;
    const Index *shells[lanes];
    const Number *inners[lanes];
    for (Size lane = 0; lane < lanes; ++lane) {
      shells[lane] = work.lists.indices + list(lane) * brick.n_shell();
      inners[lane] = source.owned + work.first_inner + list(lane) * brick.n_inner();
    }
    for (int i = 0, n_shell = brick.n_shell(); i < n_shell; ++i)
      masses[shell_nodes[i]] =
          from_lanes<Number>([&](const Size lane) { return read_entry(source, shells[lane][i]); },
                             LaneNumbers<Number>());
    for_each_inner_run([&](const Size start) {
      Values run[lanes];
#pragma GCC unroll 16
      for (Size lane = 0; lane < lanes; ++lane)
        __builtin_memcpy(&run[lane], inners[lane] + start, sizeof(Values));
      transpose(run);
#pragma GCC unroll 16
      for (Size i = 0; i < lanes; ++i)
        masses[inner_nodes[start + i]] = run[i];
    });
  }

  template <bool fused>
  [[gnu::flatten]] void scatter_bricks() const
  {
    const Destination<Number> destination = work.destination;
    const Number *source = work.source.owned;
    const Size n_shell = brick.n_shell(), n_inner = brick.n_inner();
    const Index *shells = work.lists.indices + first * n_shell;
    for (Size i = 0, n_used = n_lanes; i < n_shell; ++i) {
      const Number *values = lane_of(terms + shell_nodes[i], 0);
#pragma GCC unroll 16
      for (Size lane = 0; lane < lanes; ++lane)
        if (lane < n_used)
          add_entry(destination, shells[lane * n_shell + i], values[lane]);
    }

    // A fused product goes through `masses`, so that the update runs over consecutive entries.
    const Size first_inner = work.first_inner + first * n_inner;
    Number *products = fused ? lane_of(masses, 0) : destination.exclusive + first_inner;
    for_each_inner_run([&](const Size start) {
      Values run[lanes];
#pragma GCC unroll 16
      for (Size i = 0; i < lanes; ++i)
        run[i] = terms[inner_nodes[start + i]];
      transpose(run);
#pragma GCC unroll 16
      for (Size lane = 0; lane < lanes; ++lane)
        if (lane < n_lanes) {
          // Stores wait for their memory one after the other; prefetches do not.
          __builtin_prefetch(products + lane * n_inner + start + 3 * lanes, 1);
          __builtin_memcpy(products + lane * n_inner + start, &run[lane], sizeof(Values));
        }
    });
    if constexpr (fused)
      for (Size i = 0; i < n_lanes * n_inner; ++i)
        finish_entry<true>(destination, source, first_inner + i, products[i]);
  }

  static constexpr int max_side = 17, max_inner = power(max_side - 2, dim);

  const CpuKroneckerKernel<Number> &kernel;
  const KroneckerWork<Number> &work;
  int n;
  BrickLayout<dim> brick;
  Values *masses, *terms;
  Size first = 0;
  Index n_lanes = 0;
  unsigned short inner_nodes[max_inner], shell_nodes[power(max_side, dim) - max_inner];
};

template <int dim, typename Number>
void run_in(const CpuKroneckerKernel<Number> &kernel, const KroneckerWork<Number> &work,
            void *scratch)
{
  KroneckerLoop<dim, Number> loop(kernel, work, scratch);
  if (kernel.spec.fused)
    loop.template run<true>();
  else
    loop.template run<false>();
}
} // namespace

template <typename Number>
void run(const CpuKroneckerKernel<Number> &kernel, const KroneckerWork<Number> &work, void *scratch)
{
  if (kernel.spec.dim == 3)
    run_in<3>(kernel, work, scratch);
  else if (kernel.spec.dim == 2)
    run_in<2>(kernel, work, scratch);
  else
    run_in<1>(kernel, work, scratch);
}

template void run(const CpuKroneckerKernel<float> &, const KroneckerWork<float> &, void *);
template void run(const CpuKroneckerKernel<double> &, const KroneckerWork<double> &, void *);
} // namespace lobatto::internal::LOBATTO_ISA
