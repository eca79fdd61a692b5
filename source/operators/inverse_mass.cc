#include "operators/inverse_mass.h"

#include "backend/elementwise/on_demand/point_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "base/gauss.h"
#include "physics/functions.h"

namespace lobatto::internal
{
template <typename Number>
CellwiseInverseMass<Number>::CellwiseInverseMass(std::shared_ptr<const FunctionSpace> given,
                                                 const CoefficientSource &density)
    : space(std::move(given))
{
  space->require_current();
  const Basis &basis = space->basis;
  const int n = basis.n_nodes();
  require(space->is_discontinuous(), "InverseMass is for a discontinuous space. For this one, use "
                                     "compute_inverse_lumped_mass, or solve with Mass.");
  require(density.n_entries == 1, "The density must be a scalar, but has ", density.n_entries,
          " entries.");
  require(basis.n_points() >= n, "The mass matrix is singular, since the quadrature has ",
          basis.n_points(), " points for ", n, " nodes along an axis.");
  const std::vector<double> points =
      basis.n_points() == n ? basis.rule.points : standard_basis(n - 1).rule.points;
  const auto coefficients = evaluate_on_cells<Number>(density, *space);

  space->communicator().agree([&] {
    Backend &backend = space->backend();
    const ElementOrder &order = space->cells->order;
    Basis inverse = basis;
    inverse.rule = {points, std::vector<double>(n, 1)};
    const std::optional<Matrix> from_points = basis.values_at(points).inverse();
    require(from_points.has_value(),
            "The mass matrix is singular, since points of the quadrature coincide.");
    inverse.shape = from_points->transposed();
    inverse.derivative = Matrix(n, n);
    inverse_weights.emplace(order, inverse.rule, 1);
    find_weights(Basis(points, basis.rule), coefficients);
    unit_boxes = Buffer<Number>(backend, Size(order.n_places) * space->dim());
    for_each(backend, unit_boxes.size(), Fill<Number>{unit_boxes.data(), 1});
    ElementSpec spec{&point_function<physics::Mass>(), space->dim(), Geometry::cartesian, false,
                     ElementTask::product};
    spec.consecutive = true;
    launcher = element_kernel<Number>(backend, spec, inverse);
    backend.finish_kernels();
  });
}

template <typename Number>
void CellwiseInverseMass<Number>::find_weights(const Basis &lagrange,
                                               const std::vector<CoefficientEntry<Number>> &density)
{
  Backend &backend = space->backend();
  const ElementOrder &order = space->cells->order;
  Buffer<Number> weights(backend, space->n_owned());
  ElementIntegral<Number> integral(space->cells, point_function<physics::Source>(), density);
  for (Size batch = 0; batch < integral.n_batches(); ++batch) {
    ElementWork<Number> work = integral.work(batch, {0, order.batches[batch].count});
    work.lists.n_components = 1;
    work.destination.exclusive = weights.data();
    element_kernel<Number>(backend, integral.spec(batch, ElementTask::product), lagrange)(work);
  }
  const double n_bad = reduce(backend, inverse_weights->stride(),
                              InvertIntoPoints<Number>{{},
                                                       weights.data(),
                                                       space->numbering.n_cell_dofs(),
                                                       order.device_elements.data(),
                                                       inverse_weights->layout(),
                                                       inverse_weights->data()})[0];
  require(n_bad == 0, "The mass matrix is not positive. It needs a positive density.");
}

template <typename Number>
void CellwiseInverseMass<Number>::multiply(Number *dst, const Number *src) const
{
  space->require_current();
  const ElementSet &cells = *space->cells;
  for (Size b = 0; b < cells.order.batches.size(); ++b) {
    const Batch &batch = cells.order.batches[b];
    ElementWork<Number> work{};
    work.lists = cells.lists<Number>(b, 0, batch.count);
    work.source = {src, nullptr, no_index};
    work.destination.exclusive = dst;
    work.destination.beside_previous = b > 0;
    work.geometry = unit_boxes.data();
    work.geometry_size = space->dim();
    work.near_inputs[0] = {inverse_weights->data() + batch.first * inverse_weights->n_points(), 0,
                           true, 0};
    work.weighted = true;
    launcher(work);
  }
}

template class CellwiseInverseMass<float>;
template class CellwiseInverseMass<double>;
} // namespace lobatto::internal
