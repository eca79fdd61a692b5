#include "multigrid/stages.h"

#include "base/phases.h"
#include "multigrid/algebraic_levels.h"
#include "multigrid/coarse_forms.h"
#include "multigrid/float_limits.h"
#include "multigrid/transfers.h"
#include "operators/form_views.h"
#include "smoothers/level_smoother.h"

namespace lobatto::internal
{
namespace
{
/// With upwind fluxes, convection leaves no diagonal entry inside a cell. That of streamline
/// diffusion stands in, like a local time step. Collective.
template <typename Number>
Buffer<Number> diagonal_for_smoother(MatrixFreeOperator<Number> &matrix)
{
  if (!matrix.space->is_discontinuous() || !is_convective(matrix.traits()))
    return matrix.diagonal();
  Form<Number> form = matrix.form();
  add_streamline_diffusion(form.cells, *matrix.space, 2);
  return MatrixFreeOperator<Number>(matrix.space, std::move(form)).diagonal();
}
} // namespace

template <typename Number>
StageBuilder<Number>::StageBuilder(const std::vector<Level> &levels, MultigridData given_options,
                                   std::vector<LevelParts<Number>> given_parts)
    : parts(std::move(given_parts)), levels(levels), options(std::move(given_options)),
      operators(levels.size() - (is_for_dense_solver(levels.back(), options) ? 1 : 0)),
      bounds(levels.size()), bytes(levels.size() + 1)
{
  parts.resize(levels.size());
}

template <typename Number>
template <typename FineNumber>
bool StageBuilder<Number>::build(const Form<FineNumber> &form, const bool may_decline)
{
  is_symmetric = internal::is_symmetric(form, levels[0].space->dim());
  // The finest level has a copy too, so that the cycle stays when the user's operator changes.
  for (Size level = 0; level < operators.size(); ++level)
    accounted_to(bytes[level], [&] {
      operators[level] = std::make_shared<MatrixFreeOperator<Number>>(levels[level].space,
                                                                      form_on<Number>(level, form));
    });
  const auto in_double = [&](const Size level) {
    return std::make_unique<MatrixFreeOperator<double>>(levels[level].space,
                                                        form_on<double>(level, form));
  };
  std::unique_ptr<MatrixFreeOperator<double>> last = in_double(levels.size() - 1);

  // All stages ask for their kernels before the first runs, so that a GPU compiles them at once.
  add_transfers();
  levels[0].space->communicator().agree([&] {
    for (const auto &matrix : operators)
      for (const auto &term : matrix->terms())
        term->prepare_smoothing();
    levels[0].space->backend().finish_kernels();
  });

  const PhaseScope phase(Phase::coarse_solver);
  std::optional<FloatLimits> limits;
  if (may_decline && !limits.emplace(*last).hold_magnitudes())
    return false;
  plan = plan_stages(levels, operators, options);
  if (may_decline && plan.needs_double)
    return false;
  if (plan.last_level() + 1 < levels.size()) {
    last = in_double(plan.last_level());
    if (may_decline)
      limits.emplace(*last);
  }
  for (Size level = 0; level < plan.stages.size(); ++level) {
    bool fits = false;
    accounted_to(bytes[level], [&] { fits = add_stage(level, may_decline); });
    if (!fits)
      return false;
    add_vectors(level);
  }
  add_end(*last);
  if constexpr (std::is_same_v<Number, float>)
    if (limits && !limits->resolve_softest_mode(cycle, plan.last_level(), *levels[0].space))
      return false;
  return true;
}

template <typename Number>
template <typename Target, typename FineNumber>
Form<Target> StageBuilder<Number>::form_on(const Size level, const Form<FineNumber> &finest) const
{
  if (level == 0)
    return coarsen_form<Target>(finest, *levels[0].space, levels[0]);
  Form<Target> form =
      coarsen_form<Target>(operators[level - 1]->form(), *levels[level - 1].space, levels[level]);
  if (is_convective(operators[0]->traits())) {
    // Less lets a coarse level oscillate, and more spoils it for the smooth modes.
    constexpr double factor = 0.5;
    if (level > 1)
      remove_streamline_diffusion(form.cells);
    add_streamline_diffusion(form.cells, *levels[level].space, factor);
  }
  return form;
}

template <typename Number>
void StageBuilder<Number>::add_transfers()
{
  const PhaseScope phase(Phase::transfers);
  for (Size level = 0; level + 1 < levels.size(); ++level)
    if (LevelParts<Number> &own = parts[level]; !own.transfer)
      accounted_to(own.bytes, [&] {
        own.transfer = make_transfer<Number>(*levels[level].space, levels[level + 1]);
      });
}

template <typename Number>
void StageBuilder<Number>::add_vectors(const Size level)
{
  LevelParts<Number> &own = parts[level];
  if (!own.vectors)
    accounted_to(own.bytes,
                 [&] { own.vectors = cycle.make_vectors(*levels[level].space->layout()); });
  cycle.vectors.push_back(own.vectors);
}

template <typename Number>
bool StageBuilder<Number>::add_stage(const Size level, const bool may_decline)
{
  const PhaseScope phase(Phase::diagonals);
  const std::shared_ptr<MatrixFreeOperator<Number>> &matrix = operators[level];
  Buffer<Number> diagonal = diagonal_for_smoother(*matrix);
  if constexpr (std::is_same_v<Number, float>)
    if (may_decline && !FloatLimits::hold_diagonal(*matrix->range, diagonal))
      return false;
  const StagePlan::Stage &choice = plan.stages[level];
  auto [smoother, interval] =
      make_level_smoother(matrix, std::move(diagonal), choice.smoothing, choice.chebyshev);
  bounds[level] = interval;
  cycle.stages.push_back(
      {matrix, std::move(smoother), level < plan.last_level() ? parts[level].transfer : nullptr});
  return true;
}

template <typename Number>
void StageBuilder<Number>::add_end(MatrixFreeOperator<double> &last)
{
  if (plan.end == StagePlan::End::dense)
    add_vectors(plan.last_level());
  accounted_to(bytes.back(), [&] {
    if (plan.end == StagePlan::End::dense)
      cycle.coarse_solver = make_direct_solver<Number>(coarse_system(last));
    else
      append_levels(cycle,
                    plan.fibres ? std::exchange(plan.fibres, nullptr)->coarsen(last)
                                : coarsen_algebraically(last, last_algebraic_size(options)),
                    options.smoother);
  });
}

template <typename Number>
void StageBuilder<Number>::accounted_to(std::size_t &account,
                                        const std::function<void()> &work) const
{
  const Backend &backend = levels[0].space->backend();
  const std::size_t before = backend.allocated_bytes();
  work();
  account += backend.allocated_bytes() - before;
}

template <typename Number>
bool StageBuilder<Number>::stays_on_device() const
{
  return is_symmetric && levels[0].space->communicator().storing_ranks().size() == 1 &&
         plan.end != StagePlan::End::through_thickness;
}

template <typename Number>
std::vector<LevelSummary> StageBuilder<Number>::summary() const
{
  const Communicator &ranks = levels[0].space->communicator();
  std::vector<LevelSummary> rows(plan.last_level() + 1);
  for (Size level = 0; level < levels.size(); ++level) {
    const FunctionSpace &space = *levels[level].space;
    const std::size_t of_spread =
        levels[level].gathering ? levels[level].spread->device_bytes() : 0;
    // Levels that only another plan would use count toward the last row.
    LevelSummary &row = rows[std::min(level, rows.size() - 1)];
    row.bytes += ranks.sum(
        std::uint64_t(space.device_bytes() + of_spread + bytes[level] + parts[level].bytes));
    if (level >= rows.size())
      continue;
    row.degree = space.basis.degree();
    row.n_dofs = space.layout()->size;
    row.n_ranks = ranks.n_ranks_with(space.mesh->n_cells() > 0);
    row.in_float = std::is_same_v<Number, float>;
    if (level == plan.stages.size())
      continue;
    const StagePlan::Stage &stage = plan.stages[level];
    row.eigenvalue_bounds = bounds[level];
    row.method = is_symmetric ? "Chebyshev" : "GMRES";
    row.smoothing = name_of(stage.smoothing);
    row.smoother_degree = stage.chebyshev.degree;
    row.reason = stage.reason;
  }

  if (plan.end == StagePlan::End::through_thickness)
    rows.push_back(
        {rows[0].degree, cycle.coarse_solver->range->size, 1, {}, 0, 0, "", rows[0].in_float});
  LevelSummary &row = rows.back();
  row.bytes += ranks.sum(std::uint64_t(bytes.back()));
  row.eigenvalue_bounds = {};
  row.reason +=
      (row.reason.empty() || plan.reason_for_end.empty() ? "" : "; ") + plan.reason_for_end;
  row.method = plan.end == StagePlan::End::through_thickness ? "direct"
               : plan.end == StagePlan::End::algebraic ||
                       options.coarse_solver == MultigridData::CoarseSolver::amg
                   ? "AMG"
                   : "dense";
  for (Size s = rows.size(); s <= cycle.stages.size(); ++s)
    row.algebraic_sizes.push_back(
        (s < cycle.stages.size() ? *cycle.stages[s].matrix : *cycle.coarse_solver).range->size);
  return rows;
}

template class StageBuilder<float>;
template class StageBuilder<double>;
template bool StageBuilder<float>::build(const Form<float> &, bool);
template bool StageBuilder<float>::build(const Form<double> &, bool);
template bool StageBuilder<double>::build(const Form<double> &, bool);
} // namespace lobatto::internal
