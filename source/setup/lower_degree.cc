// A coarse node is named after the nearest fine node of its vertex, edge, face or cell. Its
// constraint is R C P: the fine function's value at the node (R), in terms of free fine DoFs (C),
// each of which interpolates the coarse ones (P).

#include "base/gauss.h"
#include "base/huge_pages.h"
#include "setup/coarsening.h"
#include "setup/grid_index.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lobatto::internal
{
namespace
{
/// For each node of the rows of `matrix`, its nonzero weights in the nodes of the columns.
std::vector<Line> tensor_rows(const Matrix &matrix, const int dim)
{
  std::vector<Line> rows(power(matrix.n_rows, dim));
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
std::vector<Line> naming_candidates(const int dim, const int coarse_degree, const int fine_degree)
{
  Matrix nearest(coarse_degree + 1, fine_degree + 1);
  for (int i = 0; i <= coarse_degree; ++i)
    for (int j = 0; j <= fine_degree; ++j)
      nearest(i, j) = 2 * std::abs(j * coarse_degree - i * fine_degree) <= coarse_degree ? 1 : 0;
  return tensor_rows(nearest, dim);
}

Line in_terms_of(const Index *dofs, Line nodes)
{
  for (Term &term : nodes)
    term.dof = dofs[term.dof];
  return nodes;
}

/// Whether the line only relates the components at one node, as a slip condition does.
bool stays_at_node(const Discretisation &space, const Index cell, const Index node,
                   const Line &line)
{
  return std::all_of(line.begin(), line.end(), [&](const Term &term) {
    for (Index c = 0; c < space.n_components; ++c)
      if (space.list(cell, c)[node] == term.dof)
        return true;
    return false;
  });
}

/// P, for the fine DoFs that `lines` names.
Lines interpolation_from(Discretisation &coarse, const Discretisation &fine, const Lines &lines)
{
  std::vector<bool> wanted(coarse.dofs.size());
  for (const Index dof : lines.dofs())
    for (const Term &term : *lines.find(dof))
      wanted[term.dof] = true;
  coarse.dofs.flag_at_owners(wanted);

  Lines interpolation;
  const auto rows = tensor_rows(lagrange_values(coarse.basis.nodes, fine.basis.nodes), fine.dim);
  const Size n_nodes = fine.n_nodes(), n_coarse_nodes = coarse.n_nodes();
  const bool any_wanted = std::find(wanted.begin(), wanted.end(), true) != wanted.end();
  for (Size list = 0; any_wanted && list < Size(fine.n_cells()) * fine.n_components; ++list)
    for (Size node = 0; node < n_nodes; ++node)
      if (const Index dof = fine.cell_dofs[list * n_nodes + node];
          wanted[dof] && !interpolation.has(dof))
        interpolation.set(dof, in_terms_of(&coarse.cell_dofs[list * n_coarse_nodes], rows[node]));
  interpolation.pull_from_owners(coarse.dofs);
  return interpolation;
}
} // namespace

Coarsening lower_degree(const Discretisation &fine, const int degree)
{
  Coarsening result;
  result.first_child.resize(fine.n_cells() + 1);
  std::iota(result.first_child.begin(), result.first_child.end(), 0);
  Discretisation &coarse = result.coarse;
  coarse.dim = fine.dim;
  coarse.n_components = fine.n_components;
  coarse.basis = standard_basis(degree);
  coarse.tree = fine.tree;
  coarse.dofs = fine.dofs;
  coarse.cell_dofs = large_vector(coarse.n_cells() * coarse.n_cell_dofs(), no_index);

  const auto candidates = naming_candidates(fine.dim, degree, fine.basis.degree());
  const auto values_at_coarse_nodes =
      tensor_rows(lagrange_values(fine.basis.nodes, coarse.basis.nodes), fine.dim);
  const Size n_nodes = coarse.n_nodes();
  Lines in_fine_dofs;
  for (Index cell = 0; cell < fine.n_cells(); ++cell)
    for (Size node = 0; node < n_nodes; ++node) {
      const Index *first_component = fine.list(cell);
      const Index namesake = std::min_element(candidates[node].begin(), candidates[node].end(),
                                              [&](const Term &a, const Term &b) {
                                                return fine.dofs.name(first_component[a.dof]) <
                                                       fine.dofs.name(first_component[b.dof]);
                                              })
                                 ->dof;
      for (Size c = 0; c < fine.n_components; ++c) {
        const Index dof = fine.list(cell, c)[namesake];
        coarse.cell_dofs[(Size(cell) * fine.n_components + c) * n_nodes + node] = dof;
        const Line *line = fine.constraints.find(dof);
        if (line == nullptr || dof >= fine.dofs.n_owned() || coarse.constraints.has(dof) ||
            in_fine_dofs.has(dof))
          continue;
        if (stays_at_node(fine, cell, namesake, *line))
          coarse.constraints.set(dof, *line);
        else
          in_fine_dofs.set(dof, fine.constraints.substitute(
                                    in_terms_of(fine.list(cell, c), values_at_coarse_nodes[node])));
      }
    }

  const Lines interpolation = interpolation_from(coarse, fine, in_fine_dofs);
  for (const Index dof : in_fine_dofs.dofs()) {
    Line line = interpolation.substitute(*in_fine_dofs.find(dof));
    simplify(line, 1e-12);
    coarse.constraints.set(dof, std::move(line));
  }
  complete_coarsening(fine, result);
  return result;
}
} // namespace lobatto::internal
