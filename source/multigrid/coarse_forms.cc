#include "multigrid/coarse_forms.h"

#include "base/fail.h"
#include "mesh/averaging.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace lobatto::internal
{
namespace
{
std::vector<double> average_cells(const std::vector<double> &fine,
                                  const std::vector<Index> &first_child)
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
                                const std::vector<Index> &first_child)
{
  const int face_dim = fine_space.dim() - 1;
  const Size n_points = power(fine_space.basis.n_points(), face_dim);

  std::map<std::pair<Index, int>, std::vector<const double *>> children;
  for (Size k = 0; k < fine.faces.size(); ++k) {
    const auto [cell, number] = fine.faces[k];
    const auto next = std::upper_bound(first_child.begin(), first_child.end(), cell);
    const Index child = cell - *(next - 1), normal = number / 2;
    auto &of_face = children[{Index(next - 1 - first_child.begin()), number}];
    of_face.resize(*next - *(next - 1) > 1 ? 1U << face_dim : 1);
    // The child's number within the face is its number in the cell, without the normal's bit.
    of_face[child % (1U << normal) + (child >> (normal + 1) << normal)] =
        &fine.values[k * n_points];
  }

  BoundaryIntegrand coarse{fine.function};
  for (const auto &[face, of_face] : children) {
    coarse.faces.push_back({face.first, face.second});
    const Matrix overlap =
        overlap_weights(coarse_space.basis.rule, fine_space.basis.rule, of_face.size() > 1 ? 2 : 1);
    for (const double value : average_onto_coarse_points(overlap, face_dim, 1, of_face))
      coarse.values.push_back(value * static_cast<double>(of_face.size()));
  }
  return coarse;
}

BoundaryIntegrand gather_faces(BoundaryIntegrand spread, const Gathering &gathering)
{
  const auto faces = gathering.send_to_host(std::move(spread.faces));
  const auto values = gathering.send_to_host(std::move(spread.values));
  BoundaryIntegrand gathered{spread.function, spread.n_entries};
  for (int rank = 0; rank < static_cast<int>(faces.size()); ++rank) {
    for (const auto &[cell, number] : faces[rank])
      gathered.faces.push_back({gathering.new_cell(rank, cell), number});
    gathered.values.insert(gathered.values.end(), values[rank].begin(), values[rank].end());
  }
  return gathered;
}

template <typename Number>
std::shared_ptr<PointArray<Number>> gather_points(const PointArray<Number> &spread,
                                                  const Gathering &gathering,
                                                  const FunctionSpace &space)
{
  const Size width = spread.n_entries() * spread.n_points();
  std::vector<double> values(spread.order.places.size() * width);
  spread.download([&](const Index cell, const std::vector<double> &of_cell) {
    std::copy(of_cell.begin(), of_cell.end(), &values[cell * width]);
  });
  values = gathering.move_with_cells(std::move(values), width);
  std::shared_ptr<PointArray<Number>> gathered;
  space.communicator().agree([&] {
    gathered =
        std::make_shared<PointArray<Number>>(space.cells->order, spread.rule, spread.n_entries());
    gathered->upload([&](const Index cell, std::vector<double> &of_cell) {
      std::copy_n(&values[cell * width], width, of_cell.begin());
    });
  });
  return gathered;
}

/// Ranks may have different constants, or constants beside values for each cell.
template <typename Number>
void vary_alike(CoefficientEntry<Number> &entry, const FunctionSpace &space)
{
  using Varies = typename CoefficientEntry<Number>::Varies;
  const Communicator &ranks = space.communicator();
  const bool by_point = entry.varies == Varies::by_point;
  require(ranks.n_ranks_with(by_point) % ranks.size() == 0,
          "Multigrid needs a coefficient that is a function, or given at points, to be so on all "
          "ranks.");
  const double largest = ranks.max(entry.constant);
  if (ranks.any(entry.varies == Varies::by_cell || entry.constant != largest) &&
      entry.varies == Varies::never)
    entry = {Varies::by_cell, 0, std::vector<double>(space.mesh->n_cells(), entry.constant)};
}

template <typename Number, typename FineNumber>
Form<Number> average_form(const Form<FineNumber> &form, const FunctionSpace &fine,
                          const FunctionSpace &coarse, const std::vector<Index> &first_child)
{
  using Varies = typename CoefficientEntry<Number>::Varies;
  Form<Number> result{{form.cells.function, {}}, {}, form.symmetric};
  for (const BoundaryIntegrand &integrand : form.boundary)
    result.boundary.push_back(average_faces(integrand, fine, coarse, first_child));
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
    }
    result.cells.coefficients.push_back(std::move(entry));
  }
  return result;
}

template <typename Number>
void gather_form(Form<Number> &form, const Level &level)
{
  using Varies = typename CoefficientEntry<Number>::Varies;
  const Gathering &gathering = level.gathering.value();
  for (BoundaryIntegrand &integrand : form.boundary)
    integrand = gather_faces(std::move(integrand), gathering);
  std::map<std::shared_ptr<const PointArray<Number>>, std::shared_ptr<PointArray<Number>>> moved;
  for (CoefficientEntry<Number> &entry : form.cells.coefficients) {
    vary_alike(entry, *level.spread);
    if (entry.varies == Varies::by_cell)
      entry.by_cell = gathering.move_with_cells(std::move(entry.by_cell));
    else if (entry.varies == Varies::by_point) {
      auto &array = moved[entry.by_point];
      if (!array)
        array = gather_points(*entry.by_point, gathering, *level.space);
      entry.by_point = array;
    }
  }
}
} // namespace

template <typename Number, typename FineNumber>
Form<Number> coarsen_form(const Form<FineNumber> &form, const FunctionSpace &fine,
                          const Level &next)
{
  Form<Number> coarse = fine.communicator().agree_on(
      [&] { return average_form<Number>(form, fine, *next.spread, next.first_child); });
  if (next.gathering)
    gather_form(coarse, next);
  return coarse;
}

template Form<float> coarsen_form(const Form<float> &, const FunctionSpace &, const Level &);
template Form<float> coarsen_form(const Form<double> &, const FunctionSpace &, const Level &);
template Form<double> coarsen_form(const Form<float> &, const FunctionSpace &, const Level &);
template Form<double> coarsen_form(const Form<double> &, const FunctionSpace &, const Level &);
} // namespace lobatto::internal
