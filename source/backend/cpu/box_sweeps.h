#pragma once

// Boxes with constant coefficients: sweeps of 1D mass and stiffness matrices, and no quadrature.
// Two arrays hold the partial results: `masses` has had only mass sweeps, and `terms` is the sum of
// the terms whose stiffness sweep is done.

#include "backend/cpu/brick_lanes.h"
#include "backend/cpu/sweeps.h"

namespace lobatto::internal::LOBATTO_ISA
{
enum class Stage {
  /// `terms` is not read: it is `mass_factor` times `masses`.
  first,
  middle,
  /// `masses` is not written.
  last
};

template <typename Number>
struct Lines
{
  Pack<Number> *masses, *terms;
  /// The arrays have shape [n_outer][line][n_inner].
  Size n_inner, n_outer;
  /// Along a line.
  Size n_cells;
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
    if constexpr (is_odd)
      return dot(row, line.differences);
    else
      return dot(row, line.sums);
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

  const Size n_cells = lines.n_cells, stride = lines.n_inner;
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

/// terms = A masses, for equal boxes that are `n_cells` to a side. It overwrites `masses`.
template <int dim, typename Number>
void multiply_boxes(const CpuKroneckerKernel<Number> &kernel, const Size n_cells,
                    const Pack<Number> (&factors)[dim + 1], Pack<Number> *masses,
                    Pack<Number> *terms, Prefetcher<Number> &prefetcher)
{
  // Layer by layer, while it is in the cache.
  const Size n = n_cells * (kernel.mass.n_in - 1) + 1, layer_size = power(int(n), dim - 1);
  for (Size start = 0; start < n * layer_size; start += layer_size) {
    if constexpr (dim == 1)
      terms[start] = factors[dim] * masses[start];
    else
      sweep_stage<Stage::first>(kernel,
                                Lines<Number>{masses + start, terms + start, 1, layer_size / n,
                                              n_cells, factors[0], factors[dim]},
                                prefetcher);
    if constexpr (dim == 3)
      sweep_stage<Stage::middle>(
          kernel, Lines<Number>{masses + start, terms + start, n, 1, n_cells, factors[1], 0},
          prefetcher);
  }
  sweep_stage<Stage::last>(
      kernel, Lines<Number>{masses, terms, layer_size, 1, n_cells, factors[dim - 1], 0},
      prefetcher);
}
} // namespace lobatto::internal::LOBATTO_ISA
