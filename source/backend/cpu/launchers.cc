#include "backend/cpu/launchers.h"

#include "backend/cpu/kernels.h"

#include <algorithm>
#include <cmath>

namespace lobatto::internal
{
namespace
{
int parity_of(const Matrix &matrix)
{
  const std::vector<double> &entries = matrix.entries;
  double largest = 0;
  for (const double entry : entries)
    largest = std::max(largest, std::abs(entry));
  for (const int parity : {1, -1})
    if (std::equal(entries.begin(), entries.end(), entries.rbegin(),
                   [&](double a, double b) { return std::abs(a - parity * b) <= 2e-14 * largest; }))
      return parity;
  return 0;
}

template <typename Number>
Sweep<Number> make_sweep(const Matrix &matrix)
{
  Sweep<Number> sweep{matrix.n_columns, matrix.n_rows, parity_of(matrix), {}, {}, {}};
  std::copy(matrix.entries.begin(), matrix.entries.end(), sweep.entries);
  const Matrix folded = matrix.folded();
  const int half_in = (sweep.n_in + 1) / 2;
  for (int i = 0; i < (sweep.n_out + 1) / 2; ++i)
    for (int j = 0; j < half_in; ++j) {
      const int mirror = sweep.n_in - 1 - j;
      sweep.even[i * half_in + j] = static_cast<Number>(folded(i, j));
      sweep.odd[i * half_in + j] = static_cast<Number>(j < mirror ? folded(i, mirror) : 0);
    }
  return sweep;
}

template <typename Number>
SweepPair<Number> make_pair(const Matrix &matrix)
{
  return {make_sweep<Number>(matrix), make_sweep<Number>(matrix.transposed())};
}

Matrix entrywise_product(Matrix a, const Matrix &b)
{
  for (std::size_t k = 0; k < a.entries.size(); ++k)
    a.entries[k] *= b.entries[k];
  return a;
}

/// Differentiating at the points is exact if they can carry the polynomial, and as accurate as from
/// the nodes unless they crowd together.
bool can_differentiate_at_points(const Basis &basis, const Matrix &derivative)
{
  const double limit = 20. * basis.n_points() * basis.n_points();
  return basis.n_points() >= basis.n_nodes() &&
         std::all_of(derivative.entries.begin(), derivative.entries.end(),
                     [&](const double entry) { return std::abs(entry) < limit; });
}

/// One area serves all kernels, so that it stays in the cache.
void *scratch_for(const std::size_t n_packs)
{
  struct alignas(64) WidestPack
  {
    char bytes[64];
  };
  thread_local std::vector<WidestPack> packs;
  packs.resize(std::max(packs.size(), n_packs));
  return packs.data();
}

template <template <typename> class Work, typename Number, typename Kernel>
Launcher<Work, Number> launcher(const Kernel &kernel, const std::size_t n_scratch_packs)
{
  return [=](const Work<Number> &work) {
    LOBATTO_DISPATCH(run(kernel, work, scratch_for(n_scratch_packs)));
  };
}
} // namespace

template <typename Number>
Launcher<ElementWork, Number> cpu_element_kernel(const ElementSpec &spec, const Basis &basis)
{
  const CompiledPointFunction &compiled = spec.function->cpu;
  const Matrix at_points = lagrange_derivatives(basis.rule.points, basis.rule.points);

  CpuElementKernel<Number> kernel{};
  kernel.spec = spec;
  kernel.traits = spec.function->traits(spec.dim);
  kernel.point_loop =
      (std::is_same_v<Number, float> ? compiled.float_loops : compiled.double_loops)[spec.dim - 1];
  kernel.collocated = basis.collocated();
  kernel.differentiates_at_points =
      kernel.collocated || can_differentiate_at_points(basis, at_points);
  kernel.shape = make_pair<Number>(basis.shape);
  kernel.derivative =
      make_pair<Number>(kernel.differentiates_at_points ? at_points : basis.derivative);
  for (int k = 0; k < 3; ++k)
    kernel.squares[k] = make_sweep<Number>(entrywise_product(k > 0 ? basis.derivative : basis.shape,
                                                             k > 1 ? basis.derivative : basis.shape)
                                               .transposed());
  std::copy(basis.rule.points.begin(), basis.rule.points.end(), kernel.points);
  std::copy(basis.rule.weights.begin(), basis.rule.weights.end(), kernel.weights);

  // The channels, the nodes, and two arrays between sweeps.
  const std::size_t n_arrays = kernel.traits.n_components * (1 + spec.dim) + 3;
  return launcher<ElementWork, Number>(
      kernel, n_arrays * power(std::max(basis.n_nodes(), basis.n_points()), spec.dim));
}

template <typename Number>
Launcher<KroneckerWork, Number> cpu_kronecker_kernel(const KroneckerSpec &spec, const Basis &basis)
{
  CpuKroneckerKernel<Number> kernel{
      spec, make_sweep<Number>(basis.mass()), make_sweep<Number>(basis.stiffness()), {}, {}, {}};
  const SplitMass split = basis.split_mass().value();
  std::copy(split.lumped.begin(), split.lumped.end(), kernel.lumped);
  std::copy(split.column.begin(), split.column.end(), kernel.column);
  std::copy(split.row.begin(), split.row.end(), kernel.row);
  // Two arrays for a brick, and two for one of its cells.
  return launcher<KroneckerWork, Number>(
      kernel, std::size_t(2) * (power(spec.cells_per_side * basis.degree() + 1, spec.dim) +
                                power(basis.n_nodes(), spec.dim)));
}

template <typename Number>
Launcher<TransferWork, Number> cpu_transfer_kernel(const TransferSpec &spec, const Matrix &matrix)
{
  const CpuTransferKernel<Number> kernel{
      spec, make_sweep<Number>(spec.transpose ? matrix.transposed() : matrix)};
  return launcher<TransferWork, Number>(kernel, std::size_t(4) * power(matrix.n_rows, spec.dim));
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template Launcher<ElementWork, Number> cpu_element_kernel(const ElementSpec &, const Basis &);   \
  template Launcher<KroneckerWork, Number> cpu_kronecker_kernel(const KroneckerSpec &,             \
                                                                const Basis &);                    \
  template Launcher<TransferWork, Number> cpu_transfer_kernel(const TransferSpec &, const Matrix &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
