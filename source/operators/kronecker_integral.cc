#include "operators/kronecker_integral.h"

#include "backend/portable/brick_layout.h"
#include "mesh/grid_index.h"
#include "operators/term.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
template <typename Number>
bool qualifies(const FunctionSpace &space, const CellIntegrand<Number> &integrand)
{
  return integrand.function->traits(space.dim()).scalar_diffusion_reaction &&
         !space.numbering.is_mixed() && has_kronecker_kernel(space.backend(), space.basis) &&
         std::none_of(
             integrand.coefficients.begin(), integrand.coefficients.end(),
             [](const CoefficientEntry<Number> &entry) { return entry.by_point != nullptr; });
}

template <typename Number>
bool is_constant_on(const CellIntegrand<Number> &integrand, const Index first, const Index n_cells)
{
  for (const CoefficientEntry<Number> &entry : integrand.coefficients)
    for (Index k = 1; !entry.by_cell.empty() && k < n_cells; ++k)
      if (entry.by_cell[first + k] != entry.by_cell[first])
        return false;
  return true;
}

/// Those of `cell_of(k)`, for k below `n_cells`.
template <typename Number, typename CellOf>
Buffer<Number> upload_factors(const FunctionSpace &space, const CellIntegrand<Number> &integrand,
                              const Size n_cells, const CellOf &cell_of)
{
  return Buffer<Number>::in_pieces(space.backend(), n_cells, space.dim() + 1,
                                   [&](const Size k, Number *row) {
                                     write_box_factors(*space.mesh, integrand, cell_of(k), row);
                                   });
}

/// The cells of a brick that have factors, x fastest.
std::vector<Index> cells_with_factors(const KroneckerSpec &spec)
{
  std::vector<Index> cells(spec.by_cell ? power(spec.cells_per_side, spec.dim) : 1);
  for (Size k = 0; k < cells.size(); ++k)
    for (int d = 0; d < spec.dim; ++d)
      cells[k] += cell_in_brick(spec.dim, d, grid_point(int(k), spec.cells_per_side)[d]);
  return cells;
}
} // namespace

template <typename Number>
KroneckerIntegral<Number>::KroneckerIntegral(const FunctionSpace &space,
                                             const CellIntegrand<Number> &integrand)
    : space(space), applies(qualifies(space, integrand))
{
  for (const BrickBatch &batch : space.restriction.brick_batches)
    takes_bricks.push_back(takes(batch) && add_bricks(integrand, batch));
  const ElementSet &cells = *space.cells;
  for (Size b = 0; b < cells.order.batches.size(); ++b)
    if (const Batch &batch = cells.order.batches[b];
        takes(batch) && !(batch.brick_batch != 0 && takes_bricks[batch.brick_batch - 1])) {
      KroneckerWork<Number> work{};
      work.lists = cells.lists<Number>(b, 0, batch.count);
      const auto cell_of = [&](const Size k) { return cells.order.elements[batch.first + k]; };
      launches.push_back({batch,
                          {space.dim(), 1, cells.has_hanging_nodes(b), false},
                          work,
                          upload_factors(space, integrand, batch.count, cell_of)});
    }
  const auto n_cells = [&](const Launch &launch) {
    return Size(launch.batch.count) * power(launch.spec.cells_per_side, space.dim());
  };
  std::stable_sort(launches.begin(), launches.end(),
                   [&](const Launch &a, const Launch &b) { return n_cells(a) < n_cells(b); });
  for (Launch &launch : launches)
    launcher(launch, false);
}

template <typename Number>
bool KroneckerIntegral<Number>::add_bricks(const CellIntegrand<Number> &integrand,
                                           const BrickBatch &batch)
{
  const BrickGroup &group = space.restriction.order.bricks[batch.group];
  // Those with one set of factors, and those with one for each cell.
  std::array<std::vector<Index>, 2> numbers;
  for (const Index brick : batch.numbers) {
    const bool is_uniform = batch.one_map && is_constant_on(integrand, group.first_cells[brick],
                                                            group.n_cells(space.dim()));
    numbers[is_uniform ? 0 : 1].push_back(brick);
  }
  const auto spec_of = [&](const Size k) {
    return KroneckerSpec{space.dim(), group.cells_per_side(), batch.hanging, false, k == 1};
  };
  for (Size k = 0; k < 2; ++k)
    if (!numbers[k].empty() && !holds_brick<Number>(space.backend(), spec_of(k), space.basis))
      return false;

  for (Size k = 0; k < 2; ++k) {
    if (numbers[k].empty())
      continue;
    const std::vector<Index> cells = cells_with_factors(spec_of(k));
    const auto cell_of = [&](const Size i) {
      return group.first_cells[numbers[k][i / cells.size()]] + cells[i % cells.size()];
    };
    KroneckerWork<Number> work{};
    work.lists.n_components = space.numbering.n_components;
    work.lists.hanging_weights = space.cells->hanging_weights<Number>();
    const Batch &kind = batch;
    launches.push_back({kind, spec_of(k), work,
                        upload_factors(space, integrand, numbers[k].size() * cells.size(), cell_of),
                        BrickSelection(space.restriction, batch.group, batch.hanging, numbers[k])});
    launches.back().batch.count = static_cast<Index>(numbers[k].size());
  }
  return true;
}

template <typename Number>
const Launcher<KroneckerWork, Number> &KroneckerIntegral<Number>::launcher(Launch &launch,
                                                                           const bool fused) const
{
  KroneckerSpec spec = launch.spec;
  spec.fused = fused && (launch.bricks || space.restriction.n_exclusive(launch.batch) > 0);
  Launcher<KroneckerWork, Number> &known = launch.launchers[spec.fused ? 1 : 0];
  if (!known)
    known = kronecker_kernel<Number>(space.backend(), spec, space.basis);
  return known;
}

template <typename Number>
void KroneckerIntegral<Number>::prepare_fused_products()
{
  for (Launch &launch : launches)
    launcher(launch, true);
}

template <typename Number>
void KroneckerIntegral<Number>::run(const Part part, const bool fused,
                                    const LocalVector<const Number> &source,
                                    Destination<Number> &destination)
{
  for (Launch &launch : launches) {
    const auto [offset, count] = range_of(launch.batch, part, element_alignment(space.backend()));
    if (count == 0)
      continue;
    KroneckerWork<Number> work = launch.work;
    if (launch.bricks)
      launch.bricks->describe(offset, count, work);
    else {
      work.lists.n_elements = count;
      work.lists.indices += Size(offset) * space.cells->n_element_dofs();
      if (work.lists.masks != nullptr)
        work.lists.masks += offset;
    }
    work.factors = launch.factors.data() + offset * (launch.factors.size() / launch.batch.count);
    work.source = source;
    work.destination = for_next_launch(destination, space.restriction.n_exclusive(launch.batch));
    launcher(launch, fused)(work);
  }
}

template class KroneckerIntegral<float>;
template class KroneckerIntegral<double>;
} // namespace lobatto::internal
