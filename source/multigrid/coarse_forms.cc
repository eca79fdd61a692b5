#include "multigrid/coarse_forms.h"

#include "base/phases.h"
#include "mesh/averaging.h"
#include "operators/fluxes.h"
#include "operators/gather_form.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace lobatto::internal
{
namespace
{
std::vector<double> average_cells(const std::vector<double> &fine,
                                  const HostArray<Index> &first_child)
{
  std::vector<double> coarse(first_child.size() - 1);
  for (Size cell = 0; cell < coarse.size(); ++cell)
    coarse[cell] = std::accumulate(fine.begin() + first_child[cell],
                                   fine.begin() + first_child[cell + 1], 0.) /
                   (first_child[cell + 1] - first_child[cell]);
  return coarse;
}

BoundaryIntegrand average_faces(const BoundaryIntegrand &fine, const FunctionSpace &fine_space,
                                const FunctionSpace &coarse_space,
                                const HostArray<Index> &first_child)
{
  const int face_dim = fine_space.dim() - 1;
  const Size width = fine.n_entries;
  const Size row_width = width * power(fine_space.basis.n_points(), face_dim);
  const Size n_inputs = fine.traits(fine_space.dim()).n_inputs;
  const Size n_slopes = fine.n_slopes(fine_space.dim());

  std::map<std::pair<Index, int>, std::vector<const double *>> children;
  for (Size k = 0; k < fine.faces.size(); ++k) {
    const auto [cell, number] = fine.faces[k];
    const auto next = std::upper_bound(first_child.begin(), first_child.end(), cell);
    const Index child = cell - *(next - 1), normal = number / 2;
    auto &of_face = children[{Index(next - 1 - first_child.begin()), number}];
    of_face.resize(*next - *(next - 1) > 1 ? 1U << face_dim : 1);
    // The child's number within the face is its number in the cell, without the normal's bit.
    of_face[child % (1U << normal) + (child >> (normal + 1) << normal)] =
        &fine.values[k * row_width];
  }

  BoundaryIntegrand coarse{fine.function, fine.n_components, fine.n_entries, {}, {}, fine.time};
  std::vector<double> weightless;
  for (auto &[face, of_face] : children) {
    // A child of another id adds nothing, but its inputs must make sense to the function.
    const double *present = *std::max_element(of_face.begin(), of_face.end(), std::less());
    weightless.assign(present, present + row_width);
    for (Size i = 0; i < row_width; i += n_inputs)
      weightless[i] = 0;
    std::replace(of_face.begin(), of_face.end(), static_cast<const double *>(nullptr),
                 static_cast<const double *>(weightless.data()));

    coarse.faces.push_back({face.first, face.second});
    const int n_halves = of_face.size() > 1 ? 2 : 1;
    const Matrix overlap =
        overlap_weights(coarse_space.basis.rule, fine_space.basis.rule, n_halves);
    for (const double value : average_onto_coarse_points(overlap, face_dim, int(width), of_face)) {
      const Size input = coarse.values.size() % n_inputs;
      coarse.values.push_back(input == 0          ? value * static_cast<double>(of_face.size())
                              : input <= n_slopes ? value / n_halves
                                                  : value);
    }
  }
  return coarse;
}

template <typename Number, typename FineNumber>
Form<Number> average_form(const Form<FineNumber> &form, const FunctionSpace &fine,
                          const FunctionSpace &coarse, const HostArray<Index> &first_child)
{
  using Varies = typename CoefficientEntry<Number>::Varies;
  Form<Number> result{{form.cells.function, {}, form.cells.time}, {}, form.symmetric};
  for (const BoundaryIntegrand &integrand : form.boundary)
    result.boundary.push_back(average_faces(integrand, fine, coarse, first_child));
  if (coarse.is_discontinuous())
    result.fluxes = convert_fluxes<Number>(form.fluxes);
  std::map<const PointArray<FineNumber> *, std::shared_ptr<PointArray<Number>>> averaged;
  for (const CoefficientEntry<FineNumber> &source : form.cells.coefficients) {
    CoefficientEntry<Number> entry{static_cast<Varies>(source.varies), source.constant};
    if (entry.varies == Varies::by_cell)
      entry.by_cell = average_cells(source.by_cell, first_child);
    if (entry.varies == Varies::by_point) {
      auto &array = averaged[source.by_point.get()];
      if (!array) {
        array = std::make_shared<PointArray<Number>>(coarse.cells->order, coarse.basis.rule,
                                                     source.by_point->n_entries());
        array->average_from(*source.by_point, first_child);
      }
      entry.by_point = array;
      entry.entry = source.entry;
      entry.component_step = source.component_step;
    }
    result.cells.coefficients.push_back(std::move(entry));
  }
  return result;
}
} // namespace

template <typename Number, typename FineNumber>
Form<Number> coarsen_form(const Form<FineNumber> &form, const FunctionSpace &fine,
                          const Level &next)
{
  const PhaseScope phase(Phase::coefficients);
  Form<Number> coarse = fine.communicator().agree_on(
      [&] { return average_form<Number>(form, fine, *next.spread, next.first_child); });
  if (next.gathering)
    gather_form(coarse, next.spread->mesh->n_cells(), *next.gathering, next.space->cells->order);
  return coarse;
}

template Form<float> coarsen_form(const Form<float> &, const FunctionSpace &, const Level &);
template Form<float> coarsen_form(const Form<double> &, const FunctionSpace &, const Level &);
template Form<double> coarsen_form(const Form<float> &, const FunctionSpace &, const Level &);
template Form<double> coarsen_form(const Form<double> &, const FunctionSpace &, const Level &);
} // namespace lobatto::internal
