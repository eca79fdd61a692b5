#pragma once

#include <deal.II/grid/tria.h>

#include <memory>
#include <string>

namespace bench
{
struct MeshChoice
{
  /// One of the built-in meshes, or a file.
  std::string name;
  unsigned int dimension;
  unsigned int degree;
  /// Built-in meshes come near this many scalar DoFs.
  double n_dofs;
  /// For files only.
  unsigned int n_refinements;

  enum class Fixed { boundary, left_side, boundary_and_fins };
  Fixed fixed = Fixed::boundary;
};

bool is_built_in(const std::string &mesh);

/// Serial on one rank, which is quicker to build, and distributed on several.
template <int dim>
std::unique_ptr<dealii::Triangulation<dim>> make_mesh(const MeshChoice &choice);
} // namespace bench
