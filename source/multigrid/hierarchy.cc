#include "multigrid/hierarchy.h"

#include "base/fail.h"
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
  std::unique_ptr<AnyCycle<Number>> next = std::move(current);
  matrix->require_symmetric("Multigrid");
  if (!next)
    next = options.level_precision == MultigridData::Precision::same_as_operator
               ? make_scaled_cycle<Number, Number>(levels, options)
               : make_scaled_cycle<Number, float>(levels, options);
  if (!next->update(matrix->form())) {
    next = make_scaled_cycle<Number, Number>(levels, options);
    next->update(matrix->form());
  }
  current = std::move(next);
  seconds = phase_seconds(before);
}

template <typename Number>
AnyCycle<Number> &Hierarchy<Number>::cycle() const
{
  require(current != nullptr, "The last update of the Multigrid failed. Call update again.");
  return *current;
}

template class Hierarchy<float>;
template class Hierarchy<double>;
} // namespace lobatto::internal
