#include "abaqus_elements.h"

#include "errors.h"
#include "text.h"

namespace solve::abaqus
{
namespace
{
/// A type such as C3D8R or CPS4 is a family, the number of nodes, and perhaps more letters.
std::pair<std::string, unsigned int> split_type(const std::string &type)
{
  const char *digits = "0123456789";
  std::size_t start = std::min(type.find_first_of(digits), type.size());
  if (type.compare(start, 2, "2D") == 0 || type.compare(start, 2, "3D") == 0)
    start += 2;
  const std::string count = type.substr(start, type.find_first_not_of(digits, start) - start);
  return {type.substr(0, start), to_number<unsigned int>(count).value_or(0)};
}

std::vector<ElementType> types_of_family(const std::string &family)
{
  using namespace shapes;
  if (family.find("C3D") != std::string::npos || family == "SC" || family == "CSS" ||
      family == "COH3D")
    return {{tetrahedron, 4},  {pyramid, 5}, {prism, 6},       {hexahedron, 8},
            {tetrahedron, 10}, {prism, 15},  {hexahedron, 20}, {hexahedron, 27}};
  if (family == "T2D" || family == "T3D")
    return {{line, 2}, {line, 3}};
  return {{line, 2},     {triangle, 3},      {quadrilateral, 4},
          {triangle, 6}, {quadrilateral, 8}, {quadrilateral, 9}};
}
} // namespace

ElementType element_type_of(const Block &block)
{
  const std::string &name = block.value_of("TYPE");
  const auto [family, n_nodes] = split_type(upper_case(name));
  for (const ElementType &type : types_of_family(family))
    if (type.n_nodes == n_nodes)
      return type;
  fail("Line ", block.line, " has the element type ", excerpt(name),
       ". Supported are quadrilaterals of 4, 8 or 9 nodes, and hexahedra of 8, 20 or 27.");
}

std::vector<long> in_gmsh_order(const std::vector<long> &nodes, const ElementType &type)
{
  if (type.shape.dimension == 1 && type.n_nodes == 3)
    return {nodes[0], nodes[2], nodes[1]};
  if (type.n_nodes < 20)
    return nodes;
  std::vector<long> result(nodes.begin(), nodes.begin() + 8);
  for (const unsigned int edge_node : {8, 11, 16, 9, 17, 10, 18, 19, 12, 15, 13, 14})
    result.push_back(nodes[edge_node]);
  // Abaqus has the centre first, and then the faces S1 to S6.
  if (type.n_nodes == 27)
    for (const unsigned int inner_node : {21, 23, 26, 24, 25, 22, 20})
      result.push_back(nodes[inner_node]);
  return result;
}

const std::vector<std::vector<unsigned int>> &faces_of(const Shape &shape)
{
  using Faces = std::vector<std::vector<unsigned int>>;
  static const Faces none, of_quadrilateral = {{0, 1}, {1, 2}, {2, 3}, {3, 0}};
  static const Faces of_hexahedron = {{0, 1, 2, 3}, {4, 7, 6, 5}, {0, 4, 5, 1},
                                      {1, 5, 6, 2}, {2, 6, 7, 3}, {3, 7, 4, 0}};
  if (shape.n_vertices == 8)
    return of_hexahedron;
  return shape.dimension == 2 && shape.n_vertices == 4 ? of_quadrilateral : none;
}
} // namespace solve::abaqus
