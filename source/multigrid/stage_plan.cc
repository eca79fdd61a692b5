#include "multigrid/stage_plan.h"

#include "base/phases.h"
#include "multigrid/level_survey.h"
#include "operators/form_views.h"

#include <boost/algorithm/string/join.hpp>

#include <sstream>

namespace lobatto::internal
{
namespace
{
using Smoothing = MultigridData::Smoothing;
using CoarseningChoice = MultigridData::Coarsening;

template <typename... Parts>
std::string sentence(const Parts &...parts)
{
  std::ostringstream text;
  text.precision(3);
  (text << ... << parts);
  return text.str();
}

/// Fewer hard cells than this share cost CG only a few more steps.
constexpr double few_cells = 0.002;
constexpr double least_hard_jump = 50;

std::string describe(const LevelSurvey &survey)
{
  std::vector<std::string> parts;
  if (survey.stretched > few_cells)
    parts.push_back(
        sentence(100 * survey.stretched, "% stretched by up to ", survey.largest_aspect));
  if (survey.slender > few_cells)
    parts.push_back(sentence(100 * survey.slender, "% needles"));
  if (survey.skew > few_cells)
    parts.push_back(sentence(100 * survey.skew, "% sheared by up to ", survey.largest_shear));
  return parts.empty() ? "" : "of the cells " + boost::algorithm::join(parts, ", ");
}

/// Each case has the smoother that took the least time on a GPU. Where none is a cure, the slow
/// modes spread far down the spectrum, and a long polynomial of the first kind reaches most of
/// them.
StagePlan::Stage choose_smoother(const LevelSurvey &survey, const FunctionSpace &space,
                                 const MultigridData &options)
{
  const ChebyshevData &given = options.smoother;
  if (options.smoothing != Smoothing::automatic)
    return {options.smoothing, given, "as asked"};
  // A user's bounds are those of D⁻¹A.
  if (given.max_eigenvalue > 0 || given.min_eigenvalue > 0)
    return {Smoothing::diagonal, given, ""};

  StagePlan::Stage stage{Smoothing::diagonal, given, describe(survey)};
  const auto lengthen = [&](const unsigned int degree, const double range) {
    if (given.degree == ChebyshevData().degree && given.kind == ChebyshevData().kind)
      stage.chebyshev = {degree, ChebyshevData::Kind::first, given.n_lanczos_steps, 0, 0, range};
  };
  const int degree = space.basis.degree();
  const bool is_skew = survey.skew > few_cells, has_needles = survey.slender > few_cells;
  if (survey.stretched > few_cells && !survey.is_barely_stretched() &&
      (!is_skew || survey.largest_aspect > 3 * survey.largest_shear)) {
    stage.smoothing = has_needles && degree > 1 ? Smoothing::lines_and_cells : Smoothing::lines;
    if (has_needles || is_skew)
      lengthen(4, 30);
  } else if (is_skew && survey.largest_shear > 20)
    lengthen(12, 200);
  else if (is_skew || has_needles) {
    stage.smoothing = degree > (is_skew ? 2 : 1) ? Smoothing::cells : Smoothing::diagonal;
    lengthen(6, 60);
  } else if (survey.largest_jump >= least_hard_jump && degree > 1 &&
             space.communicator().any(!space.numbering.constraints.combined().empty())) {
    // A stiff cell then holds a part of a soft neighbour's face.
    stage.reason = "jumps and hanging nodes";
    lengthen(6, 60);
  }
  return stage;
}

template <typename Number>
class Planner
{
public:
  Planner(const std::vector<Level> &levels,
          const std::vector<std::shared_ptr<MatrixFreeOperator<Number>>> &operators,
          const MultigridData &options)
      : levels(levels), operators(operators), options(options),
        is_free_to_choose(options.coarsening == CoarseningChoice::automatic &&
                          options.coarse_solver != MultigridData::CoarseSolver::dense)
  {
  }

  StagePlan run()
  {
    plan.end = operators.size() < levels.size() ? StagePlan::End::dense : StagePlan::End::algebraic;
    if (plan.end == StagePlan::End::algebraic)
      plan.reason_for_end = is_free_to_choose && options.coarsen_mesh &&
                                    options.coarse_solver == MultigridData::CoarseSolver::automatic
                                ? "there is no coarser mesh"
                                : "as asked";
    for (Size level = 0; level < operators.size(); ++level) {
      if (levels[level].space->is_discontinuous()) {
        plan.stages.push_back({Smoothing::diagonal, options.smoother, "discontinuous"});
        continue;
      }
      const LevelSurvey survey = survey_of(level);
      plan.stages.push_back(choose_smoother(survey, *levels[level].space, options));
      plan.needs_double =
          plan.needs_double ||
          (survey.beyond_float > 0.5 && plan.stages.back().smoothing != Smoothing::diagonal);
      if ((level == 0 && ends_through_thickness(survey)) || ends_at_jumps(level, survey))
        break;
    }
    return std::move(plan);
  }

private:
  int degree_of(const Size level) const { return levels[level].space->basis.degree(); }

  /// All degrees have the same cells, so the lowest is probed for them.
  LevelSurvey survey_of(const Size level)
  {
    // Convection and its stabilisation would pass for a strong direction.
    if (is_convective(operators[0]->traits()))
      return {};
    Size lowest = level;
    while (degree_of(lowest) > 1 && lowest + 1 < operators.size())
      ++lowest;
    if (lowest != probed_level) {
      energies.reset();
      if (!is_plainly_easy(*operators[lowest]))
        energies.emplace(*levels[lowest].space, operators[lowest]->form().cells);
      probed_level = lowest;
    }
    if (!energies)
      return {};
    const bool merges = degree_of(lowest) == 1 && lowest + 1 < levels.size();
    return {*levels[lowest].space, *energies, degree_of(level),
            merges ? &levels[lowest + 1].first_child : nullptr};
  }

  bool ends_through_thickness(const LevelSurvey &survey)
  {
    const bool is_forced = options.coarsening == CoarseningChoice::through_thickness;
    require(!is_forced || operators[0]->is_symmetric(),
            "Coarsening through the thickness needs a symmetric operator.");
    const bool may_bend = is_free_to_choose && operators[0]->is_symmetric() &&
                          operators[0]->traits().rigid_body_modes &&
                          options.coarse_solver == MultigridData::CoarseSolver::automatic &&
                          survey.stretched >= 0.75;
    if (!is_forced && !may_bend)
      return false;
    const FunctionSpace &space = *levels[0].space;
    auto fibres = std::make_unique<Fibres>(space, CellEnergies(space, operators[0]->form().cells));
    if (!is_forced && !fibres->cross_a_thin_body())
      return false;
    // The factors of so many take about 3 GB.
    constexpr GlobalIndex max_unknowns = 250'000;
    if (!is_forced && (fibres->n_coarse_unknowns > max_unknowns || !has_sparse_factor())) {
      plan.stages[0].reason += has_sparse_factor()
                                   ? sentence("; a thin body, but a direct solver would have ",
                                              fibres->n_coarse_unknowns, " unknowns")
                                   : "; a thin body, but deal.II has no UMFPACK";
      return false;
    }
    plan.end = StagePlan::End::through_thickness;
    plan.reason_for_end = is_forced ? "as asked" : "a thin body, in which lower degrees lock";
    plan.needs_double = true;
    plan.fibres = std::move(fibres);
    return true;
  }

  bool ends_at_jumps(const Size level, const LevelSurvey &survey)
  {
    if (!is_free_to_choose || degree_of(level) > 1 || survey.largest_jump < least_hard_jump ||
        levels[level].space->layout()->size <= last_algebraic_size(options))
      return false;
    plan.end = StagePlan::End::algebraic;
    plan.reason_for_end = sentence("the coefficient jumps by a factor of ", survey.largest_jump,
                                   " within the next mesh's cells");
    return true;
  }

  const std::vector<Level> &levels;
  const std::vector<std::shared_ptr<MatrixFreeOperator<Number>>> &operators;
  const MultigridData &options;
  const bool is_free_to_choose;

  StagePlan plan;
  Size probed_level = ~Size(0);
  std::optional<CellEnergies> energies;
};
} // namespace

Index last_algebraic_size(const MultigridData &options)
{
  return std::clamp(options.max_dense_size, 100U, 20'000U);
}

bool is_for_dense_solver(const Level &last, const MultigridData &options)
{
  using Choice = MultigridData::CoarseSolver;
  const FunctionSpace &space = *last.space;
  const GlobalIndex n_unknowns = space.restriction.n_unknowns;
  if (n_unknowns > 0 && options.coarsening == CoarseningChoice::through_thickness)
    return false;
  return options.coarse_solver == Choice::dense || n_unknowns == 0 ||
         space.layout()->size <= last_algebraic_size(options) ||
         (options.coarse_solver == Choice::automatic && n_unknowns <= options.max_dense_size);
}

template <typename Number>
StagePlan plan_stages(const std::vector<Level> &levels,
                      const std::vector<std::shared_ptr<MatrixFreeOperator<Number>>> &operators,
                      const MultigridData &options)
{
  const PhaseScope phase(Phase::coarsening);
  return Planner<Number>(levels, operators, options).run();
}

template StagePlan plan_stages(const std::vector<Level> &,
                               const std::vector<std::shared_ptr<MatrixFreeOperator<float>>> &,
                               const MultigridData &);
template StagePlan plan_stages(const std::vector<Level> &,
                               const std::vector<std::shared_ptr<MatrixFreeOperator<double>>> &,
                               const MultigridData &);
} // namespace lobatto::internal
