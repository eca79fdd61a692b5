#include "operators/box_penalty.h"

#include "backend/loops.h"
#include "mesh/grid_index.h"
#include "operators/face_matrices.h"
#include "operators/kronecker_integral.h"
#include "space/face_selection.h"

namespace lobatto::internal
{
namespace
{
constexpr Index no_term = no_index, weak_boundary = no_index - 1;

/// [cell][face]: the box beyond it, or one of those two.
HostArray<Index> boxes_beyond(const FunctionSpace &space,
                              const std::set<unsigned int> &dirichlet_ids)
{
  const Skeleton &skeleton = *space.numbering.skeleton;
  const Size n_faces = Size(2) * space.dim();
  HostArray<Index> beyond(n_faces * space.mesh->n_cells(), no_term);
  for (const Skeleton::Pair &face : skeleton.faces) {
    if (!is_between_boxes(*space.mesh, skeleton, face))
      continue;
    const Side &inside = skeleton.sides[face[0]];
    if (!inside.is_on_boundary()) {
      const Side &outside = skeleton.sides[face[1]];
      beyond[inside.cell * n_faces + inside.number()] = outside.cell;
      beyond[outside.cell * n_faces + outside.number()] = inside.cell;
    } else if (dirichlet_ids.count(inside.boundary_id) > 0)
      beyond[inside.cell * n_faces + inside.number()] = weak_boundary;
  }
  return beyond;
}

/// What `WritePenaltyInputs` gives for boxes.
template <typename Number>
BoxFace<double> terms_of_face(const FunctionSpace &space, const Form<Number> &form,
                              const Index cell, const int axis, const Index other)
{
  if (other == no_term)
    return {};
  const CellShapes &shapes = space.mesh->shapes;
  const CoefficientEntry<Number> &diffusion = form.cells.coefficients[0];
  double area = 1;
  for (int d = 0; d < space.dim(); ++d)
    area *= d != axis ? shapes.widths(cell)[d] : 1;
  BoxFace<double> terms{0, 0, 0, other != weak_boundary ? 1. : 0.};
  // Returns the factor of the box's derivative.
  const auto add_box = [&](const Index box, const Index beyond) {
    const double *widths = shapes.widths(box), a = diffusion.on_cell(box);
    const double share = beyond != weak_boundary ? share_of_flux(a, diffusion.on_cell(beyond)) : 1;
    const double ratio = space.basis.degree() > 0
                             ? widths[axis] / *std::min_element(widths, widths + space.dim())
                             : 1;
    const double factor = share * a * area / widths[axis];
    terms.penalty += form.fluxes.box_penalty * share * factor * ratio * ratio;
    return factor;
  };
  terms.own = add_box(cell, other);
  terms.other = other != weak_boundary ? add_box(other, cell) : 0;
  return terms;
}
} // namespace

template <typename Number>
BoxPenalty<Number>::BoxPenalty(const FunctionSpace &space, const Form<Number> &form) : space(space)
{
  const Mesh &mesh = *space.mesh;
  const Size dim = space.dim();
  const HostArray<Index> beyond = boxes_beyond(space, form.fluxes.dirichlet_ids);
  HostArray<Index> boxes;
  for (Index cell = 0; cell < mesh.n_cells(); ++cell)
    if (is_box(mesh.shapes.kind(cell)))
      boxes.push_back(cell);
  cells = Buffer<Index>::in_pieces(space.backend(), boxes.size(), 1 + 2 * dim,
                                   [&](const Size k, Index *row) {
                                     row[0] = boxes[k];
                                     for (Size face = 0; face < 2 * dim; ++face) {
                                       const Index other = beyond[boxes[k] * 2 * dim + face];
                                       row[1 + face] = other < weak_boundary ? other : boxes[k];
                                     }
                                   });
  factors = Buffer<Number>::in_pieces(
      space.backend(), boxes.size(), PenaltyWork<Number>::n_factors(int(dim)),
      [&](const Size k, Number *row) {
        write_box_factors(mesh, form.cells, boxes[k], row);
        row += dim + 1;
        for (Size face = 0; face < 2 * dim; ++face) {
          const BoxFace<double> terms = terms_of_face(space, form, boxes[k], int(face / 2),
                                                      beyond[boxes[k] * 2 * dim + face]);
          for (const double value : {terms.penalty, terms.own, terms.other, terms.has_other})
            *row++ = static_cast<Number>(value);
        }
      });
  work = {
      Index(boxes.size()), space.numbering.n_components, cells.data(), factors.data(), nullptr, {}};
  launcher(false);
}

template <typename Number>
const Launcher<PenaltyWork, Number> &BoxPenalty<Number>::launcher(const bool fused)
{
  Launcher<PenaltyWork, Number> &known = launchers[fused ? 1 : 0];
  if (!known)
    known = penalty_kernel<Number>(space.backend(), {space.dim(), fused}, space.basis);
  return known;
}

template <typename Number>
void BoxPenalty<Number>::run(const bool fused, const Number *source,
                             Destination<Number> &destination)
{
  work.source = source;
  work.destination = for_next_launch(destination, no_index);
  launcher(fused)(work);
}

template <typename Number>
void BoxPenalty<Number>::add_diagonal(const LocalVector<Number> &sums) const
{
  Backend &backend = space.backend();
  const PenaltyMatrices matrices(space.basis);
  PenaltyWork<Number> own = work;
  own.destination.shared = sums;
  for_each(backend, Size(work.n_cells) * space.numbering.n_cell_dofs(),
           AddBoxFaceDiagonal<Number>{own, space.dim(), space.basis.n_nodes(),
                                      OnDevice(backend, matrices.mass.entries).data(),
                                      OnDevice(backend, matrices.ends.entries).data()});
}

template <typename Number>
TraceLayout BoxPenalty<Number>::layout() const
{
  return {2, 2, work.n_components, space.numbering.n_nodes / space.basis.n_nodes()};
}

template <typename Number>
void BoxPenalty<Number>::for_each_side(
    const std::function<void(const FaceSet::Pair &, const BoxFace<double> &)> &visit) const
{
  const OnHost host_cells(space.backend(), cells);
  const OnHost host_factors(space.backend(), factors);
  const Size dim = space.dim();
  for (Size k = 0; k < work.n_cells; ++k)
    for (unsigned char face = 0; face < 2 * dim; ++face) {
      const Index *row = &host_cells[k * (1 + 2 * dim)];
      const Number *given = &host_factors[k * work.n_factors(int(dim)) + dim + 1 + Size(4) * face];
      const BoxFace<double> terms{given[0], given[1], given[2], given[3]};
      visit({{{row[0], terms.has_other != 0 ? row[1 + face] : no_index}},
             {{face, static_cast<unsigned char>(face ^ 1U)}}},
            terms);
    }
}

template <typename Number>
void BoxPenalty<Number>::for_each_matrix(
    const std::function<void(const ElementMatrix &)> &visit) const
{
  const Index m = layout().n_nodes;
  const Matrix line = space.basis.mass();
  Matrix mass{int(m), int(m)};
  for (int i = 0; i < int(m * m); ++i) {
    const GridPoint row = grid_point(i / int(m), line.n_rows),
                    column = grid_point(i % int(m), line.n_rows);
    mass.entries[i] = 1;
    for (int t = 0; t + 1 < space.dim(); ++t)
      mass.entries[i] *= line(row[t], column[t]);
  }
  FaceMatrices matrices(space, layout());
  for_each_side([&](const FaceSet::Pair &face, const BoxFace<double> &terms) {
    // [tested trace][trace], both counted as [kind][side]. Only the box's own are tested.
    std::array<std::array<double, 4>, 4> between{};
    for (int trace = 0; trace < 4; ++trace) {
      between[0][trace] = trace == 0 ? 1 : 0;
      between[2][trace] = trace == 2 ? 1 : 0;
      terms.apply(between[0][trace], between[2][trace], trace == 1 ? 1 : 0, trace == 3 ? 1 : 0);
    }
    visit(matrices.expand(face, [&](const Index row, const Index column) {
      return row / m / 4 == column / m / 4
                 ? between[row / m % 4][column / m % 4] * mass(int(row % m), int(column % m))
                 : 0;
    }));
  });
}

template <typename Number>
void BoxPenalty<Number>::for_each_pattern(
    const std::function<void(const std::vector<Index> &)> &visit) const
{
  FaceMatrices matrices(space, layout());
  for_each_side([&](const FaceSet::Pair &face, const BoxFace<double> & /*terms*/) {
    visit(matrices.positions(face));
  });
}

template class BoxPenalty<float>;
template class BoxPenalty<double>;
} // namespace lobatto::internal
