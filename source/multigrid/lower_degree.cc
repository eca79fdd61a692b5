// A coarse node is named after the nearest fine node of its vertex, edge, face or cell. Its
// constraint is R C P: the fine function's value at the node (R), in terms of free fine DoFs (C),
// each of which interpolates the coarse ones (P).

#include "base/gauss.h"
#include "base/huge_pages.h"
#include "mesh/grid_index.h"
#include "multigrid/coarsening.h"

#include <algorithm>
#include <cmath>

namespace lobatto::internal
{
namespace
{
/// For each node of the rows of `matrix`, its nonzero weights in the nodes of the columns.
std::vector<Combination> tensor_rows(const Matrix &matrix, const int dim)
{
  std::vector<Combination> rows(power(matrix.n_rows, dim));
  for (int i = 0; i < power(matrix.n_rows, dim); ++i)
    for (int j = 0; j < power(matrix.n_columns, dim); ++j) {
      double weight = 1;
      for (int d = 0; d < dim; ++d)
        weight *= matrix(grid_point(i, matrix.n_rows)[d], grid_point(j, matrix.n_columns)[d]);
      if (std::abs(weight) > 1e-14)
        rows[i].push_back({Index(j), weight});
    }
  return rows;
}

/// For each coarse node the nearest fine nodes, counting evenly. Ties keep all, so that the choice
/// does not depend on the orientation of a face.
std::vector<Combination> naming_candidates(const int dim, const int coarse_degree,
                                           const int fine_degree)
{
  Matrix nearest(coarse_degree + 1, fine_degree + 1);
  for (int i = 0; i <= coarse_degree; ++i)
    for (int j = 0; j <= fine_degree; ++j)
      nearest(i, j) = 2 * std::abs(j * coarse_degree - i * fine_degree) <= coarse_degree ? 1 : 0;
  return tensor_rows(nearest, dim);
}

Combination in_terms_of(const Index *dofs, Combination nodes)
{
  for (Summand &summand : nodes)
    summand.dof = dofs[summand.dof];
  return nodes;
}

/// Whether the combination only relates the components at one node, as a slip condition does.
bool stays_at_node(const Numbering &numbering, const Index cell, const Index node,
                   const Combination &combination)
{
  return std::all_of(combination.begin(), combination.end(), [&](const Summand &summand) {
    for (Index c = 0; c < numbering.n_components; ++c)
      if (numbering.list(cell, c)[node] == summand.dof)
        return true;
    return false;
  });
}

/// P, for the fine DoFs that `combinations` names. `rows` is P on a cell.
Substitutions interpolation_from(Numbering &coarse, const Numbering &fine,
                                 const std::vector<Combination> &rows,
                                 const Substitutions &combinations)
{
  std::vector<bool> wanted(coarse.dofs.size());
  for (const Index dof : combinations.dofs())
    for (const Summand &summand : *combinations.find(dof))
      wanted[summand.dof] = true;
  coarse.dofs.flag_at_owners(wanted);

  Substitutions interpolation;
  const Size n_nodes = fine.n_nodes, n_coarse_nodes = coarse.n_nodes;
  const bool any_wanted = std::find(wanted.begin(), wanted.end(), true) != wanted.end();
  for (Size list = 0; any_wanted && list < fine.cell_dofs.size() / n_nodes; ++list)
    for (Size node = 0; node < n_nodes; ++node)
      if (const Index dof = fine.cell_dofs[list * n_nodes + node];
          wanted[dof] && !interpolation.has(dof))
        interpolation.set(dof, in_terms_of(&coarse.cell_dofs[list * n_coarse_nodes], rows[node]));
  interpolation.pull_from_owners(coarse.dofs);
  return interpolation;
}
} // namespace

Coarsening lower_degree(const FunctionSpace &fine_space, const int degree)
{
  const int dim = fine_space.dim();
  const Index n_cells = fine_space.mesh->n_cells();
  const Numbering &fine = fine_space.numbering;
  const Size n_nodes = power(degree + 1, dim);
  Coarsening result{nullptr,
                    standard_basis(degree),
                    {fine.n_components, n_nodes, fine.dofs},
                    same_cells(*fine_space.mesh)};
  Numbering &coarse = result.numbering;
  coarse.cell_dofs = large_vector(n_cells * coarse.n_cell_dofs(), no_index);

  const std::vector<double> &fine_nodes = fine_space.basis.nodes, &nodes = result.basis.nodes;
  const auto candidates = naming_candidates(dim, degree, fine_space.basis.degree());
  const auto values_at_coarse_nodes = tensor_rows(lagrange_values(fine_nodes, nodes), dim);
  Substitutions in_fine_dofs;
  for (Index cell = 0; cell < n_cells; ++cell)
    for (Size node = 0; node < n_nodes; ++node) {
      const Index *first_component = fine.list(cell);
      const Index namesake = std::min_element(candidates[node].begin(), candidates[node].end(),
                                              [&](const Summand &a, const Summand &b) {
                                                return fine.dofs.name(first_component[a.dof]) <
                                                       fine.dofs.name(first_component[b.dof]);
                                              })
                                 ->dof;
      for (Size c = 0; c < fine.n_components; ++c) {
        const Index dof = fine.list(cell, c)[namesake];
        coarse.cell_dofs[(Size(cell) * fine.n_components + c) * n_nodes + node] = dof;
        const Combination *combination = fine.constraints.find(dof);
        if (combination == nullptr || dof >= fine.dofs.n_owned() || coarse.constraints.has(dof) ||
            in_fine_dofs.has(dof))
          continue;
        if (stays_at_node(fine, cell, namesake, *combination))
          coarse.constraints.set(dof, *combination);
        else
          in_fine_dofs.set(dof, fine.constraints.substitute(
                                    in_terms_of(fine.list(cell, c), values_at_coarse_nodes[node])));
      }
    }

  const Substitutions interpolation = interpolation_from(
      coarse, fine, tensor_rows(lagrange_values(nodes, fine_nodes), dim), in_fine_dofs);
  for (const Index dof : in_fine_dofs.dofs()) {
    Combination combination = interpolation.substitute(*in_fine_dofs.find(dof));
    simplify(combination, 1e-12);
    coarse.constraints.set(dof, std::move(combination));
  }
  complete_coarsening(fine_space, result);
  return result;
}
} // namespace lobatto::internal
