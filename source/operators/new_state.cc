#include "operators/new_state.h"

#include "base/fail.h"
#include "operators/element_integral.h"

namespace lobatto::internal
{
template <typename Number>
void evaluate_new_state(const MatrixFreeOperator<Number> &matrix, const Number *field,
                        PointArray<Number> &state)
{
  const FunctionSpace &space = *matrix.space;
  const CellIntegrand<Number> &integrand = matrix.form().cells;
  const auto halo = space.communicator().agree_on(
      [&] { return std::make_unique<Halo<Number>>(space.restriction); });
  halo->import_from(field);
  space.communicator().agree([&] {
    // Each pass gives one entry for each component.
    const Index step = space.numbering.n_components, n_passes = (state.n_entries() - 1) / step + 1;
    PointArray<Number> results(space.cells->order, space.basis.rule, n_passes * step);
    std::vector<CoefficientEntry<Number>> inputs = integrand.coefficients;
    inputs.emplace_back();
    ElementIntegral<Number> integral(space.cells, *integrand.function->new_state, inputs, false);
    integral.time = integrand.time;
    for (Index first = 0; first < state.n_entries(); first += step) {
      inputs.back().constant = first;
      integral.set_coefficients(inputs);
      integral.store_at_points(halo->source(field), results.data(first), false);
    }
    state.copy_cells_from(results);
  });
}

template void evaluate_new_state(const MatrixFreeOperator<float> &, const float *,
                                 PointArray<float> &);
template void evaluate_new_state(const MatrixFreeOperator<double> &, const double *,
                                 PointArray<double> &);
} // namespace lobatto::internal
