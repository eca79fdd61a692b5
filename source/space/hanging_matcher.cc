#include "space/hanging_matcher.h"

#include "mesh/grid_index.h"

#include <algorithm>
#include <cmath>

namespace lobatto::internal
{
namespace
{
template <typename Visit>
void for_each_summand(const Substitutions &constraints, const Index dof, const Visit &visit)
{
  if (const Combination *masters = constraints.find(dof))
    std::for_each(masters->begin(), masters->end(), visit);
  else
    visit(Summand{dof, 1});
}

/// What the kernels do with a mask, or its transpose. `weights` is [side][child node][parent node].
void interpolate_hanging_nodes(const HangingMask mask, const int dim, const Size n,
                               const double *weights, const bool transpose, double *values)
{
  const std::array<Size, 3> strides = {{1, n, n * n}};
  const Size row = transpose ? 1 : n, column = transpose ? n : 1;
  std::array<double, max_nodes_1d> input{};
  for (int axis = 0; axis < dim; ++axis)
    for (Size b = 0; b < (dim > 2 ? n : 1); ++b)
      for (Size a = 0; a < n; ++a) {
        if (!mask.line_hangs(dim, int(n), axis, int(a), int(b)))
          continue;
        double *line = values + a * strides[axis == 0 ? 1 : 0] + b * strides[axis == 2 ? 1 : 2];
        const double *matrix = weights + mask.side(axis) * n * n;
        for (Size j = 0; j < n; ++j)
          input[j] = line[j * strides[axis]];
        for (Size i = 0; i < n; ++i) {
          double sum = 0;
          for (Size j = 0; j < n; ++j)
            sum += matrix[i * row + j * column] * input[j];
          line[i * strides[axis]] = sum;
        }
      }
}
} // namespace

HangingMatcher::HangingMatcher(const Mesh &mesh, const Basis &basis, const Numbering &numbering)
    : mesh(mesh), basis(basis), numbering(numbering), weights(basis.child_weights()),
      entities(Size(1) << mesh.dim)
{
  const unsigned int all_axes = (1U << mesh.dim) - 1;
  for (int child = 0; mesh.dim > 1 && child < 1 << mesh.dim; ++child) {
    for (int normal = 0; normal < mesh.dim; ++normal)
      entities[child].push_back(make_entity(child, normal, all_axes - (1U << normal)));
    for (int axis = 0; mesh.dim == 3 && axis < 3; ++axis)
      entities[child].push_back(make_entity(child, 3 + axis, 1U << axis));
  }
}

HangingMatcher::Entity HangingMatcher::make_entity(const int child, const int bit,
                                                   const unsigned int spanned_axes) const
{
  const int n = basis.n_nodes();
  const HangingMask mask{static_cast<unsigned char>(child), static_cast<unsigned char>(1U << bit)};
  Entity entity{mask.entities, {}, {}, {}};
  std::vector<double> transposed(numbering.n_nodes);
  for (int node = 0; node < static_cast<int>(numbering.n_nodes); ++node) {
    unsigned int off_corner = 0;
    for (int d = 0; d < mesh.dim; ++d)
      if (grid_point(node, n)[d] != mask.side(d) * (n - 1))
        off_corner |= 1U << d;
    if ((off_corner & ~spanned_axes) != 0)
      continue;
    entity.nodes.push_back(node);
    if (off_corner == spanned_axes)
      entity.telling_nodes.push_back(node);
    transposed[node] = noise(node);
  }
  interpolate_hanging_nodes(mask, mesh.dim, n, weights.data(), true, transposed.data());
  for (const int node : entity.nodes)
    entity.fingerprints.push_back(transposed[node]);
  return entity;
}

void HangingMatcher::identify_parent_nodes(const Entity &entity, const Index *dofs,
                                           Index *indices) const
{
  Combination masters;
  Size guess = 0; // the constraints name their masters in much the same order
  for (const int node : entity.nodes) {
    const double factor = noise(node);
    for_each_summand(numbering.constraints, dofs[node], [&](const Summand &summand) {
      if (guess >= masters.size() || masters[guess].dof != summand.dof)
        guess = std::find_if(masters.begin(), masters.end(),
                             [&](const Summand &master) { return master.dof == summand.dof; }) -
                masters.begin();
      if (guess == masters.size())
        masters.push_back({summand.dof, 0});
      masters[guess++].weight += factor * summand.weight;
    });
  }

  // A parent node that no constraint names is constrained to zero.
  for (Size k = 0; k < entity.nodes.size(); ++k) {
    const auto master = std::find_if(masters.begin(), masters.end(), [&](const Summand &candidate) {
      return std::abs(candidate.weight - entity.fingerprints[k]) < 1e-10;
    });
    indices[entity.nodes[k]] = master != masters.end() ? master->dof : no_index;
  }
}

/// Compares both ways of resolving the cell on a pseudo-random vector.
bool HangingMatcher::reproduces_constraints(const HangingMask mask, const Index *dofs,
                                            const Index *indices) const
{
  const auto probe = [](const Index dof) { return dof == no_index ? 0 : 1 + noise(dof); };
  if (std::count(indices, indices + numbering.n_nodes, needs_combination) > 0)
    return false;
  thread_local std::vector<double> values;
  values.resize(numbering.n_nodes);
  std::transform(indices, indices + numbering.n_nodes, values.begin(), probe);
  interpolate_hanging_nodes(mask, mesh.dim, basis.n_nodes(), weights.data(), false, values.data());
  for (Size node = 0; node < numbering.n_nodes; ++node) {
    for_each_summand(numbering.constraints, dofs[node], [&](const Summand &summand) {
      values[node] -= summand.weight * probe(summand.dof);
    });
    if (!(std::abs(values[node]) < 1e-12))
      return false;
  }
  return true;
}

std::optional<HangingMask> HangingMatcher::match(const Index cell, Index *indices) const
{
  if (mesh.tree[cell].depth == 0)
    return std::nullopt;
  const Size n_nodes = numbering.n_nodes;
  HangingMask mask{static_cast<unsigned char>(mesh.tree[cell].child_number(mesh.dim)), 0};
  std::vector<Index> trial(indices, indices + numbering.n_cell_dofs());

  for (const Entity &entity : entities[mask.child]) {
    bool hangs = false;
    for (Size c = 0; c < numbering.n_components; ++c)
      for (const int node : entity.telling_nodes)
        hangs = hangs || trial[c * n_nodes + node] == needs_combination;
    if (!hangs)
      continue;
    mask.entities |= entity.bit;
    for (Size c = 0; c < numbering.n_components; ++c)
      identify_parent_nodes(entity, numbering.list(cell, c), &trial[c * n_nodes]);
  }

  for (Size c = 0; c < numbering.n_components; ++c)
    if (!reproduces_constraints(mask, numbering.list(cell, c), &trial[c * n_nodes]))
      return std::nullopt;
  std::copy(trial.begin(), trial.end(), indices);
  return mask;
}
} // namespace lobatto::internal
