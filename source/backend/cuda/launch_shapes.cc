// Measured on an H100 in 3D, with up to 9 nodes to a cell's side; the other rows follow their
// trend. Other GPUs get the same shapes, as far as they fit.

#include "backend/cuda/launch_shapes.h"

#include <algorithm>
#include <array>

namespace lobatto::internal
{
namespace
{
struct Row
{
  int largest_side;
  int n_threads;
  int double_registers, float_registers;
};

// Beyond these register counts, the loss of occupancy costs more than the spills that they prevent.
constexpr std::array<Row, 7> general_3d = {{{2, 128, 64, 64},
                                            {4, 128, 96, 64},
                                            {5, 128, 102, 56},
                                            {9, 256, 128, 80},
                                            {11, 128, 168, 128},
                                            {12, 144, 204, 128},
                                            {max_points_1d, 128, 255, 168}}};
constexpr std::array<Row, 2> general_2d = {{{7, 128, 80, 64}, {max_points_1d, 128, 128, 80}}};
constexpr std::array<Row, 3> values_only_3d = {
    {{6, 128, 64, 56}, {10, 128, 80, 64}, {max_points_1d, 128, 128, 80}}};
constexpr std::array<Row, 1> coupled_components = {{{max_points_1d, 128, 255, 168}}};
constexpr std::array<Row, 2> coupled_by_point = {{{5, 128, 168, 168}, coupled_components[0]}};
constexpr std::array<Row, 3> kronecker_cells = {
    {{6, 128, 64, 64}, {7, 256, 64, 64}, {max_nodes_1d, 256, 80, 64}}};
constexpr std::array<Row, 2> penalised_boxes = {{{5, 128, 80, 56}, {max_nodes_1d, 256, 128, 80}}};
constexpr std::array<Row, 1> kronecker_bricks = {{{17, 128, 80, 68}}};
constexpr std::array<Row, 2> modal_bricks = {{{20, 200, 78, 64}, {32, 200, 112, 56}}};
constexpr std::array<Row, 1> general_bricks = {{{max_points_1d, 128, 102, 64}}};
constexpr std::array<Row, 1> light_coupled_bricks = {{{max_points_1d, 128, 168, 128}}};
constexpr std::array<Row, 3> polynomial_maps = {
    {{5, 128, 128, 64}, {9, 256, 128, 80}, {max_nodes_1d, 128, 168, 128}}};

BlockShape block_of(const int dim, const int side, const int n_threads)
{
  return {dim, side, std::max(1, n_threads / power(side, dim - 1))};
}

template <typename Table>
Tuning look_up(const Table &table, const int dim, const int side, const std::size_t number_size)
{
  constexpr int registers_per_multiprocessor = 65536, warp = 32;
  const Row &row = *std::find_if(table.begin(), table.end() - 1,
                                 [&](const Row &entry) { return side <= entry.largest_side; });
  const BlockShape block = block_of(dim, side, row.n_threads);
  const int n_threads = (block.n_threads() + warp - 1) / warp * warp;
  const int registers = number_size == sizeof(double) ? row.double_registers : row.float_registers;
  return {block, std::max(1, registers_per_multiprocessor / (registers * n_threads))};
}
} // namespace

Tuning tune_element_kernel(const ElementSpec &spec, const int side, const std::size_t number_size)
{
  const PointTraits &traits = spec.function->traits(spec.dim);
  if (spec.geometry == Geometry::polynomial)
    return look_up(polynomial_maps, spec.dim, side, number_size);
  if (spec.block.cells_per_side > 1 && traits.n_components == 1)
    return look_up(general_bricks, spec.dim, side, number_size);
  if (spec.block.cells_per_side > 1 && spec.geometry == Geometry::cartesian && !spec.by_point)
    return look_up(light_coupled_bricks, spec.dim, side, number_size);
  if (traits.n_components > 1 && spec.by_point && spec.block.cells_per_side == 1)
    return look_up(coupled_by_point, spec.dim, side, number_size);
  if (traits.n_components > 1)
    return look_up(coupled_components, spec.dim, side, number_size);
  if (spec.dim == 3 && !traits.reads_gradient && !traits.tests_gradient)
    return look_up(values_only_3d, spec.dim, side, number_size);
  return spec.dim == 3 ? look_up(general_3d, spec.dim, side, number_size)
                       : look_up(general_2d, spec.dim, side, number_size);
}

Tuning tune_kronecker_kernel(const KroneckerSpec &spec, const int side,
                             const std::size_t number_size)
{
  if (spec.cells_per_side == 1)
    return look_up(kronecker_cells, spec.dim, side, number_size);
  if (spec.by_cell)
    return look_up(modal_bricks, spec.dim, side, number_size);
  return look_up(kronecker_bricks, spec.dim, side, number_size);
}

Tuning tune_penalty_kernel(const int dim, const int side, const std::size_t number_size)
{
  return look_up(penalised_boxes, dim, side, number_size);
}

int brick_row_length(const int dim, const int n_nodes, const int side,
                     const std::size_t number_size)
{
  constexpr std::size_t bytes_in_all_banks = 128;
  for (int length = n_nodes; dim == 3 && length < 2 * n_nodes; length += 2)
    if (number_size * (length - 1) * side % bytes_in_all_banks == 0)
      return length;
  return n_nodes;
}

BlockShape tune_transfer_kernel(const int dim, const int side)
{
  return block_of(dim, side, 128);
}
} // namespace lobatto::internal
