#include "backend/elementwise/solver_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "multigrid/aggregation.h"
#include "operators/assembly.h"
#include "solvers/lanczos.h"
#include "sparse/block_matrix.h"

#include <cmath>
#include <numeric>

namespace lobatto::internal
{
namespace
{
/// D^-½ A D^-½
class EquilibratedMatrix final : public LinearMap<double>
{
public:
  EquilibratedMatrix(const Layout &layout, const BlockMatrix &blocks)
      : LinearMap(layout, layout), scales(layout->backend(), layout->n_owned), matrix(blocks.view())
  {
    for_each(layout->backend(), scales.size(), FindScales{matrix, scales.data()});
    require(reduce(layout->backend(), scales.size(),
                   CountOutside<double>{{}, scales.data(), 0, HUGE_VAL})[0] == 0,
            "The operator is not positive definite: on an algebraic level it has a diagonal entry "
            "that is not positive.");
  }

  void multiply(double *dst, const double *x) override
  {
    for_each(range->backend(), scales.size(), MultiplyEquilibrated{matrix, scales.data(), x, dst});
  }

  double largest_eigenvalue()
  {
    Backend &backend = range->backend();
    Buffer<double> ones(backend, scales.size());
    for_each(backend, ones.size(), Fill<double>{ones.data(), 1});
    DiagonalMap<double> identity(range, std::move(ones));
    const auto start = Buffer<double>::in_pieces(
        backend, scales.size(), 1, [](const Size i, double *entry) { *entry = noise(i); });
    return ritz_values<double>(*this, identity, start.data(), n_damping_steps).back();
  }

  Buffer<double> scales;

private:
  BlockView matrix;
};

/// A node with only weak couplings stays by itself, and one with none drops out.
Graph find_aggregates(const BlockMatrix &matrix, const double *scales, const double threshold)
{
  const Graph &graph = matrix.graph;
  HostArray<unsigned char> flags(graph.columns.size());
  const OnDevice<unsigned char> result(*matrix.backend, flags.data(), flags.size(), false);
  for_rows(*matrix.backend, graph.n_rows(),
           FlagStrongBlocks{matrix.view(), scales, threshold, result.data()});
  result.download();
  Graph strong{graph.n_columns, {0}, HostArray<int>(graph.columns.size() + 1)};
  int count = 0;
  for (Index row = 0; row < graph.n_rows(); ++row) {
    for (int k = graph.starts[row]; k < graph.starts[row + 1]; count += flags[k++])
      strong.columns[count] = graph.columns[k];
    strong.starts.push_back(count);
  }

  const Graph chosen = aggregate_nodes(std::move(strong));
  Graph aggregates{chosen.n_columns};
  for (Index row = 0; row < graph.n_rows(); ++row) {
    if (chosen.starts[row + 1] > chosen.starts[row])
      aggregates.columns.push_back(chosen.columns[chosen.starts[row]]);
    else if (graph.starts[row + 1] - graph.starts[row] > 1)
      aggregates.columns.push_back(static_cast<int>(aggregates.n_columns++));
    aggregates.end_row();
  }
  return aggregates;
}

/// Gram–Schmidt on the columns of `rows`, which become Q. `factor` is R, row by row and zero
/// before. A column that depends on earlier ones becomes zero.
void orthonormalise_columns(const std::vector<double *> &rows, const Size n, double *factor)
{
  const auto dot = [&](const Size a, const Size b) {
    double sum = 0;
    for (const double *row : rows)
      sum += row[a] * row[b];
    return sum;
  };
  for (Size j = 0; j < n; ++j) {
    const double before = dot(j, j);
    for (Size i = 0; i < j; ++i) {
      const double part = factor[i * n + j] = dot(i, j);
      for (double *row : rows)
        row[j] -= part * row[i];
    }
    const double after = j > 0 ? dot(j, j) : before;
    const double norm = factor[j * n + j] = after > 1e-20 * before ? std::sqrt(after) : 0;
    for (double *row : rows)
      row[j] = norm > 0 ? row[j] / norm : 0;
  }
}

/// The modes, cut into aggregates and orthonormal in each. `modes` is [row][mode], and becomes
/// those of the next level.
BlockMatrix tentative_prolongation(Backend &backend, Graph aggregates, const Index height,
                                   const Index n_modes, HostArray<double> &modes)
{
  const Graph members = aggregates.transposed();
  HostArray<double> coarse(Size(members.n_rows()) * n_modes * n_modes, 0);
  std::vector<double *> rows;
  for (Size aggregate = 0; aggregate < members.n_rows(); ++aggregate) {
    rows.clear();
    for (int k = members.starts[aggregate]; k < members.starts[aggregate + 1]; ++k)
      for (Size i = 0; i < height; ++i)
        rows.push_back(&modes[(Size(members.columns[k]) * height + i) * n_modes]);
    orthonormalise_columns(rows, n_modes, &coarse[aggregate * n_modes * n_modes]);
  }
  BlockMatrix result(backend, std::move(aggregates), height, n_modes);
  const Size block_size = Size(height) * n_modes;
  Buffer<double>::Writer writer(result.values, block_size);
  for (Index node = 0; node < result.graph.n_rows(); ++node)
    if (result.graph.starts[node + 1] > result.graph.starts[node])
      std::copy_n(&modes[node * block_size], block_size, writer.next_row());
  writer.finish();
  modes = std::move(coarse);
  return result;
}

BlockMatrix assemble_blocks(MatrixFreeOperator<double> &matrix, const NearNullSpace &near)
{
  const std::vector<Index> &positions = near.row_positions;
  std::vector<Index> nodes(positions.size());
  for (Index row = 0; row < positions.size(); ++row)
    nodes[positions[row]] = row / near.block_size;
  return BlockMatrix::probe(
      matrix, graph_of_sum(groups_by_element(matrix, nodes, nodes.size() / near.block_size)),
      near.block_size, positions);
}
} // namespace

std::vector<AggregatedLevel> aggregate_on_device(MatrixFreeOperator<double> &matrix,
                                                 const NearNullSpace &near, const Index max_size)
{
  const FunctionSpace &space = *matrix.space;
  const Size n = space.n_owned(), n_modes = near.n_modes;
  const OnHost is_constrained(space.backend(), space.restriction.is_constrained);
  std::vector<Index> first_rows(n, no_index);
  HostArray<double> modes(n * n_modes, 0);
  for (Index row = 0; row < n; ++row)
    if (is_constrained[near.row_positions[row]] == 0) {
      first_rows[near.row_positions[row]] = row;
      for (Size k = 0; k < n_modes; ++k)
        modes[row * n_modes + k] = near.modes[k * n + row];
    }

  std::vector<AggregatedLevel> levels;
  BlockMatrix fine = assemble_blocks(matrix, near);
  for (double threshold = first_strength_threshold;
       fine.n_single_rows() > max_size && levels.size() + 1 < max_algebraic_levels;
       threshold /= 2) {
    EquilibratedMatrix equilibrated(
        std::make_shared<VectorLayout>(space.layout()->device, Communicator(),
                                       OwnedNames(0, fine.n_single_rows())),
        fine);
    const double *scales = equilibrated.scales.data();
    Graph aggregates = find_aggregates(fine, scales, threshold);
    if (aggregates.n_columns == 0 || 5 * Size(aggregates.n_columns) > 4 * Size(aggregates.n_rows()))
      break;
    const BlockMatrix tentative =
        tentative_prolongation(space.backend(), std::move(aggregates), fine.height, n_modes, modes);
    const BlockMatrix prolongation = fine * tentative;
    for_rows(space.backend(), fine.graph.n_rows(),
             SmoothProlongation{tentative.view(), prolongation.view(), scales,
                                4 / (3 * equilibrated.largest_eigenvalue())});
    fine = fine.galerkin_product(prolongation, scales);
    levels.push_back({fine.download(), prolongation.download(std::exchange(first_rows, {}))});
  }
  return levels;
}
} // namespace lobatto::internal
