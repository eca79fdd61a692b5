// With K S = M S Λ and Sᵀ M S = I on the interval, a cell's inverse is (S ⊗ S ⊗ S) Λ_cell⁻¹ (…)ᵀ.
// That is a mass matrix with the shape values Sᵀ and the coefficient Λ_cell⁻¹, so the element
// kernel applies it.

#include "backend/elementwise/on_demand/schwarz_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "base/interval_modes.h"
#include "physics/functions.h"
#include "smoothers/inner_preconditioners.h"

namespace lobatto::internal
{
namespace
{
/// A cell's interval between two like it, which add to its ends.
struct ModelInterval
{
  explicit ModelInterval(const Basis &cell_basis) : basis(cell_basis)
  {
    const int n = basis.n_nodes();
    Matrix mass = basis.mass(), stiffness = basis.stiffness();
    for (Matrix *matrix : {&mass, &stiffness})
      (*matrix)(0, 0) = (*matrix)(n - 1, n - 1) += (*matrix)(0, 0);
    const IntervalModes modes = interval_modes(stiffness, mass);
    tables = modes.eigenvalues;
    require(!tables.empty() && tables[0] > 0,
            "Smoothing by cells needs a quadrature of at least degree + 1 points.");
    for (const Matrix *matrix : {&mass, &stiffness})
      for (int i = 0; i < n; ++i)
        tables.push_back((*matrix)(i, i));

    // Points that are neither the nodes nor symmetric keep the kernel from any short cut.
    Rule rule{{}, std::vector<double>(n, 1)};
    for (int i = 0; i < n; ++i)
      rule.points.push_back((i + 0.25) / n);
    basis = Basis(basis.nodes, rule);
    basis.shape = modes.vectors;
  }

  Basis basis;
  /// The three of `ModelCells`, one after the other.
  std::vector<double> tables;
};

template <typename Number>
class CellSchwarz final : public ScaledMap<Number>
{
public:
  CellSchwarz(const FunctionSpace &space, const CellEnergies &energies,
              const DiagonalMap<Number> &jacobi)
      : ScaledMap<Number>(space.layout()), space(space), cells(*space.cells),
        backend(space.backend())
  {
    Buffer<double> tables;
    space.communicator().agree([&] {
      const ModelInterval modes(space.basis);
      tables = {backend, modes.tables};
      for (Size batch = 0; batch < cells.order.batches.size(); ++batch)
        launchers.push_back(element_kernel<Number>(
            backend,
            {&point_function<physics::Mass>(), space.dim(), Geometry::cartesian,
             cells.has_hanging_nodes(batch), ElementTask::product},
            modes.basis));
      halo.emplace(space.restriction);
      summed.emplace(space.restriction, std::vector<bool>());
      inverse_eigenvalues.emplace(cells.order, modes.basis.rule, cells.n_components);
      unit_boxes = Buffer<Number>(backend, Size(cells.order.n_places) * space.dim());
      for_each(backend, unit_boxes.size(), Fill<Number>{unit_boxes.data(), 1});
      scales = Buffer<Number>::zeros(backend, space.n_owned());
      result = Buffer<Number>::zeros(backend, space.n_owned());
    });
    const Size n = space.basis.n_nodes();
    for (Buffer<Number> *target : {&scales, &result})
      halo->collect(target->data(), [&](const LocalVector<Number> &sums) {
        for_rows(backend, cells.order.n_places,
                 ModelCells<Number>{energies.view(), cells.order.device_elements.data(),
                                    cells.indices.data(), tables.data(), tables.data() + n,
                                    tables.data() + 2 * n, inverse_eigenvalues->layout(),
                                    inverse_eigenvalues->stride(), inverse_eigenvalues->data(),
                                    sums, target == &result});
      });
    for_each(backend, space.n_owned(),
             ScaleModels<Number>{scales.data(), result.data(), jacobi.entries.data(),
                                 space.restriction.is_constrained.data()});
    this->before = this->after = scales.data();
  }

  const Number *multiply_core(Number *x) override
  {
    summed->start(space.restriction, result.data(), x);
    halo->overlap(x, result.data(), [&](const Part part) {
      Destination<Number> destination{0, result.data(), halo->sums(result.data()), {}};
      for (Size batch = 0; batch < launchers.size(); ++batch)
        run(batch, part, halo->source(x), destination);
    });
    return result.data();
  }

private:
  void run(const Size batch, const Part part, const LocalVector<const Number> &source,
           Destination<Number> &destination)
  {
    const auto [offset, count] =
        range_of(cells.order.batches[batch], part, element_alignment(backend));
    if (count == 0)
      return;
    const Size place = cells.order.batches[batch].first + offset;
    ElementWork<Number> work{};
    work.lists = cells.lists<Number>(batch, offset, count);
    work.source = source;
    work.destination =
        for_next_launch(destination, space.restriction.n_exclusive(cells.order.batches[batch]));
    work.geometry = unit_boxes.data();
    work.geometry_size = space.dim();
    work.near_inputs[0] = {inverse_eigenvalues->data() + place * inverse_eigenvalues->n_points(), 0,
                           true, inverse_eigenvalues->stride()};
    work.weighted = true;
    launchers[batch](work);
  }

  const FunctionSpace &space;
  const ElementSet &cells;
  Backend &backend;
  std::vector<Launcher<ElementWork, Number>> launchers;
  std::optional<Halo<Number>> halo;
  std::optional<SummedPositions> summed;
  std::optional<PointArray<Number>> inverse_eigenvalues;
  Buffer<Number> unit_boxes, scales, result;
};
} // namespace

template <typename Number>
std::unique_ptr<LinearMap<Number>> make_cell_schwarz(const FunctionSpace &space,
                                                     const CellEnergies &energies,
                                                     const DiagonalMap<Number> &jacobi)
{
  return std::make_unique<CellSchwarz<Number>>(space, energies, jacobi);
}

template std::unique_ptr<LinearMap<float>>
make_cell_schwarz(const FunctionSpace &, const CellEnergies &, const DiagonalMap<float> &);
template std::unique_ptr<LinearMap<double>>
make_cell_schwarz(const FunctionSpace &, const CellEnergies &, const DiagonalMap<double> &);
} // namespace lobatto::internal
