#include "mesh_checks.h"

#include "mesh_contents.h"

#include <boost/algorithm/string.hpp>

#include <regex>

namespace solve
{
namespace
{
template <typename Type>
Shape find_shape(const std::map<Type, Shape> &shapes, const Type &type, const Words &words)
{
  if (shapes.count(type) > 0)
    return shapes.at(type);
  words.require_more();
  fail("Line ", words.line(), " has the element type ", type,
       ". Only quadrilaterals and hexahedra of first order are supported.");
}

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

/// A type such as C3D8R or CPS4 ends in the number of nodes, and perhaps letters.
Shape abaqus_shape(const std::string &options, const Words &words)
{
  static const std::regex type_option("TYPE *= *([A-Z]*([23]D)?([0-9]+)[A-Z0-9]*)");
  std::smatch type;
  if (std::regex_search(options, type, type_option)) {
    const bool is_solid =
        boost::contains(type.str(1), "C3D") || boost::starts_with(type.str(1), "SC");
    for (const Shape &shape :
         {line, triangle, quadrilateral, tetrahedron, pyramid, prism, hexahedron})
      if ((shape.dimension == 3) == is_solid && std::to_string(shape.n_vertices) == type[3])
        return shape;
  }
  return find_shape({}, type.empty() ? "(none)" : type.str(1), words);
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

void check_unv(const std::string &text, const unsigned int dimension)
{
  static const std::map<long, Shape> shapes = {
      {11, line},          {41, triangle},     {91, triangle}, {44, quadrilateral},
      {94, quadrilateral}, {111, tetrahedron}, {112, prism},   {115, hexahedron}};
  // A line with -1 opens each section, and another closes it.
  Words words(text);
  Contents contents;
  for (; !words.is_at_end(); words.skip_past("-1")) {
    words.expect("-1");
    const long section = words.number();
    while (section == 2411 && words.peek() != "-1") {
      contents.add_vertex(words.number());
      words.skip_numbers(3);
      contents.read_coordinates(words);
    }
    while (section == 2412 && words.peek() != "-1") {
      words.number();
      const Shape shape = find_shape(shapes, words.number(), words);
      words.skip_numbers(shape.dimension == 1 ? 7 : 4);
      contents.read_vertices_of_cell(words, shape.n_vertices);
      contents.add_cell(shape);
    }
  }
  contents.require_usable(dimension);
}

void check_abaqus(const std::string &text, const unsigned int dimension)
{
  const std::string blank_separated = boost::to_upper_copy(boost::replace_all_copy(text, ",", " "));
  Words words(blank_separated);
  Contents contents;
  std::string_view keyword;
  Shape shape = point;
  while (!words.is_at_end())
    if (words.peek()[0] == '*') {
      const std::string_view word = words.next();
      const std::string options(words.rest_of_line());
      if (boost::starts_with(word, "**"))
        continue;
      // Such as *Node Output, which lists no nodes.
      static const std::regex output_request("^ (OUTPUT|PRINT|FILE)");
      keyword = std::regex_search(options, output_request) ? "" : word;
      if (keyword == "*ELEMENT")
        shape = abaqus_shape(options, words);
    } else if (keyword == "*NODE") {
      contents.add_vertex(words.number());
      contents.read_coordinates(words, std::min(3U, words.n_left_in_line()));
      words.rest_of_line();
    } else if (keyword == "*ELEMENT") {
      words.number();
      contents.read_vertices_of_cell(words, shape.n_vertices);
      contents.add_cell(shape);
    } else
      words.next();
  if (keyword == "*NODE")
    fail("The file ends early.");
  contents.require_usable(dimension);
  // The format has no counts.
  if (keyword == "*ELEMENT" && contents.n_used_vertices() < contents.n_vertices())
    fail("The file ends early: its cells use ", contents.n_used_vertices(), " of its ",
         contents.n_vertices(), " nodes. If it is whole, end it with the line *End Part.");
}

void check_xda(const std::string &text, const unsigned int dimension)
{
  Words words(text);
  words.skip_lines(1);
  const long n_cells = words.number();
  words.skip_lines(1);
  const long n_vertices = words.number();
  words.skip_lines(9);

  // The cells come before their vertices.
  Words cells = words;
  const Shape shape = find_shape<unsigned int>({{3, triangle}, {4, quadrilateral}, {8, hexahedron}},
                                               words.n_left_in_line(), words);
  for (long i = 0; i < n_cells; ++i)
    words.skip_numbers(shape.n_vertices);
  Contents contents;
  for (long i = 0; i < n_vertices; ++i) {
    contents.add_vertex(i);
    contents.read_coordinates(words);
  }
  for (long i = 0; i < n_cells; ++i) {
    contents.read_vertices_of_cell(cells, shape.n_vertices);
    contents.add_cell(shape);
  }
  contents.require_usable(dimension);
}

void check_tecplot(const std::string &text, const unsigned int dimension)
{
  if (dimension != 2)
    fail("deal.II reads this format in 2D only. Give --dim 2, or set Dimension.");
  // A structured zone has neither count, and no indices.
  static const std::regex vertex_count(R"(\bN *= *(\d{1,9}))", std::regex::icase);
  static const std::regex cell_count(R"(\bE *= *(\d{1,9}))", std::regex::icase);
  std::smatch n_vertices, n_cells;
  if (!std::regex_search(text, n_vertices, vertex_count) ||
      !std::regex_search(text, n_cells, cell_count))
    return;

  // The file ends with the cells.
  long n_words = 0;
  for (Words all(text); !all.is_at_end(); all.next())
    ++n_words;
  const long n_indices = 4 * std::stol(n_cells[1]), last_vertex = std::stol(n_vertices[1]);
  Words words(text);
  for (long i = 0; i < n_words - n_indices; ++i)
    words.next();
  for (long i = 0; i < n_indices; ++i)
    if (const auto tag = words.number<double>(); tag < 1 || tag > double(last_vertex))
      fail("The file ends early, or line ", words.line(), " names a vertex that it does not have.");
}
} // namespace solve
