#include "multigrid/fibres.h"

#include "algebra/components.h"
#include "mesh/grid_index.h"
#include "sparse/row_assembler.h"

#include <cmath>
#include <unordered_map>

namespace lobatto::internal
{
namespace
{
using Location = std::array<double, 3>;

/// Of the free DoFs of a fibre, on one rank or on all.
struct FibreExtent
{
  void include(const FibreExtent &other)
  {
    for (int d = 0; d < 3; ++d) {
      low[d] = n_dofs > 0 ? std::min(low[d], other.low[d]) : other.low[d];
      high[d] = n_dofs > 0 ? std::max(high[d], other.high[d]) : other.high[d];
    }
    n_dofs += other.n_dofs;
    is_held = is_held || other.is_held;
  }

  Index n_columns() const { return std::min(n_dofs, 3U); }

  /// From -1 to 1 along the fibre.
  double coordinate(const Location &x) const
  {
    int axis = 0;
    for (int d = 1; d < 3; ++d)
      axis = high[d] - low[d] > high[axis] - low[axis] ? d : axis;
    return n_dofs > 1 ? 2 * (x[axis] - low[axis]) / (high[axis] - low[axis]) - 1 : 0;
  }

  GlobalIndex name = 0;
  Location low{}, high{};
  Index n_dofs = 0, first_column = 0;
  bool is_held = false;
};

/// What one rank's cells tell, by DoF.
struct LocalFibres
{
  LocalFibres(const FunctionSpace &space, const std::vector<CellCharacter> &cells)
      : groups(space.numbering.dofs.size()), locations(space.numbering.dofs.size()),
        touches_fixed(locations.size())
  {
    const Numbering &numbering = space.numbering;
    const OnHost lists(space.backend(), numbering.cell_dofs);
    const std::vector<double> nodes = tensor_points(space.dim(), space.basis.nodes);
    const int n = space.basis.n_nodes();
    for (Index cell = 0; cell < cells.size(); ++cell) {
      const MultilinearMap map = space.mesh->shapes.map(cell);
      const int axis = cells[cell].line_axis();
      const Index *list = lists.data() + Size(cell) * numbering.n_cell_dofs();
      for (Index i = 0; i < numbering.n_cell_dofs(); ++i) {
        const Index node = i % numbering.n_nodes;
        map.position(&nodes[Size(node) * space.dim()], locations[list[i]].data());
        if (axis >= 0 && grid_point(int(node), n)[axis] > 0)
          link(numbering.constraints, list[i], list[i - power(n, axis)]);
      }
    }
  }

  void link(const Substitutions &constraints, Index a, Index b)
  {
    for (Index *dof : {&a, &b})
      if (const Index direct = constraints.direct_index(*dof); direct != needs_combination)
        *dof = direct;
    if (a != no_index && b != no_index)
      groups.join(a, b);
    else if (a != b)
      touches_fixed[std::min(a, b)] = true;
  }

  DisjointSets groups;
  std::vector<Location> locations;
  std::vector<bool> touches_fixed;
};

/// Replaces each rank's parts of fibres with the whole ones. Returns those on rank 0. Collective.
std::vector<FibreExtent> complete_fibres(const Communicator &ranks, std::vector<FibreExtent> &parts)
{
  std::vector<std::vector<FibreExtent>> mail(ranks.size());
  mail[0] = std::move(parts);
  mail = ranks.exchange(mail);
  std::unordered_map<GlobalIndex, Size> numbers;
  std::vector<FibreExtent> whole;
  for (const auto &of_rank : mail)
    for (const FibreExtent &part : of_rank) {
      const Size number = numbers.try_emplace(part.name, whole.size()).first->second;
      whole.resize(numbers.size());
      whole[number].include(part);
    }
  for (Size k = 1; k < whole.size(); ++k)
    whole[k].first_column = whole[k - 1].first_column + whole[k - 1].n_columns();
  for (auto &of_rank : mail)
    for (FibreExtent &part : of_rank)
      part = whole[numbers[part.name]];
  parts = std::move(ranks.exchange(mail)[0]);
  return whole;
}
} // namespace

Fibres::Fibres(const FunctionSpace &fine, const CellEnergies &energies) : space(fine)
{
  const Communicator &ranks = space.communicator();
  const DofTable &dofs = space.numbering.dofs;
  const std::vector<CellCharacter> cells = energies.download();
  LocalFibres local(space, cells);
  std::vector<Index> all(dofs.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<Representative> names = connect_across_ranks(dofs, all, local.groups);

  std::vector<FibreExtent> parts;
  std::vector<Index> part_of_group(dofs.size(), no_index);
  for (Index dof = 0; dof < dofs.n_owned(); ++dof)
    if (!space.numbering.constraints.has(dof)) {
      Index &part = part_of_group[local.groups.first_of(dof)];
      if (part == no_index) {
        part = static_cast<Index>(parts.size());
        parts.push_back({names[dof].name});
      }
      parts[part].include(
          {0, local.locations[dof], local.locations[dof], 1, 0, local.touches_fixed[dof]});
    }

  // Fibres, those that are held, their columns, cells, and the logarithms of those cells' aspects.
  std::array<double, 5> sums{};
  for (const FibreExtent &fibre : complete_fibres(ranks, parts)) {
    sums[0] += 1;
    sums[1] += fibre.is_held ? 1 : 0;
    sums[2] += fibre.n_columns();
  }
  for (const CellCharacter &cell : cells) {
    sums[3] += 1;
    sums[4] += std::log(cell.stretch()) / 2;
  }
  ranks.sum(sums.data(), sums.size());
  held_share = sums[1] / sums[0];
  n_coarse_unknowns = static_cast<GlobalIndex>(sums[2]);
  mean_layers = (double(space.restriction.n_unknowns) / sums[0] - 1) / space.basis.degree();
  mean_aspect = std::exp(sums[4] / sums[3]);

  const auto row_of = [&](const Index dof) {
    if (space.numbering.constraints.has(dof))
      return Row();
    const FibreExtent &fibre = parts[part_of_group[local.groups.first_of(dof)]];
    return Row{fibre.first_column, fibre.n_columns(), fibre.coordinate(local.locations[dof])};
  };
  const OnHost positions(space.backend(), space.restriction.positions());
  rows.resize(dofs.size());
  for (Index dof = 0; dof < dofs.n_owned(); ++dof)
    rows[positions[dof]] = row_of(dof);
  const DofTable::ByRank ghosts = dofs.ghosts_by_owner();
  const std::vector<std::vector<Row>> replies = dofs.fetch(ghosts, row_of);
  for (int rank = 0; rank < ranks.size(); ++rank)
    for (Size k = 0; k < ghosts[rank].size(); ++k)
      rows[positions[ghosts[rank][k]]] = replies[rank][k];
}

bool Fibres::cross_a_thin_body() const
{
  return held_share < 0.5 && mean_layers <= 1.5 * mean_aspect;
}

std::vector<MatrixEntry> Fibres::galerkin_product(const MatrixFreeOperator<double> &matrix) const
{
  // Of an element: its columns, and where those of each position start among them.
  RowAssembler::Rows columns;
  std::vector<Size> firsts;
  const auto find_columns = [&](const std::vector<Index> &positions) {
    columns.clear();
    firsts.clear();
    for (const Index position : positions) {
      const Row &row = rows[position];
      firsts.push_back(std::find(columns.begin(), columns.end(), row.first) - columns.begin());
      for (Index k = 0, count = firsts.back() == columns.size() ? row.count : 0; k < count; ++k)
        columns.push_back(row.first + k);
    }
  };
  Graph elements{static_cast<Index>(n_coarse_unknowns)};
  for (const auto &term : matrix.terms())
    term->for_each_pattern([&](const std::vector<Index> &positions) {
      find_columns(positions);
      elements.columns.insert(elements.columns.end(), columns.begin(), columns.end());
      elements.end_row();
    });
  RowAssembler sum(elements);

  std::vector<double> half, product;
  const auto add = [&](const ElementMatrix &element) {
    find_columns(element.positions);
    const Size n = element.positions.size(), m = columns.size();
    // to = Pᵀ from, for rows of `width`
    const auto to_columns = [&](const double *from, const Size width, std::vector<double> &to) {
      to.assign(m * width, 0);
      for (Size i = 0; i < n; ++i)
        for (Index k = 0; k < rows[element.positions[i]].count; ++k)
          for (Size j = 0; j < width; ++j)
            to[(firsts[i] + k) * width + j] +=
                rows[element.positions[i]].weight(k) * from[i * width + j];
    };
    to_columns(element.entries.data(), n, product);
    half.resize(product.size());
    for (Size k = 0; k < half.size(); ++k)
      half[k] = product[k % m * n + k / m];
    to_columns(half.data(), m, product);
    sum.add(columns, product.data());
  };
  for (const auto &term : matrix.terms())
    term->for_each_matrix(add);

  std::vector<MatrixEntry> entries;
  for (Index row = 0; row < sum.size(); ++row)
    for (int k = sum.graph.starts[row]; k < sum.graph.starts[row + 1]; ++k)
      if (Index(sum.graph.columns[k]) <= row && sum.values[k] != 0)
        entries.push_back({row, Index(sum.graph.columns[k]), sum.values[k]});
  return entries;
}

AssembledLevels Fibres::coarsen(const MatrixFreeOperator<double> &matrix) const
{
  const Communicator &ranks = space.communicator();
  AssembledLevels level;
  level.last.layout =
      consecutive_layout(*space.layout(), ranks.rank() == 0 ? n_coarse_unknowns : 0);
  level.last.factor = CoarseSystem::Factor::sparse;
  ranks.agree([&] {
    level.last.unknowns.resize(level.last.layout->n_owned);
    std::iota(level.last.unknowns.begin(), level.last.unknowns.end(), 0);
    level.last.entries = galerkin_product(matrix);
    HostRows<double> &prolongation = level.prolongations.emplace_back();
    for (Index position = 0; position < space.n_owned(); ++position) {
      for (Index k = 0; k < rows[position].count; ++k) {
        prolongation.columns.push_back(rows[position].first + k);
        prolongation.values.push_back(rows[position].weight(k));
      }
      prolongation.row_starts.push_back(prolongation.columns.size());
    }
  });
  return level;
}
} // namespace lobatto::internal
