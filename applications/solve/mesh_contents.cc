#include "mesh_contents.h"

namespace solve
{
void Contents::read_coordinates(Words &words, const unsigned int n_axes)
{
  for (unsigned int axis = 0; axis < n_axes; ++axis) {
    const auto coordinate = words.number<double>();
    lowest[axis] = std::min(lowest[axis], coordinate);
    highest[axis] = std::max(highest[axis], coordinate);
  }
}

void Contents::read_vertices_of_cell(Words &words, const long n_vertices)
{
  std::vector<long> tags;
  for (long i = 0; i < n_vertices; ++i)
    if (const long tag = tags.emplace_back(words.number()); vertices.count(tag) == 0)
      fail("Line ", words.line(), " names the vertex ", tag, ", which the file does not have.");
  std::sort(tags.begin(), tags.end());
  if (!cells.insert(std::move(tags)).second)
    repeats.try_emplace(n_vertices, words);
}

void Contents::add_cell(const Shape &shape)
{
  mesh_dimension = std::max(mesh_dimension, shape.dimension);
  if (shape.n_vertices != 1U << shape.dimension && shape.dimension > unsupported.dimension)
    unsupported = shape;
}

std::size_t Contents::n_used_vertices() const
{
  std::unordered_set<long> used;
  for (const std::vector<long> &cell : cells)
    used.insert(cell.begin(), cell.end());
  return used.size();
}

void Contents::require_usable(const unsigned int dimension) const
{
  if (unsupported.dimension > 0)
    fail("The mesh has ", unsupported.name, ". Only quadrilaterals and hexahedra are supported.");
  if (mesh_dimension < 2)
    fail("The mesh has no quadrilaterals or hexahedra.");
  const double width = std::max(highest[0] - lowest[0], highest[1] - lowest[1]);
  if (mesh_dimension == 2 && highest[2] - lowest[2] > 1e-10 * width)
    fail("The mesh is a surface that is not parallel to the x-y plane, and has no volume cells.");
  if (mesh_dimension != dimension)
    fail("The mesh is ", mesh_dimension, "D, but the dimension is ", dimension, ". Give --dim ",
         mesh_dimension, ", or set Dimension.");
  if (const auto repeat = repeats.find(1L << dimension); repeat != repeats.end())
    fail("Line ", repeat->second.line(),
         " repeats a cell. Put each cell into one physical group or material only.");
}
} // namespace solve
