#include "multigrid/stages.h"

#include "base/phases.h"
#include "multigrid/cell_bound.h"
#include "multigrid/coarse_forms.h"
#include "multigrid/coarse_solver.h"
#include "multigrid/float_limits.h"
#include "multigrid/transfers.h"
#include "solvers/jacobi_chebyshev.h"

namespace lobatto::internal
{
template <typename Number>
StageBuilder<Number>::StageBuilder(const std::vector<Level> &levels, MultigridData options)
    : levels(levels), options(std::move(options)), operators(levels.size()), bounds(levels.size()),
      bytes(levels.size())
{
  cycle.stages.resize(levels.size() - 1);
}

template <typename Number>
template <typename FineNumber>
bool StageBuilder<Number>::update(const Form<FineNumber> &form, const bool may_decline)
{
  const Size last = levels.size() - 1;
  for (Size level = 0; level < last; ++level)
    accounted_to(level, [&] { update_operator(level, form_on<Number>(level, form)); });
  MatrixFreeOperator<double> coarsest(levels[last].space, form_on<double>(last, form));

  // All stages ask for their kernels before the first runs, so that a GPU compiles them at once.
  for (Size level = cycle.vectors.size(); level <= last; ++level)
    accounted_to(level, [&] { add_transfer_and_vectors(level); });
  levels[0].space->communicator().agree([&] {
    for (Size level = 0; level < last; ++level)
      for (const auto &term : operators[level]->terms())
        term->prepare_smoothing();
    levels[0].space->backend().finish_kernels();
  });

  const PhaseScope phase(Phase::coarse_solver);
  std::optional<FloatLimits> limits;
  if (may_decline && !limits.emplace(coarsest).hold_magnitudes())
    return false;
  bool fits = true;
  for (Size level = 0; fits && level < last; ++level)
    accounted_to(level, [&] { fits = update_smoother(level, may_decline); });
  if (!fits)
    return false;
  accounted_to(last, [&] {
    cycle.coarse_solver = has_dense_solver() ? make_dense_solver<Number>(coarsest)
                                             : make_amg_solver<Number>(coarsest);
  });
  if constexpr (std::is_same_v<Number, float>)
    if (limits && !limits->resolve_softest_mode(*cycle.coarse_solver, *levels[0].space))
      return false;
  return true;
}

template <typename Number>
template <typename Target, typename FineNumber>
Form<Target> StageBuilder<Number>::form_on(const Size level, const Form<FineNumber> &finest) const
{
  if (level == 0)
    return coarsen_form<Target>(finest, *levels[0].space, levels[0]);
  return coarsen_form<Target>(operators[level - 1]->form(), *levels[level - 1].space,
                              levels[level]);
}

/// The finest level has a copy too, so that the cycle stays as it is when the user's operator
/// changes.
template <typename Number>
void StageBuilder<Number>::update_operator(const Size level, Form<Number> form)
{
  if (operators[level])
    return operators[level]->replace_form(std::move(form));
  operators[level] =
      std::make_shared<MatrixFreeOperator<Number>>(levels[level].space, std::move(form));
  cycle.stages[level].matrix = operators[level];
}

template <typename Number>
bool StageBuilder<Number>::update_smoother(const Size level, const bool may_decline)
{
  const PhaseScope phase(Phase::diagonals);
  Buffer<Number> diagonal = operators[level]->diagonal();
  if constexpr (std::is_same_v<Number, float>)
    if (may_decline && !FloatLimits::hold_diagonal(*operators[level]->range, diagonal))
      return false;
  auto smoother =
      make_jacobi_chebyshev<Number>(operators[level], std::move(diagonal), options.smoother, [&] {
        return ritz_value_of_one_cell(*operators[level], options.smoother.n_lanczos_steps);
      });
  bounds[level] = smoother->interval;
  cycle.stages[level].smoother = std::move(smoother);
  return true;
}

template <typename Number>
bool StageBuilder<Number>::has_dense_solver() const
{
  using Choice = MultigridData::CoarseSolver;
  const GlobalIndex n_unknowns = levels.back().space->restriction.n_unknowns;
  return options.coarse_solver == Choice::dense || n_unknowns == 0 ||
         (options.coarse_solver == Choice::automatic && n_unknowns <= options.max_dense_size);
}

template <typename Number>
void StageBuilder<Number>::add_transfer_and_vectors(const Size level)
{
  const PhaseScope phase(Phase::transfers);
  const FunctionSpace &space = *levels[level].space;
  if (level < cycle.stages.size())
    cycle.stages[level].transfer = make_transfer<Number>(space, levels[level + 1]);
  space.communicator().agree([&] {
    const auto zeros = [&] { return Buffer<Number>::zeros(space.backend(), space.n_owned()); };
    cycle.vectors.push_back({zeros(), zeros(), zeros()});
  });
}

template <typename Number>
void StageBuilder<Number>::accounted_to(const Size level, const std::function<void()> &work)
{
  const Backend &backend = levels[level].space->backend();
  const std::size_t before = backend.allocated_bytes();
  work();
  bytes[level] += backend.allocated_bytes() - before;
}

template <typename Number>
bool StageBuilder<Number>::stays_on_device() const
{
  return levels[0].space->communicator().storing_ranks().size() == 1 && has_dense_solver();
}

template <typename Number>
std::vector<LevelSummary> StageBuilder<Number>::summary() const
{
  std::vector<LevelSummary> rows(levels.size());
  for (Size level = 0; level < levels.size(); ++level) {
    const FunctionSpace &space = *levels[level].space;
    const std::size_t of_spread =
        levels[level].gathering ? levels[level].spread->device_bytes() : 0;
    LevelSummary &row = rows[level];
    row.degree = space.basis.degree();
    row.n_dofs = space.layout()->size;
    row.n_ranks = space.communicator().n_ranks_with(space.mesh->n_cells() > 0);
    row.eigenvalue_bounds = bounds[level];
    row.bytes =
        space.communicator().sum(std::uint64_t(space.device_bytes() + of_spread + bytes[level]));
    row.method = operators[level] ? "Chebyshev" : has_dense_solver() ? "dense" : "AMG";
    row.in_float = std::is_same_v<Number, float>;
  }
  return rows;
}

template class StageBuilder<float>;
template class StageBuilder<double>;
template bool StageBuilder<float>::update(const Form<float> &, bool);
template bool StageBuilder<float>::update(const Form<double> &, bool);
template bool StageBuilder<double>::update(const Form<double> &, bool);
} // namespace lobatto::internal
