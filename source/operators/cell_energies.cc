#include "operators/cell_energies.h"

#include "backend/elementwise/energy_entries.h"
#include "mesh/grid_index.h"
#include "operators/local_products.h"

namespace lobatto::internal
{
namespace
{
/// As in `LinearProbe`.
std::vector<double> linear_functions(const FunctionSpace &space)
{
  std::vector<double> values;
  for (int d = 0; d < 3; ++d)
    for (Index node = 0; node < space.numbering.n_nodes; ++node) {
      const GridPoint point = grid_point(static_cast<int>(node), space.basis.n_nodes());
      values.push_back(d < space.dim() ? space.basis.nodes[point[d]] - 0.5 : 0);
    }
  values.resize(values.size() + space.numbering.n_nodes, 1);
  return values;
}

template <typename Number>
Buffer<CellEnergy> probe_cells(const FunctionSpace &space, const CellIntegrand<Number> &integrand)
{
  Backend &backend = space.backend();
  const ElementOrder &order = space.cells->order;
  const PointTraits &traits = integrand.function->traits(space.dim());
  const Index n_components = space.numbering.n_components;
  std::vector<Index> functions(traits.tests_value ? 1 : 0, 3);
  for (int d = 0; traits.tests_gradient && d < space.dim(); ++d)
    functions.push_back(d);

  auto energies = Buffer<CellEnergy>::zeros(backend, Size(space.mesh->n_cells()) * n_components);
  const Buffer<double> values(backend, linear_functions(space));
  LinearProbe probe{
      values.data(), 0, space.numbering.n_nodes, n_components, Index(traits.n_components), 0};
  ElementIntegral<Number> integral(space.cells, *integrand.function, integrand.coefficients);
  integral.time = integrand.time;
  for (Size batch = 0; batch < order.batches.size(); ++batch)
    integral.launcher(batch, ElementTask::product);
  for (Size batch = 0; batch < order.batches.size(); ++batch)
    for_each_chunk(
        backend, order.batches[batch], space.numbering.n_cell_dofs(),
        [&](const ElementRange range) {
          LocalProducts<Number> products(integral, batch, range);
          products.ignore_hanging_nodes(backend);
          const Index *cells =
              order.device_elements.data() + order.batches[batch].first + range.offset;
          for (probe.component = 0; probe.component < probe.n_coupled; ++probe.component)
            for (const Index function : functions) {
              probe.function = function;
              for_each(backend, products.in.size(),
                       SetLinearProbe<Number>{probe, products.in.data(), products.out.data()});
              products.multiply();
              for_each(backend, Size(range.count) * n_components,
                       TakeEnergies<Number>{probe, products.out.data(), cells, energies.data()});
            }
        });
  return energies;
}
} // namespace

template <typename Number>
CellEnergies::CellEnergies(const FunctionSpace &space, const CellIntegrand<Number> &integrand)
    : energies(space.communicator().agree_on([&] { return probe_cells(space, integrand); })),
      on_device{energies.data(), space.numbering.n_components, space.dim(), space.basis.degree()}
{
}

std::vector<CellCharacter> CellEnergies::download() const
{
  const std::vector<CellEnergy> host = energies.download();
  EnergiesView view = on_device;
  view.energies = host.data();
  std::vector<CellCharacter> cells;
  for (Size cell = 0; cell < host.size() / view.n_components; ++cell)
    cells.push_back(view.character(cell));
  return cells;
}

template CellEnergies::CellEnergies(const FunctionSpace &, const CellIntegrand<float> &);
template CellEnergies::CellEnergies(const FunctionSpace &, const CellIntegrand<double> &);
} // namespace lobatto::internal
