#include "multigrid/level_survey.h"

#include "backend/elementwise/energy_entries.h"
#include "backend/loops.h"

#include <cmath>

namespace lobatto::internal
{
namespace
{
// Below these, the diagonal takes the least time.
constexpr double least_hard_aspect = 3, most_hard_squareness = 0.2;
constexpr double least_extreme_aspect = 300;
} // namespace

LevelSurvey::LevelSurvey(const FunctionSpace &space, const CellEnergies &energies, const int degree,
                         const HostArray<Index> *first_child)
{
  Backend &backend = space.backend();
  const Communicator &ranks = space.communicator();
  const Size n_cells = space.mesh->n_cells();
  EnergiesView cells = energies.view();
  cells.degree = degree;
  std::array<double, 4> counts{};
  std::array<double, 3> extremes{};
  ranks.agree([&] {
    const double ratio = least_hard_aspect * least_hard_aspect;
    counts = reduce(backend, n_cells,
                    CountHardCells{{},
                                   cells,
                                   ratio,
                                   ratio,
                                   most_hard_squareness,
                                   least_extreme_aspect * least_extreme_aspect});
    extremes = first_child == nullptr
                   ? reduce(backend, n_cells, FindExtremeCells{{}, cells, nullptr})
                   : reduce(backend, first_child->size() - 1,
                            FindExtremeCells{{}, cells, OnDevice(backend, *first_child).data()});
  });
  ranks.sum(counts.data(), counts.size());
  ranks.max(extremes.data(), extremes.size());
  const double n_all = ranks.sum(double(n_cells));
  stretched = counts[0] / n_all;
  slender = counts[1] / n_all;
  skew = counts[2] / n_all;
  beyond_float = counts[3] / n_all;
  largest_aspect = std::sqrt(extremes[0]);
  largest_jump = extremes[1];
  largest_shear = std::sqrt(extremes[2]);
}

template <typename Number>
bool is_plainly_easy(const MatrixFreeOperator<Number> &matrix)
{
  if (!matrix.traits().tests_gradient)
    return true;
  const Mesh &mesh = *matrix.space->mesh;
  bool is_easy =
      matrix.traits().scalar_diffusion_reaction && matrix.form().cells.has_constant_coefficients();
  const Index n_different = mesh.has_equal_boxes() ? std::min(mesh.n_cells(), 1U) : mesh.n_cells();
  for (Index cell = 0; is_easy && cell < n_different; ++cell) {
    const double *widths = mesh.shapes.widths(cell);
    is_easy =
        widths != nullptr && *std::max_element(widths, widths + mesh.dim) <
                                 least_hard_aspect * *std::min_element(widths, widths + mesh.dim);
  }
  return !matrix.space->communicator().any(!is_easy);
}

template bool is_plainly_easy(const MatrixFreeOperator<float> &);
template bool is_plainly_easy(const MatrixFreeOperator<double> &);
} // namespace lobatto::internal
