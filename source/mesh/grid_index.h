#pragma once

#include "backend/portable/basics.h"

#include <array>
#include <vector>

namespace lobatto::internal
{
/// A position in a tensor-product grid. Axes beyond the dimension are 0.
using GridPoint = std::array<int, 3>;

/// Of the lexicographic number `index`, x fastest, with n points a side.
inline GridPoint grid_point(const int index, const int n)
{
  return {{index % n, index / n % n, index / n / n}};
}

inline int grid_index(const GridPoint &point, const int n)
{
  return point[0] + n * (point[1] + n * point[2]);
}

inline bool is_inner(const GridPoint &point, const int dim, const int n)
{
  for (int d = 0; d < dim; ++d)
    if (point[d] == 0 || point[d] == n - 1)
      return false;
  return true;
}

/// The nodes of face `2 * normal + side`, in the lexicographic order of the other axes.
inline std::vector<int> face_nodes(const int dim, const int n, const int face)
{
  std::vector<int> nodes;
  for (int i = 0; i < power(n, dim); ++i)
    if (grid_point(i, n)[face / 2] == face % 2 * (n - 1))
      nodes.push_back(i);
  return nodes;
}
} // namespace lobatto::internal
