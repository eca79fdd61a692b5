#include "backend/cpu/launchers.h"

#include "backend/cpu/kernels.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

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

template <typename Number>
CpuField<Number> make_field(const Basis &basis)
{
  const Matrix at_points = lagrange_derivatives(basis.rule.points, basis.rule.points);
  CpuField<Number> field{};
  field.collocated = basis.collocated();
  field.differentiates_at_points =
      field.collocated || can_differentiate_at_points(basis, at_points);
  field.shape = make_pair<Number>(basis.shape);
  field.derivative =
      make_pair<Number>(field.differentiates_at_points ? at_points : basis.derivative);
  for (int k = 0; k < 3; ++k)
    field.squares[k] = make_sweep<Number>(entrywise_product(k > 0 ? basis.derivative : basis.shape,
                                                            k > 1 ? basis.derivative : basis.shape)
                                              .transposed());
  return field;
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
Launcher<ElementWork, Number> cpu_element_kernel(const ElementSpec &spec, const Fields &fields)
{
  const Rule &rule = fields[0].basis.rule;
  CpuElementKernel<Number> kernel{};
  kernel.spec = spec;
  kernel.traits = spec.function->traits(spec.dim);
  kernel.side = kernel.n_points_1d = fields[0].basis.n_points();
  std::copy(rule.points.begin(), rule.points.end(), kernel.points);
  std::copy(rule.weights.begin(), rule.weights.end(), kernel.weights);

  const auto sweeps = std::make_shared<std::vector<CpuField<Number>>>();
  int component = 0;
  Size entry = 0;
  for (const Field &field : fields) {
    CpuField<Number> &own = sweeps->emplace_back(make_field<Number>(field.basis));
    own.n_components = int(field.n_components);
    own.first_component = std::exchange(component, component + field.n_components);
    own.first_entry = std::exchange(entry, entry + field.n_entries(spec.dim));
    kernel.side = std::max(kernel.side, field.basis.n_nodes());
  }
  kernel.fields = sweeps->data();
  kernel.n_fields = static_cast<int>(fields.size());

  // The nodes, two arrays between sweeps, the channels, and what views need.
  int n_arrays = 3 + kernel.traits.n_components * (1 + spec.dim);
  for (const PointFunction *inner = spec.function->inner; inner != nullptr; inner = inner->inner)
    n_arrays += 2 * inner->traits(spec.dim).n_components * (1 + spec.dim);
  return [sweeps, launch = launcher<ElementWork, Number>(kernel, Size(n_arrays) *
                                                                     power(kernel.side, spec.dim))](
             const ElementWork<Number> &work) { launch(work); };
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

template <typename Number>
Launcher<PenaltyWork, Number> cpu_penalty_kernel(const PenaltySpec &spec, const Basis &basis)
{
  const PenaltyMatrices matrices(basis);
  const CpuPenaltyKernel<Number> kernel{
      spec, make_sweep<Number>(matrices.mass), make_sweep<Number>(matrices.stiffness),
      make_sweep<Number>(matrices.ends), make_sweep<Number>(matrices.lifts)};
  // A cell's values and sums, and two neighbours.
  return launcher<PenaltyWork, Number>(kernel, Size(4) * power(basis.n_nodes(), spec.dim));
}

template <typename Number>
Launcher<TraceWork, Number> cpu_trace_kernel(const TraceSpec &spec, const Basis &basis)
{
  return launcher<TraceWork, Number>(CpuTraceKernel<Number>{spec, trace_ends<Number>(basis)},
                                     Size(spec.n_nodes + 2 * spec.n_kinds + 1) *
                                         power(spec.n_nodes, spec.dim - 1));
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template Launcher<PenaltyWork, Number> cpu_penalty_kernel(const PenaltySpec &, const Basis &);   \
  template Launcher<TraceWork, Number> cpu_trace_kernel(const TraceSpec &, const Basis &);         \
  template Launcher<ElementWork, Number> cpu_element_kernel(const ElementSpec &, const Fields &);  \
  template Launcher<KroneckerWork, Number> cpu_kronecker_kernel(const KroneckerSpec &,             \
                                                                const Basis &);                    \
  template Launcher<TransferWork, Number> cpu_transfer_kernel(const TransferSpec &, const Matrix &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
