#include "solvers/hierarchy.h"

#include "base/fail.h"
#include "solvers/chebyshev_iteration.h"

namespace lobatto::internal
{
template <typename Number>
Hierarchy<Number>::Hierarchy(std::shared_ptr<const LevelOperator<Number>> matrix,
                             const MultigridData &options)
    : matrix(std::move(matrix)), options(options)
{
  this->matrix->require_symmetric("Multigrid");
  require_valid(options.smoother);
  levels = level_sequence(this->matrix->level(), options);
  update();
}

template <typename Number>
void Hierarchy<Number>::update()
{
  std::unique_ptr<Cycle<Number>> next = std::move(current);
  matrix->require_symmetric("Multigrid");
  if (!next)
    next = options.level_precision == MultigridData::Precision::same_as_operator
               ? make_v_cycle<Number, Number>(levels, options)
               : make_v_cycle<Number, float>(levels, options);
  while (!next->update(*matrix))
    next = make_v_cycle<Number, Number>(levels, options);
  current = std::move(next);
}

template <typename Number>
Cycle<Number> &Hierarchy<Number>::cycle() const
{
  require(current != nullptr, "The last update of the Multigrid failed. Call update again.");
  return *current;
}

template class Hierarchy<float>;
template class Hierarchy<double>;
} // namespace lobatto::internal
