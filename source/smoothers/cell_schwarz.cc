// With K S = M S Λ and Sᵀ M S = I on the interval, a cell's inverse is (S ⊗ S ⊗ S) Λ_cell⁻¹ (…)ᵀ.
// That is a mass matrix with the shape values Sᵀ and the coefficient Λ_cell⁻¹, so the element
// kernel applies it.

#include "backend/elementwise/constraint_entries.h"
#include "backend/elementwise/schwarz_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "physics/functions.h"
#include "smoothers/inner_preconditioners.h"

// LAPACK. The last arguments are the lengths of the character arguments.
extern "C" void dsygv_(const int *type, const char *job, const char *triangle, const int *n,
                       double *a, const int *a_height, double *b, const int *b_height,
                       double *eigenvalues, double *work, const int *n_work, int *info, std::size_t,
                       std::size_t);

namespace lobatto::internal
{
namespace
{
/// A cell's interval between two like it, which add to its ends.
struct IntervalModes
{
  explicit IntervalModes(const Basis &cell_basis) : basis(cell_basis)
  {
    const int n = basis.n_nodes(), type = 1, n_work = 8 * n;
    Matrix mass = basis.mass(), stiffness = basis.stiffness();
    for (Matrix *matrix : {&mass, &stiffness})
      (*matrix)(0, 0) = (*matrix)(n - 1, n - 1) += (*matrix)(0, 0);
    tables.resize(n);
    for (const Matrix *matrix : {&mass, &stiffness})
      for (int i = 0; i < n; ++i)
        tables.push_back((*matrix)(i, i));
    std::vector<double> work(n_work);
    int info = 0;
    dsygv_(&type, "V", "L", &n, stiffness.entries.data(), &n, mass.entries.data(), &n,
           tables.data(), work.data(), &n_work, &info, 1, 1);
    require(info == 0 && tables[0] > 0,
            "Smoothing by cells needs a quadrature of at least degree + 1 points.");

    // Points that are neither the nodes nor symmetric keep the kernel from any short cut.
    Rule rule{{}, std::vector<double>(n, 1)};
    for (int i = 0; i < n; ++i)
      rule.points.push_back((i + 0.25) / n);
    basis = Basis(basis.nodes, rule);
    basis.shape = stiffness;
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
      const IntervalModes modes(space.basis);
      tables = {backend, modes.tables};
      for (Size batch = 0; batch < cells.order.batches.size(); ++batch)
        launchers.push_back(element_kernel<Number>(
            backend,
            {&point_function<physics::Mass>(), space.dim(), Geometry::cartesian,
             cells.has_hanging_nodes(batch), ElementTask::product},
            modes.basis));
      halo.emplace(space.restriction);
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
    const Index first = space.restriction.n_cell_exclusive;
    Number *shared = result.data() + first;
    for_each(backend, space.n_owned() - first,
             StartSums<Number>{shared, x + first, space.restriction.is_constrained.data() + first});
    halo->overlap(x, shared, first, [&](const Part part) {
      for (Size batch = 0; batch < launchers.size(); ++batch)
        run(batch, part, halo->source(x), {first, result.data(), halo->sums(shared, first), {}});
    });
    return result.data();
  }

private:
  void run(const Size batch, const Part part, const LocalVector<const Number> &source,
           const Destination<Number> &destination)
  {
    const auto [offset, count] =
        range_of(cells.order.batches[batch], part, element_alignment(backend));
    if (count == 0)
      return;
    const Size place = cells.order.batches[batch].first + offset;
    ElementWork<Number> work{};
    work.lists = cells.lists<Number>(batch, offset, count);
    work.source = source;
    work.destination = destination;
    work.geometry = unit_boxes.data();
    work.geometry_size = space.dim();
    work.coefficients[0] = {inverse_eigenvalues->data() + place * inverse_eigenvalues->n_points(),
                            0, true, inverse_eigenvalues->stride()};
    work.weighted = true;
    launchers[batch](work);
  }

  const FunctionSpace &space;
  const ElementSet &cells;
  Backend &backend;
  std::vector<Launcher<ElementWork, Number>> launchers;
  std::optional<Halo<Number>> halo;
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
