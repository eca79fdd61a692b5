#include "multigrid/hierarchy.h"

#include "solvers/chebyshev_set_up.h"

namespace lobatto::internal
{
template <typename Number>
Hierarchy<Number>::Hierarchy(std::shared_ptr<const MatrixFreeOperator<Number>> matrix,
                             const MultigridData &options)
    : matrix(std::move(matrix)), options(options)
{
  this->matrix->require_symmetric("Multigrid");
  require_valid(options.smoother);
  const PhaseSeconds before = phase_seconds();
  levels = level_sequence(this->matrix->space, options);
  update();
  seconds = phase_seconds(before);
}

template <typename Number>
void Hierarchy<Number>::update()
{
  const PhaseSeconds before = phase_seconds();
  matrix->require_symmetric("Multigrid");
  std::unique_ptr<AnyCycle<Number>> next =
      current ? current->successor()
      : options.level_precision == MultigridData::Precision::same_as_operator
          ? make_scaled_cycle<Number, Number>(levels, options)
          : make_scaled_cycle<Number, float>(levels, options);
  if (!next->build(matrix->form())) {
    next = make_scaled_cycle<Number, Number>(levels, options);
    next->build(matrix->form());
  }
  current = std::move(next);
  seconds = phase_seconds(before);
}

template class Hierarchy<float>;
template class Hierarchy<double>;
} // namespace lobatto::internal
