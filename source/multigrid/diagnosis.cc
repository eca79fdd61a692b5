#include "multigrid/diagnosis.h"

#include "multigrid/fibres.h"
#include "multigrid/level_survey.h"
#include "operators/form_views.h"
#include "physics/functions.h"

#include <iomanip>

namespace lobatto::internal
{
namespace
{
using ValueRange = std::pair<double, double>;

/// By cell, the least and the greatest value.
template <typename Number>
std::vector<ValueRange> ranges_by_cell(const CoefficientEntry<Number> &entry, const Index n_cells)
{
  std::vector<ValueRange> ranges(n_cells, {HUGE_VAL, -HUGE_VAL});
  const auto include = [&](const Index cell, const double value) {
    ranges[cell] = {std::min(ranges[cell].first, value), std::max(ranges[cell].second, value)};
  };
  if (const PointArray<Number> *array = entry.by_point.get())
    array->download([&](const Index cell, const double *row) {
      for (Size point = 0; point < array->n_points(); ++point)
        include(cell, row[point * array->n_entries() + entry.entry]);
    });
  else
    for (Index cell = 0; cell < n_cells; ++cell)
      include(cell, entry.on_cell(cell));
  return ranges;
}

/// Of this rank's cells, and of the coefficients that are known to be a stiffness, or may be.
template <typename Number>
double largest_jump_in_a_cell(const MatrixFreeOperator<Number> &matrix)
{
  const auto &coefficients = matrix.form().cells.coefficients;
  const int dim = matrix.space->dim();
  double largest = 1;
  for (Size k = 0; k < coefficients.size(); ++k)
    if (const bool is_mixed = matrix.traits().symmetric_if_tensor_is && k % (dim + 1) != 0;
        !is_mixed)
      for (const auto &[low, high] : ranges_by_cell(coefficients[k], matrix.space->mesh->n_cells()))
        largest = low > 0 ? std::max(largest, high / low) : largest;
  return largest;
}

template <typename Number>
double largest_poisson_ratio(const MatrixFreeOperator<Number> &matrix)
{
  const CellIntegrand<Number> &cells = matrix.form().cells;
  if (cells.function != &point_function<physics::Elasticity>())
    return 0;
  const Index n_cells = matrix.space->mesh->n_cells();
  const std::vector<ValueRange> lambda = ranges_by_cell(cells.coefficients[0], n_cells),
                                mu = ranges_by_cell(cells.coefficients[1], n_cells);
  double largest = 0;
  for (Index cell = 0; cell < n_cells; ++cell)
    largest =
        std::max(largest, lambda[cell].second / (2 * (lambda[cell].second + mu[cell].second)));
  return largest;
}
} // namespace

template <typename Number>
std::string diagnose(const MatrixFreeOperator<Number> &matrix,
                     const std::vector<LevelSummary> &levels)
{
  if (is_convective(matrix.traits()))
    return "The operator has convection, which slows the cycle where it outweighs diffusion within "
           "a cell. Refine the mesh there, add with_streamline_diffusion, or raise "
           "smoother.degree.";
  const FunctionSpace &space = *matrix.space;
  const Communicator &ranks = space.communicator();
  std::ostringstream text;
  text << std::setprecision(2);
  if (const double jump = ranks.max(ranks.agree_on([&] { return largest_jump_in_a_cell(matrix); }));
      jump >= 1e3)
    text << " The coefficient jumps by a factor of " << jump
         << " inside cells. Give it one value for each cell, or fit the mesh to the jump.";
  if (const double ratio = ranks.max(ranks.agree_on([&] { return largest_poisson_ratio(matrix); }));
      ratio >= 0.48)
    text << " The Poisson ratio is " << std::setprecision(8) << ratio << std::setprecision(2)
         << ", and near 1/2 the displacement form locks. Use a lower ratio or a mixed form, or "
            "allow more iterations.";

  if (space.is_discontinuous()) {
    text
        << " On a discontinuous space, stretched cells cost iterations, and so does a penalty that "
           "is far too small or too large. See with_penalty_factor, or raise smoother.degree.";
    return text.str().substr(1);
  }
  const CellEnergies energies(space, matrix.form().cells);
  const LevelSurvey survey(space, energies, space.basis.degree(), nullptr);
  constexpr double few = 0.01;
  if (survey.skew > few)
    text << " In " << std::lround(100 * survey.skew)
         << "% of the cells the axes are far from square, or the coefficient's strong direction is "
            "skew to them. Align the mesh with that direction, or raise smoother.degree.";
  if (survey.slender > few)
    text << " " << std::lround(100 * survey.slender)
         << "% of the cells are needles, with one long edge or one weak direction. Divide them "
            "along it, or raise smoother.degree.";
  if (survey.stretched > few && !survey.is_barely_stretched() && survey.skew <= few &&
      levels[0].smoothing.rfind("lines", 0) != 0)
    text << " " << std::lround(100 * survey.stretched)
         << "% of the cells are stretched. Set smoothing to lines, or call update() if the "
            "operator has changed.";
  if (survey.stretched >= 0.75 && matrix.traits().rigid_body_modes &&
      levels.back().method != "direct" && Fibres(space, energies).cross_a_thin_body())
    text << " The body is thin, and lower degrees lock in bending. Set coarsening to "
            "through_thickness, if the host has the memory for a direct solver.";
  return text.str().substr(text.tellp() > 0 ? 1 : 0);
}

template std::string diagnose(const MatrixFreeOperator<float> &, const std::vector<LevelSummary> &);
template std::string diagnose(const MatrixFreeOperator<double> &,
                              const std::vector<LevelSummary> &);
} // namespace lobatto::internal
