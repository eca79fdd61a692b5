// A coarse node is named after the nearest fine node of its vertex, edge, face or cell. Its
// constraint is R C P: the fine function's value at the node (R), in terms of free fine DoFs (C),
// each of which interpolates the coarse ones (P).

#include "backend/elementwise/numbering_entries.h"
#include "backend/loops.h"
#include "base/gauss.h"
#include "mesh/grid_index.h"
#include "multigrid/coarsening.h"
#include "multigrid/fixed_dofs.h"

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

Buffer<Index> name_coarse_nodes(const Numbering &fine, const std::vector<Combination> &candidates)
{
  Size n_most = 0;
  for (const Combination &of_node : candidates)
    n_most = std::max(n_most, of_node.size());
  std::vector<Index> table;
  for (const Combination &of_node : candidates)
    for (Size k = 0; k < n_most; ++k)
      table.push_back(of_node[k % of_node.size()].dof);
  const std::vector<GlobalIndex> &names = fine.dofs.names_of_ghosts();
  const std::vector<unsigned long long> ghost_names(names.begin(), names.end());

  Backend &backend = *fine.backend;
  const auto n_nodes = static_cast<Index>(candidates.size());
  Buffer<Index> lists(backend, Size(fine.n_cells()) * fine.n_components * n_nodes);
  for_rows(backend, fine.n_cells(),
           NameCoarseNodes{fine.cell_dofs.data(), fine.n_nodes, n_nodes, fine.n_components,
                           OnDevice(backend, table).data(), static_cast<Index>(n_most),
                           fine.dofs.n_owned(), OnDevice(backend, ghost_names).data(),
                           lists.data()});
  return lists;
}

/// `nodes`, with the DoFs that `list` has there.
const Combination &in_terms_of(const Index *list, const Combination &nodes, Combination &result)
{
  result.resize(nodes.size());
  for (Size k = 0; k < nodes.size(); ++k)
    result[k] = {list[nodes[k].dof], nodes[k].weight};
  return result;
}

class CoarseConstraints
{
public:
  CoarseConstraints(const FunctionSpace &fine_space, Coarsening &result,
                    const std::vector<Combination> &candidates)
      : fine(fine_space.numbering), coarse(result.numbering), candidates(candidates),
        at_coarse_nodes(tensor_rows(lagrange_values(fine_space.basis.nodes, result.basis.nodes),
                                    fine_space.dim())),
        at_fine_nodes(tensor_rows(lagrange_values(result.basis.nodes, fine_space.basis.nodes),
                                  fine_space.dim()))
  {
  }

  /// Collective.
  void derive()
  {
    const Communicator &ranks = fine.dofs.communicator();
    coarse.constraints = fine.constraints.zeros();
    ranks.agree([&] { express_in_fine_dofs(); });
    coarse.dofs.flag_at_owners(wanted);
    ranks.agree([&] { find_interpolation(); });
    interpolation.pull_from_owners(coarse.dofs);
    coarse.constraints.reserve_like(fine.constraints, coarse.dofs.size());
    pending.for_each([&](const Index dof) {
      interpolation.substitute(row_in_fine_dofs(dof), 1e-12, scratch);
      coarse.constraints.set(dof, scratch);
    });
  }

private:
  /// Calls `visit(fine list, coarse list)` for cells whose lists in `naming` have all of `dofs`.
  template <typename Visit>
  void visit_cells(const Numbering &naming, const DofSet &dofs, const Visit &visit) const
  {
    const std::vector<Index> cells = naming.cells_covering(dofs);
    constexpr Size step = 2048; // which keeps the lists in the cache
    for (Size first = 0; first < cells.size(); first += step) {
      const std::vector<Index> some(&cells[first],
                                    cells.data() + std::min(first + step, cells.size()));
      const HostArray<Index> fine_lists = fine.download_lists(some),
                             coarse_lists = coarse.download_lists(some);
      for (Size k = 0; k < some.size(); ++k)
        visit(&fine_lists[k * fine.n_cell_dofs()], &coarse_lists[k * coarse.n_cell_dofs()]);
    }
  }

  /// Whether a constraint only relates the components at one node, as a slip condition does.
  bool stays_at_node(const Index *fine_list, const Index component, const Index coarse_node,
                     const Index dof) const
  {
    const Summands masters = fine.constraints.of(dof);
    if (masters.size() >= fine.n_components)
      return false;
    const Index node =
        std::find_if(candidates[coarse_node].begin(), candidates[coarse_node].end(),
                     [&](const Summand &candidate) {
                       return fine_list[component * fine.n_nodes + candidate.dof] == dof;
                     })
            ->dof;
    return std::all_of(masters.dofs, masters.dofs + masters.count, [&](const Index master) {
      for (Index c = 0; c < fine.n_components; ++c)
        if (fine_list[c * fine.n_nodes + node] == master)
          return true;
      return false;
    });
  }

  Summands row_in_fine_dofs(const Index dof) const
  {
    return (between_nodes.has(dof) ? between_nodes : fine.constraints).of(dof);
  }

  /// R C, for the owned coarse DoFs whose namesakes have masters.
  void express_in_fine_dofs()
  {
    DofSet tied = fine.constraints.combined();
    tied.erase_from(fine.dofs.n_owned());
    if (tied.empty())
      return;
    wanted.make_room(fine.dofs.size());
    pending.make_room(fine.dofs.size());
    interpolation.reserve_like(fine.constraints, fine.dofs.size());
    Combination values;
    visit_cells(coarse, tied, [&](const Index *fine_list, const Index *coarse_list) {
      for (Index c = 0; c < fine.n_components; ++c)
        for (Index node = 0; node < coarse.n_nodes; ++node) {
          const Index dof = coarse_list[c * coarse.n_nodes + node];
          if (!tied.contains(dof))
            continue;
          tied.erase(dof);
          if (stays_at_node(fine_list, c, node, dof)) {
            coarse.constraints.set(dof, fine.constraints.of(dof));
            continue;
          }
          // Where the node is its namesake's, R is the identity.
          if (const Combination &nodes = at_coarse_nodes[node];
              nodes.size() > 1 || fine_list[c * fine.n_nodes + nodes[0].dof] != dof) {
            fine.constraints.substitute(
                in_terms_of(fine_list + Size(c) * fine.n_nodes, at_coarse_nodes[node], values),
                1e-14, scratch);
            between_nodes.set(dof, scratch);
          }
          pending.insert(dof);
        }
    });
    // In the order of the DoFs, which is that of their rows in memory.
    pending.for_each([&](const Index dof) {
      for (const Summand summand : row_in_fine_dofs(dof))
        wanted.insert(summand.dof);
    });
  }

  /// P, for the owned fine DoFs that are `wanted`.
  void find_interpolation()
  {
    wanted.erase_from(fine.dofs.n_owned());
    visit_cells(fine, wanted, [&](const Index *fine_list, const Index *coarse_list) {
      for (Index c = 0; c < fine.n_components; ++c)
        for (Index node = 0; node < fine.n_nodes; ++node)
          if (const Index dof = fine_list[c * fine.n_nodes + node]; wanted.contains(dof)) {
            wanted.erase(dof);
            in_terms_of(coarse_list + Size(c) * coarse.n_nodes, at_fine_nodes[node], scratch);
            interpolation.set(dof, scratch);
          }
    });
  }

  const Numbering &fine;
  Numbering &coarse;
  // By node of a cell.
  const std::vector<Combination> &candidates;
  const std::vector<Combination> at_coarse_nodes, at_fine_nodes;

  /// The coarse DoFs that have a row of R C, and the fine ones that those name.
  DofSet pending, wanted;
  Substitutions between_nodes, interpolation;
  Combination scratch;
};
} // namespace

Coarsening lower_degree(const FunctionSpace &fine_space, const int degree,
                        const bool respects_fixed_dofs)
{
  const Numbering &fine = fine_space.numbering;
  const auto candidates = naming_candidates(fine_space.dim(), degree, fine_space.basis.degree());
  Coarsening result{nullptr,
                    standard_basis(degree),
                    {fine.backend, fine.n_components, Index(candidates.size()), fine.dofs},
                    same_cells(*fine_space.mesh)};
  fine_space.communicator().agree(
      [&] { result.numbering.cell_dofs = name_coarse_nodes(fine, candidates); });
  CoarseConstraints(fine_space, result, candidates).derive();
  if (respects_fixed_dofs)
    fix_overlapping_dofs(fine_space, result);
  complete_coarsening(fine_space, result);
  return result;
}
} // namespace lobatto::internal
