#include "sparse/block_matrix.h"

#include "backend/loops.h"
#include "backend/mirrors.h"

namespace lobatto::internal
{
BlockMatrix::BlockMatrix(Backend &device, Graph given, const Index height, const Index width)
    : backend(&device), graph(std::move(given)), height(height), width(width),
      values(Buffer<double>::zeros(device, graph.columns.size() * height * width)),
      starts(device, graph.starts), columns(device, graph.columns)
{
}

BlockView BlockMatrix::view() const
{
  return {height, width, starts.data(), columns.data(), const_cast<double *>(values.data())};
}

BlockMatrix BlockMatrix::probe(LinearMap<double> &map, Graph graph, const Index size,
                               const std::vector<Index> &positions)
{
  Backend &backend = map.range->backend();
  BlockMatrix result(backend, std::move(graph), size, size);
  const Graph colours = result.graph.independent_sets();
  const OnDevice nodes(backend, colours.columns);
  const OnDevice device_positions(backend, positions);
  auto x = Buffer<double>::zeros(backend, positions.size());
  Buffer<double> product(backend, positions.size());
  for (Index colour = 0; colour < colours.n_rows(); ++colour)
    for (Index component = 0; component < size; ++component) {
      const Size count = colours.starts[colour + 1] - colours.starts[colour];
      SetNodes set{nodes.data() + colours.starts[colour],
                   device_positions.data(),
                   size,
                   component,
                   1,
                   x.data()};
      for_each(backend, count, set);
      map.multiply(product.data(), x.data());
      for_rows(backend, count, TakeProbedRows{set, product.data(), result.view()});
      set.value = 0;
      for_each(backend, count, set);
    }
  return result;
}

BlockMatrix BlockMatrix::operator*(const BlockMatrix &right) const
{
  BlockMatrix result(*backend, graph * right.graph, height, right.width);
  for_rows(*backend, graph.n_rows(), MultiplyBlocks{view(), right.view(), result.view(), nullptr});
  return result;
}

BlockMatrix BlockMatrix::galerkin_product(const BlockMatrix &prolongation,
                                          const double *scales) const
{
  const BlockMatrix half = *this * prolongation;
  HostArray<int> host_origins;
  const Graph transposed = prolongation.graph.transposed(&host_origins);
  const OnDevice<const int> origins(*backend, host_origins),
      transposed_starts(*backend, transposed.starts),
      transposed_columns(*backend, transposed.columns);
  const BlockView transpose{prolongation.width, prolongation.height, transposed_starts.data(),
                            transposed_columns.data(), prolongation.view().values};
  BlockMatrix result(*backend, transposed * half.graph, prolongation.width, prolongation.width);
  for_rows(*backend, transposed.n_rows(),
           MultiplyBlocks{transpose, half.view(), result.view(), origins.data()});
  for_each(*backend, result.n_single_rows(),
           Regularise{result.view(), transpose, origins.data(), scales});
  return result;
}

HostRows<double> BlockMatrix::download(const std::vector<Index> &rows) const
{
  if (rows.empty())
    return {graph.n_columns,
            {graph.starts.begin(), graph.starts.end()},
            {graph.columns.begin(), graph.columns.end()},
            values.download(),
            height,
            width};
  HostRows<double> result{graph.n_columns, {0}, {}, {}, 1, width};
  const OnHost host(*backend, values);
  result.row_starts.reserve(rows.size() + 1);
  result.columns.reserve(graph.columns.size() * height);
  result.values.reserve(values.size());
  for (const Index row : rows) {
    for (int k = row != no_index ? graph.starts[row / height] : 0;
         row != no_index && k < graph.starts[row / height + 1]; ++k) {
      const double *first = host.data() + (Size(k) * height + row % height) * width;
      result.columns.push_back(graph.columns[k]);
      result.values.insert(result.values.end(), first, first + width);
    }
    result.row_starts.push_back(result.columns.size());
  }
  return result;
}
} // namespace lobatto::internal
