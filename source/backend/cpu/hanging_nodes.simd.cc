#include "backend/cpu/lanes.h"

namespace lobatto::internal::LOBATTO_ISA
{
namespace
{
/// The bits of the lanes' masks as zeros and ones, so that choices become exact products.
template <typename Number>
struct LaneMasks
{
  using Values = Pack<Number>;

  explicit LaneMasks(const HangingMask *masks)
  {
    for (int d = 0; d < 3; ++d)
      for (Index lane = 0; lane < Values::lanes; ++lane) {
        *lane_of(side + d, lane) = Number(masks[lane].side(d));
        *lane_of(face + d, lane) = Number(masks[lane].face(d));
        *lane_of(edge + d, lane) = Number(masks[lane].edge(d));
      }
  }

  /// Whether node i of n along `axis` lies at the corner that the cell shares with its parent.
  Values at_corner(const int axis, const int i, const int n) const
  {
    return i == 0 ? 1 - side[axis] : i == n - 1 ? side[axis] : 0;
  }

  /// The opposite of `HangingMask::line_hangs`.
  Values line_stays(const int dim, const int n, const int axis, const int a, const int b) const
  {
    const int axis_a = axis == 0 ? 1 : 0, axis_b = axis == 2 ? 1 : 2;
    const Values on_a = at_corner(axis_a, a, n), on_b = dim > 2 ? at_corner(axis_b, b, n) : 0;
    return (1 - on_a * face[axis_a]) * (1 - on_b * face[axis_b]) * (1 - on_a * on_b * edge[axis]);
  }

  Values side[3], face[3], edge[3];
};

template <typename Number, int n>
LOBATTO_INLINE void interpolate_line(const Pack<Number> *matrix, const Pack<Number> stays,
                                     Pack<Number> *line, const Size stride)
{
  Pack<Number> input[n];
  for (int j = 0; j < n; ++j)
    input[j] = line[j * stride];
  for (int i = 0; i < n; ++i) {
    Pack<Number> sum = matrix[i * n] * input[0];
    for (int j = 1; j < n; ++j)
      sum += matrix[i * n + j] * input[j];
    line[i * stride] = stays * input[i] + (1 - stays) * sum;
  }
}

template <typename Number, int n = 2>
void interpolate(const LaneMasks<Number> &masks, const int dim, const int n_nodes_1d,
                 const Number *weights, const bool transpose, Pack<Number> *nodes)
{
  if constexpr (n < max_nodes_1d)
    if (n_nodes_1d > n)
      return interpolate<Number, n + 1>(masks, dim, n_nodes_1d, weights, transpose, nodes);
  constexpr Size strides[3] = {1, n, Size(n) * n};
  for (int axis = 0; axis < dim; ++axis) {
    Pack<Number> matrix[n * n];
    for (int k = 0; k < n * n; ++k)
      matrix[transpose ? k % n * n + k / n : k] =
          (1 - masks.side[axis]) * weights[k] + masks.side[axis] * weights[n * n + k];
    // Only lines on the cell's boundary can hang.
    for (int b = 0; b < (dim > 2 ? n : 1); ++b)
      for (int a = 0; a<n; a += dim> 2 && (b == 0 || b == n - 1) ? 1 : n - 1)
        interpolate_line<Number, n>(
            matrix, masks.line_stays(dim, n, axis, a, b),
            nodes + a * strides[axis == 0 ? 1 : 0] + b * strides[axis == 2 ? 1 : 2], strides[axis]);
  }
}
} // namespace

template <typename Number>
void LaneLists<Number>::resolve_hanging_nodes(Pack<Number> *nodes, const bool transpose) const
{
  HangingMask masks[Pack<Number>::lanes];
  bool any = false;
  for (Index lane = 0; lane < n_lanes; ++lane) {
    masks[lane] = lists.masks[Index(first + lane * step) / lists.n_components];
    any = any || masks[lane].any();
  }
  if (any)
    interpolate(LaneMasks<Number>(masks), dim, n_nodes_1d, lists.hanging_weights, transpose, nodes);
}

template void LaneLists<float>::resolve_hanging_nodes(Pack<float> *, bool) const;
template void LaneLists<double>::resolve_hanging_nodes(Pack<double> *, bool) const;
} // namespace lobatto::internal::LOBATTO_ISA
