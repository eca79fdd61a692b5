#include "multigrid/hierarchy.h"

#include "multigrid/diagnosis.h"
#include "solvers/chebyshev_set_up.h"

namespace lobatto::internal
{
template <typename Number>
Hierarchy<Number>::Hierarchy(std::shared_ptr<MatrixFreeOperator<Number>> matrix,
                             const MultigridData &options)
    : AnyMultigrid<Number>(std::move(matrix)), options(options)
{
  this->matrix->require_linear("Multigrid");
  require_valid(options.smoother);
  const PhaseSeconds before = phase_seconds();
  levels = level_sequence(this->matrix->space, options);
  update();
  this->seconds = phase_seconds(before);
}

template <typename Number>
void Hierarchy<Number>::update()
{
  const PhaseSeconds before = phase_seconds();
  const auto &matrix = this->matrix;
  matrix->require_linear("Multigrid");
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
  this->suits_cg = matrix->is_symmetric();
  this->seconds = phase_seconds(before);
}

template <typename Number>
std::string Hierarchy<Number>::diagnosis()
{
  return diagnose(*this->matrix, summary(false));
}

template class Hierarchy<float>;
template class Hierarchy<double>;
} // namespace lobatto::internal
