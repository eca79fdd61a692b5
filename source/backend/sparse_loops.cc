#include "backend/sparse_loops.h"

#include <algorithm>

namespace lobatto::internal
{
std::vector<SparseTile> cut_into_tiles(const std::vector<Size> &starts, const Size block_size)
{
  const auto limit = [](const Size first_value) {
    return first_value - first_value % SparseTile::alignment + SparseTile::capacity;
  };
  std::vector<SparseTile> tiles;
  const auto add = [&](const Size begin, const Size end, const Index row, const Index n_rows) {
    tiles.push_back({begin, row, static_cast<unsigned short>(end - begin),
                     static_cast<unsigned short>(n_rows)});
  };
  for (Index row = 0; row + 1 < starts.size();) {
    const Size begin = starts[row] * block_size;
    Index next = row;
    while (next + 1 < starts.size() && starts[next + 1] * block_size <= limit(begin))
      ++next;
    if (next > row)
      add(begin, starts[next] * block_size, row, next - row);
    else
      for (Size piece = begin, end = starts[++next] * block_size; piece < end; piece = limit(piece))
        add(piece, std::min(end, limit(piece)), row, 0);
    row = next;
  }
  return tiles;
}

void launch_on_tiles(Gpu &gpu, const char *function, std::vector<std::string> types,
                     const SparseView &pattern, const Size n_tiles, const Size bytes_per_slot,
                     const void *argument)
{
  if (n_tiles == 0)
    return;
  types.insert(types.end(), {std::to_string(pattern.height), std::to_string(pattern.width)});
  const Size shared_bytes =
      bytes_per_slot * SparseTile::capacity + sizeof(short) * (SparseTile::capacity + 1);
  gpu.launch(gpu.kernel({"backend/cuda/kernels/sparse.cuh", instantiation_name(function, types)}),
             {static_cast<unsigned int>(n_tiles), SparseTile::n_threads, shared_bytes}, argument);
}

template <typename Number>
void multiply_sparse(Backend &backend, const Size n_tiles, const SparseProduct<Number> &product)
{
  if (Gpu *gpu = backend.gpu())
    return launch_on_tiles(*gpu, "sparse_product_kernel", {type_name(typeid(Number))},
                           product.pattern, n_tiles, sizeof(Number), &product);
  with_block_shape(product.pattern, [product](const auto height, const auto width) {
    const auto &[pattern, values, x, y] = product;
    for (Index stored = 0; stored < pattern.n_stored_rows; ++stored)
      for (Index i = 0; i < height; ++i) {
        Number sum = 0;
        for (Size block = pattern.starts[stored]; block < pattern.starts[stored + 1]; ++block) {
          const Number *block_row = values + (block * height + i) * width;
          const Number *factors = &x[pattern.columns[block] * width];
          Number block_sum = block_row[0] * factors[0];
          for (Index j = 1; j < width; ++j)
            block_sum += block_row[j] * factors[j];
          sum += block_sum;
        }
        y[pattern.row(stored) * height + i] = sum;
      }
  });
}

template void multiply_sparse(Backend &, Size, const SparseProduct<float> &);
template void multiply_sparse(Backend &, Size, const SparseProduct<double> &);
} // namespace lobatto::internal
