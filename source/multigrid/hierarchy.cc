#include "multigrid/hierarchy.h"

#include "multigrid/diagnosis.h"
#include "multigrid/transfers.h"
#include "solvers/chebyshev_set_up.h"

namespace lobatto::internal
{
template <typename Number>
Hierarchy<Number>::Hierarchy(std::shared_ptr<MatrixFreeOperator<Number>> matrix,
                             const MultigridData &options)
    : AnyMultigrid<Number>(std::move(matrix)), options(options),
      dirichlet_ids(this->matrix->form().fluxes.dirichlet_ids)
{
  this->matrix->require_linear("Multigrid");
  require_valid(options.smoother);
  const PhaseSeconds before = phase_seconds();
  const auto &space = this->matrix->space;
  levels = level_sequence(space, dirichlet_ids, options);
  if (space->is_discontinuous() && levels[0].space != space) {
    change_of_basis = make_cell_transfer<Number>(*space, levels[0]);
    changed = space->layout()->template allocate<Number>();
  }
  update();
  this->seconds = phase_seconds(before);
}

template <typename Number>
void Hierarchy<Number>::update()
{
  const PhaseSeconds before = phase_seconds();
  const auto &matrix = this->matrix;
  matrix->require_linear("Multigrid");
  require(matrix->form().fluxes.dirichlet_ids == dirichlet_ids,
          "The operator has other ids of with_dirichlet than before. Build a new Multigrid.");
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
void Hierarchy<Number>::apply(Number *dst, const Number *src)
{
  if (!change_of_basis)
    return current->apply(dst, src);
  change_of_basis->to_coarse(dst, src);
  current->apply(changed.data(), dst);
  this->matrix->space->backend().set_zero(dst, sizeof(Number) * changed.size());
  change_of_basis->add_to_fine(dst, changed.data());
}

template <typename Number>
std::string Hierarchy<Number>::diagnosis()
{
  return diagnose(*this->matrix, summary(false));
}

template class Hierarchy<float>;
template class Hierarchy<double>;
} // namespace lobatto::internal
