#include "mesh_checks.h"

#include "errors.h"

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <sstream>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace solve
{
namespace
{
/// Reads a text word by word. Errors give the line.
class Words
{
public:
  explicit Words(const std::string &text) : text(text) {}

  std::string_view next()
  {
    const std::size_t start = text.find_first_not_of(" \n", position);
    if (start == std::string_view::npos)
      fail("The file ends early.");
    position = text.find_first_of(" \n", start);
    return text.substr(start, position - start);
  }

  template <typename Number = long>
  Number number()
  {
    const std::string_view word = next();
    const char *end = word.data() + word.size();
    Number value = 0;
    const auto result = std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), end, value);
    if (result.ec == std::errc() && result.ptr == end && std::isfinite(value))
      return value;
    require_more();
    fail("Line ", line(), " has \"", word, "\" in place of a number.");
  }

  void skip_numbers(const long count)
  {
    for (long i = 0; i < count; ++i)
      number<double>();
  }

  void skip_past(const std::string_view word)
  {
    while (next() != word) {
    }
  }

  void skip_comment_lines()
  {
    while (position < text.size() && (text[position] == '#' || text[position] == '\n'))
      position = text.find('\n', position) + 1;
  }

  void expect(const std::string_view word)
  {
    const std::string_view found = next();
    if (found == word)
      return;
    require_more();
    fail("Line ", line(), " has \"", found, "\" in place of ", word, ".");
  }

  /// A last word that makes no sense has been cut off.
  void require_more() const
  {
    if (position + 1 >= text.size())
      fail("The file ends early.");
  }

  bool has_ahead(const std::string_view word) const
  {
    return text.find(word, position) != std::string_view::npos;
  }

  long line() const { return 1 + std::count(text.begin(), text.begin() + position, '\n'); }

private:
  std::string_view text;
  std::size_t position = 0;
};

struct Shape
{
  const char *name;
  unsigned int dimension;
  unsigned int n_vertices;
};

constexpr Shape point{"points", 0, 1};
constexpr Shape line{"lines", 1, 2};
constexpr Shape triangle{"triangles", 2, 3};
constexpr Shape quadrilateral{"quadrilaterals", 2, 4};
constexpr Shape tetrahedron{"tetrahedra", 3, 4};
constexpr Shape pyramid{"pyramids", 3, 5};
constexpr Shape prism{"prisms", 3, 6};
constexpr Shape hexahedron{"hexahedra", 3, 8};

template <typename Type>
Shape find_shape(const std::map<Type, Shape> &shapes, const Type &type, const Words &words)
{
  if (shapes.count(type) > 0)
    return shapes.at(type);
  words.require_more();
  fail("Line ", words.line(), " has the element type ", type,
       ". Only quadrilaterals and hexahedra of first order are supported.");
}

/// What a file holds, as far as it decides whether the mesh can be used.
class Contents
{
public:
  void read_coordinates(Words &words)
  {
    for (unsigned int axis = 0; axis < 3; ++axis) {
      const auto coordinate = words.number<double>();
      lowest[axis] = std::min(lowest[axis], coordinate);
      highest[axis] = std::max(highest[axis], coordinate);
    }
  }

  void add_vertex(const long tag) { vertices.insert(tag); }

  void read_vertices_of_cell(Words &words, const long n_vertices) const
  {
    for (long i = 0; i < n_vertices; ++i)
      if (const long tag = words.number(); vertices.count(tag) == 0)
        fail("Line ", words.line(), " names the vertex ", tag, ", which the file does not have.");
  }

  void add_cell(const Shape &shape)
  {
    mesh_dimension = std::max(mesh_dimension, shape.dimension);
    if (shape.n_vertices != 1U << shape.dimension && shape.dimension > unsupported.dimension)
      unsupported = shape;
  }

  void require_usable(const unsigned int dimension) const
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
  }

private:
  std::unordered_set<long> vertices;
  std::array<double, 3> lowest = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}};
  std::array<double, 3> highest = {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
  unsigned int mesh_dimension = 0;
  Shape unsupported = point;
};

Shape read_gmsh_shape(Words &words)
{
  static const std::map<long, Shape> shapes = {{15, point},        {1, line},        {2, triangle},
                                               {3, quadrilateral}, {4, tetrahedron}, {7, pyramid},
                                               {6, prism},         {5, hexahedron}};
  return find_shape(shapes, words.number(), words);
}

void read_gmsh_2(Words &words, Contents &contents)
{
  for (long n_nodes = words.number(); n_nodes > 0; --n_nodes) {
    contents.add_vertex(words.number());
    contents.read_coordinates(words);
  }
  words.expect("$EndNodes");
  words.expect("$Elements");
  for (long n_elements = words.number(); n_elements > 0; --n_elements) {
    words.number();
    const Shape shape = read_gmsh_shape(words);
    words.skip_numbers(words.number());
    contents.read_vertices_of_cell(words, shape.n_vertices);
    contents.add_cell(shape);
  }
}

void read_gmsh_4(Words &words, Contents &contents)
{
  long n_blocks = words.number();
  for (words.skip_numbers(3); n_blocks > 0; --n_blocks) {
    words.skip_numbers(2);
    if (words.number() != 0)
      fail("The nodes have parametric coordinates. Save the mesh without them.");
    const long n_nodes = words.number();
    for (long i = 0; i < n_nodes; ++i)
      contents.add_vertex(words.number());
    for (long i = 0; i < n_nodes; ++i)
      contents.read_coordinates(words);
  }
  words.expect("$EndNodes");
  words.expect("$Elements");
  n_blocks = words.number();
  for (words.skip_numbers(3); n_blocks > 0; --n_blocks) {
    words.skip_numbers(2);
    const Shape shape = read_gmsh_shape(words);
    for (long n_elements = words.number(); n_elements > 0; --n_elements) {
      words.number();
      contents.read_vertices_of_cell(words, shape.n_vertices);
      contents.add_cell(shape);
    }
  }
}
} // namespace

void check_gmsh(const std::string &text, const unsigned int dimension)
{
  Words words(text);
  words.expect("$MeshFormat");
  const auto version = words.number<double>();
  if ((version < 2 || version > 2.2) && version != 4.1)
    fail("The Gmsh format is ", version, ". Save the mesh in format 2.2 or 4.1.");
  if (!words.has_ahead("$EndElements"))
    fail("The file ends early.");
  if (words.has_ahead("$PartitionedEntities"))
    fail("The mesh is partitioned. Save it in one piece.");

  Contents contents;
  words.skip_past("$Nodes");
  (version < 3 ? read_gmsh_2 : read_gmsh_4)(words, contents);
  words.expect("$EndElements");
  contents.require_usable(dimension);
}

void check_vtk(const std::string &text, const unsigned int dimension)
{
  static const std::map<long, Shape> shapes = {{1, point},         {3, line},         {5, triangle},
                                               {9, quadrilateral}, {10, tetrahedron}, {14, pyramid},
                                               {13, prism},        {12, hexahedron}};
  Words words(text);
  if (words.has_ahead("\nOFFSETS "))
    fail("The VTK format is 5. Save the mesh in the legacy format 3.0.");

  Contents contents;
  words.skip_past("POINTS");
  const long n_points = words.number();
  words.next();
  for (long i = 0; i < n_points; ++i) {
    contents.add_vertex(i);
    contents.read_coordinates(words);
  }
  words.expect("CELLS");
  const long n_cells = words.number();
  words.number();
  for (long i = 0; i < n_cells; ++i)
    contents.read_vertices_of_cell(words, words.number());
  words.expect("CELL_TYPES");
  words.number();
  std::vector<unsigned int> dimensions;
  for (long i = 0; i < n_cells; ++i) {
    const Shape shape = find_shape(shapes, words.number(), words);
    contents.add_cell(shape);
    dimensions.push_back(shape.dimension);
  }
  if (words.has_ahead("CELL_DATA"))
    do {
      words.skip_past("LOOKUP_TABLE");
      words.next();
      words.skip_numbers(n_cells);
    } while (words.has_ahead("ManifoldID"));
  contents.require_usable(dimension);
  if (!std::is_sorted(dimensions.rbegin(), dimensions.rend()) || dimensions.back() == 0)
    fail("deal.II reads VTK files that list cells, then faces, then edges, and no points. From "
         "Gmsh, save the mesh as .msh.");
}

void check_ucd(const std::string &text, const unsigned int dimension)
{
  static const std::map<std::string_view, Shape> shapes = {
      {"pt", point},        {"line", line},   {"tri", triangle}, {"quad", quadrilateral},
      {"tet", tetrahedron}, {"pyr", pyramid}, {"prism", prism},  {"hex", hexahedron}};
  Words words(text);
  words.skip_comment_lines();
  const long n_vertices = words.number();
  const long n_cells = words.number();
  words.skip_numbers(3);

  Contents contents;
  for (long i = 0; i < n_vertices; ++i) {
    contents.add_vertex(words.number());
    contents.read_coordinates(words);
  }
  for (long i = 0; i < n_cells; ++i) {
    words.skip_numbers(2);
    const Shape shape = find_shape(shapes, words.next(), words);
    contents.read_vertices_of_cell(words, shape.n_vertices);
    contents.add_cell(shape);
  }
  contents.require_usable(dimension);
}

void check_unv(const std::string &text)
{
  // A line with -1 opens each section, and another closes it.
  std::istringstream lines(text);
  unsigned int n_marks = 0;
  for (std::string line; std::getline(lines, line);)
    n_marks += boost::trim_copy(line) == "-1" ? 1 : 0;
  if (n_marks < 4 || n_marks % 2 != 0)
    fail("The file ends early.");
}

void check_abaqus(const std::string &text, const unsigned int n_used_nodes)
{
  std::istringstream lines(text);
  std::string keyword;
  unsigned int n_nodes = 0;
  for (std::string line; std::getline(lines, line);)
    if (line.empty() || boost::starts_with(line, "**"))
      continue;
    else if (line[0] == '*')
      keyword = boost::to_upper_copy(boost::trim_copy(line.substr(0, line.find(','))));
    else if (keyword == "*NODE")
      ++n_nodes;
  if (keyword == "*ELEMENT" && n_used_nodes < n_nodes)
    fail("The file ends early: its cells use ", n_used_nodes, " of its ", n_nodes,
         " nodes. If it is whole, end it with the line *End Part.");
}
} // namespace solve
