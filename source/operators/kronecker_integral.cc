#include "operators/kronecker_integral.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
template <typename Number>
bool qualifies(const FunctionSpace &space, const CellIntegrand<Number> &integrand)
{
  return integrand.function->traits(space.dim()).scalar_diffusion_reaction &&
         has_kronecker_kernel(space.backend(), space.basis) &&
         std::none_of(
             integrand.coefficients.begin(), integrand.coefficients.end(),
             [](const CoefficientEntry<Number> &entry) { return entry.by_point != nullptr; });
}

template <typename Number>
bool constant_on_bricks(const FunctionSpace &space, const CellIntegrand<Number> &integrand)
{
  for (const CoefficientEntry<Number> &entry : integrand.coefficients)
    for (const BrickGroup &group : space.restriction.order.bricks)
      for (const Index first : group.first_cells)
        for (Index k = 1; !entry.by_cell.empty() && k < group.n_cells(space.dim()); ++k)
          if (entry.by_cell[first + k] != entry.by_cell[first])
            return false;
  return true;
}

template <typename Number>
bool holds_all_bricks(const FunctionSpace &space)
{
  const std::vector<BrickGroup> &groups = space.restriction.order.bricks;
  return std::all_of(groups.begin(), groups.end(), [&](const BrickGroup &group) {
    return holds_brick<Number>(space.backend(), space.dim(),
                               space.basis.degree() * group.cells_per_side() + 1);
  });
}
} // namespace

template <typename Number>
KroneckerIntegral<Number>::KroneckerIntegral(const FunctionSpace &space,
                                             const CellIntegrand<Number> &integrand)
    : space(space), applies(qualifies(space, integrand)),
      exclusive(space.restriction.n_cell_exclusive)
{
  const bool with_bricks = applies && !space.restriction.bricks.empty() &&
                           holds_all_bricks<Number>(space) && constant_on_bricks(space, integrand);
  if (with_bricks)
    add_bricks(integrand);
  const ElementSet &cells = *space.cells;
  for (Size b = 0; b < cells.order.batches.size(); ++b)
    if (const Batch &batch = cells.order.batches[b];
        takes(batch) && !(with_bricks && batch.in_brick)) {
      KroneckerWork<Number> work{};
      work.lists = cells.lists<Number>(b, 0, batch.count);
      work.factors = upload_factors(integrand, &cells.order.elements[batch.first], batch.count);
      launches.push_back({batch, 1, work, cells.n_element_dofs(), 0});
    }
  for (Launch &launch : launches)
    launcher(launch, false);
}

template <typename Number>
void KroneckerIntegral<Number>::add_bricks(const CellIntegrand<Number> &integrand)
{
  const Restriction &restriction = space.restriction;
  exclusive = restriction.order.end_of_brick_interiors;
  for (Size g = 0; g < restriction.bricks.size(); ++g) {
    const BrickGroup &group = restriction.order.bricks[g];
    const BrickLists &lists = restriction.bricks[g];
    const Size n_indices = lists.shells.size() / group.first_cells.size();
    const Size n_inner = Size(space.numbering.n_components) *
                         power(space.basis.degree() * group.cells_per_side() - 1, space.dim());
    for (const Batch &batch : lists.batches)
      if (batch.count > 0) {
        KroneckerWork<Number> work{};
        work.lists = {batch.count, space.numbering.n_components,
                      lists.shells.data() + batch.first * n_indices, nullptr, nullptr};
        work.first_inner = static_cast<Index>(group.first_inner + batch.first * n_inner);
        work.factors = upload_factors(integrand, &group.first_cells[batch.first], batch.count);
        launches.push_back({batch, group.cells_per_side(), work, n_indices, n_inner});
      }
  }
}

template <typename Number>
const Number *KroneckerIntegral<Number>::upload_factors(const CellIntegrand<Number> &integrand,
                                                        const Index *cells, const Size n_cells)
{
  const int dim = space.dim();
  const CellShapes &shapes = space.mesh->shapes;
  const PointTraits &traits = integrand.function->traits(dim);
  const auto write = [&](const Size k, Number *row) {
    const double *widths = shapes.widths(cells[k]);
    double volume = 1;
    for (int d = 0; d < dim; ++d)
      volume *= widths[d];
    const double diffusion =
        traits.tests_gradient ? integrand.coefficients.front().on_cell(cells[k]) : 0;
    const double reaction =
        traits.tests_value ? integrand.coefficients.back().on_cell(cells[k]) : 0;
    for (int d = 0; d < dim; ++d)
      row[d] = diffusion * volume / (widths[d] * widths[d]);
    row[dim] = reaction * volume;
  };
  return factors.emplace_back(Buffer<Number>::in_pieces(space.backend(), n_cells, dim + 1, write))
      .data();
}

template <typename Number>
const Launcher<KroneckerWork, Number> &KroneckerIntegral<Number>::launcher(Launch &launch,
                                                                           const bool fused) const
{
  Launcher<KroneckerWork, Number> &known = launch.launchers[fused ? 1 : 0];
  if (!known)
    known = kronecker_kernel<Number>(
        space.backend(),
        {space.dim(), launch.cells_per_side, launch.work.lists.masks != nullptr, fused},
        space.basis);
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
                                    const Destination<Number> &destination)
{
  for (Launch &launch : launches) {
    const auto [offset, count] = range_of(launch.batch, part, element_alignment(space.backend()));
    if (count == 0)
      continue;
    KroneckerWork<Number> work = launch.work;
    work.lists.n_elements = count;
    work.lists.indices += offset * launch.n_indices;
    if (work.lists.masks != nullptr)
      work.lists.masks += offset;
    work.first_inner += offset * launch.n_inner;
    work.factors += Size(offset) * (space.dim() + 1);
    work.source = source;
    work.destination = destination;
    launcher(launch, fused)(work);
  }
}

template class KroneckerIntegral<float>;
template class KroneckerIntegral<double>;
} // namespace lobatto::internal
