#pragma once

#include "position.h"

#include <vector>

// From the nodes of a quadrilateral or hexahedron in Gmsh's order to those with x running fastest.

namespace solve
{
/// Gmsh's corners go round the cell.
constexpr unsigned int node_at_corner(const unsigned int corner)
{
  return corner ^ (corner >> 1 & 1);
}

/// The Jacobian determinant at the centre of the cell with straight edges.
double signed_volume(const std::vector<Position> &nodes, unsigned int dimension);

/// The 3^dimension points that give the shape of a cell of 8 or 9 nodes in 2D, or of 20 or 27 in
/// 3D. `mirror` reverses x.
std::vector<Position> quadratic_lattice(const std::vector<Position> &nodes, unsigned int dimension,
                                        bool mirror);
} // namespace solve
