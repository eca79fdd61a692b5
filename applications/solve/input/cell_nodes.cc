#include "cell_nodes.h"

namespace solve
{
namespace
{
/// Where each of Gmsh's nodes lies in the lattice: corners, edges, faces, and the centre.
const std::vector<unsigned int> &lattice_sites(const unsigned int dimension)
{
  static const std::vector<unsigned int> quadrilateral = {0, 2, 8, 6, 1, 5, 7, 3, 4};
  static const std::vector<unsigned int> hexahedron = {0,  2,  8, 6,  18, 20, 26, 24, 1,
                                                       3,  9,  5, 11, 7,  17, 15, 19, 21,
                                                       23, 25, 4, 10, 12, 14, 16, 22, 13};
  return dimension == 2 ? quadrilateral : hexahedron;
}

/// The serendipity element's value at the centre of a face or cell. Along each of the n axes that
/// span it, the ends have the weight 1/2, and those sums are blended: x = Σ edges / 2^(n-1) +
/// (1 - n) Σ corners / 2^n.
Position serendipity_centre(const std::vector<Position> &lattice, const unsigned int centre)
{
  Position sum{};
  for (unsigned int site = 0; site < lattice.size(); ++site) {
    double weight = 1;
    int n_spanning_axes = 0, n_middles = 0;
    for (unsigned int stride = 1; stride < lattice.size(); stride *= 3) {
      const unsigned int index = site / stride % 3, centre_index = centre / stride % 3;
      n_spanning_axes += centre_index == 1 ? 1 : 0;
      n_middles += index == 1 ? 1 : 0;
      if (index != centre_index)
        weight *= centre_index == 1 ? 0.5 : 0;
    }
    if (n_middles < 2)
      sum = sum + (n_middles == 1 ? weight : (1 - n_spanning_axes) * weight) * lattice[site];
  }
  return sum;
}
} // namespace

double signed_volume(const std::vector<Position> &nodes, const unsigned int dimension)
{
  const unsigned int n_corners = 1 << dimension;
  std::array<Position, 3> tangents{};
  for (unsigned int axis = 0; axis < dimension; ++axis)
    for (unsigned int corner = 0; corner < n_corners; ++corner)
      if (const unsigned int start = corner & ~(1U << axis); start != corner)
        tangents[axis] =
            tangents[axis] +
            2. / n_corners * (nodes[node_at_corner(corner)] - nodes[node_at_corner(start)]);
  const Position normal = cross(tangents[0], tangents[1]);
  return dimension == 2 ? normal[2] : dot(normal, tangents[2]);
}

std::vector<Position> quadratic_lattice(const std::vector<Position> &nodes,
                                        const unsigned int dimension, const bool mirror)
{
  const std::vector<unsigned int> &sites = lattice_sites(dimension);
  std::vector<Position> lattice(sites.size());
  for (std::size_t i = 0; i < sites.size(); ++i)
    lattice[sites[i]] = i < nodes.size() ? nodes[i] : serendipity_centre(lattice, sites[i]);
  if (mirror)
    for (std::size_t row = 0; row < lattice.size(); row += 3)
      std::swap(lattice[row], lattice[row + 2]);
  return lattice;
}
} // namespace solve
