#include "space/hanging_matcher.h"

#include "backend/loops.h"
#include "mesh/grid_index.h"

namespace lobatto::internal
{
namespace
{
struct CornerEntities
{
  CornerEntities(const int dim, const Basis &basis)
      : dim(dim), n(basis.n_nodes()), weights(basis.child_weights())
  {
    const unsigned int all_axes = (1U << dim) - 1;
    for (int child = 0; dim > 1 && child < 1 << dim; ++child) {
      for (int normal = 0; normal < dim; ++normal)
        add(child, normal, all_axes - (1U << normal));
      for (int axis = 0; dim == 3 && axis < 3; ++axis)
        add(child, 3 + axis, 1U << axis);
    }
  }

  void add(const int child, const int bit, const unsigned int spanned_axes)
  {
    const HangingMask mask{static_cast<unsigned char>(child),
                           static_cast<unsigned char>(1U << bit)};
    const auto first = static_cast<Index>(nodes.size());
    std::vector<double> transposed(power(n, dim));
    for (int node = 0; node < power(n, dim); ++node) {
      const GridPoint point = grid_point(node, n);
      unsigned int off_corner = 0;
      for (int d = 0; d < dim; ++d)
        if (point[d] != mask.side(d) * (n - 1))
          off_corner |= 1U << d;
      if ((off_corner & ~spanned_axes) != 0)
        continue;
      nodes.push_back({Index(node), off_corner == spanned_axes, 0});
      transposed[node] = noise(node);
    }
    interpolate_hanging_nodes(mask, dim, n, weights.data(), true, transposed.data());
    for (Size k = first; k < nodes.size(); ++k)
      nodes[k].fingerprint = transposed[nodes[k].number];
    entities.push_back({mask.entities, first, static_cast<Index>(nodes.size() - first)});
  }

  int dim, n;
  std::vector<double> weights;
  std::vector<CornerEntity> entities;
  std::vector<CornerEntity::Node> nodes;
};
} // namespace

HangingMatches::HangingMatches(const Mesh &mesh, const Basis &basis, const Numbering &numbering,
                               const SubstitutionsView &constraints,
                               const std::vector<Index> &cells)
    : lists(mesh.backend(), cells.size() * numbering.n_cell_dofs())
{
  if (cells.empty())
    return;
  Backend &backend = mesh.backend();
  for (const Index cell : cells)
    matches.push_back(
        {{static_cast<unsigned char>(mesh.tree[cell].child_number(mesh.dim)), 0}, false});
  const CornerEntities tables(mesh.dim, basis);
  const OnDevice weights(backend, tables.weights);
  const OnDevice entities(backend, tables.entities);
  const OnDevice nodes(backend, tables.nodes);
  const OnDevice device_cells(backend, cells);
  const OnDevice results(backend, matches);

  // A GPU needs many cells at a time, and the CPU a scratch that stays in its cache.
  const Size step =
      std::min(cells.size(), backend.gpu() != nullptr ? (Size(1) << 22U) / numbering.n_nodes : 1);
  Buffer<Summand> scratch(backend, step * numbering.n_nodes);
  for (Size first = 0; first < cells.size(); first += step)
    for_each(backend, std::min(step, cells.size() - first),
             MatchHangingNodes{mesh.dim, basis.n_nodes(), numbering.n_nodes, numbering.n_components,
                               weights.data(), entities.data(),
                               static_cast<Index>(tables.entities.size() >> mesh.dim), nodes.data(),
                               numbering.cell_dofs.data(), constraints, numbering.dofs.n_owned(),
                               device_cells.data() + first, results.data() + first,
                               lists.data() + first * numbering.n_cell_dofs(), scratch.data()});
  results.download();
}
} // namespace lobatto::internal
