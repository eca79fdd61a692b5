#include "vtk_file.h"

#include "mesh_contents.h"

namespace solve
{
namespace
{
struct VtkCell
{
  std::string vertices;
  long n_vertices = 0;
  long type = 0;
  unsigned int dimension = 0;
};

/// Returns the section without its keyword.
std::string read_vtk_points(Words &words, Contents &contents)
{
  words.skip_past("POINTS");
  const long n_points = words.number();
  words.next();
  std::string section = std::to_string(n_points) + " double\n";
  for (long i = 0; i < n_points; ++i) {
    Words coordinates = words;
    contents.add_vertex(i);
    contents.read_coordinates(words);
    for (const char separator : {' ', ' ', '\n'})
      section.append(coordinates.next()).push_back(separator);
  }
  return section;
}

VtkCell read_vtk_cell(Words &words, const long n_vertices, Contents &contents)
{
  Words vertices = words;
  contents.read_vertices_of_cell(words, n_vertices);
  VtkCell cell{"", n_vertices};
  for (long i = 0; i < n_vertices; ++i)
    cell.vertices.append(" ").append(vertices.next());
  return cell;
}

/// Format 5 lists where each cell starts, and the older ones put a count before each.
std::vector<VtkCell> read_vtk_cells(Words &words, Contents &contents)
{
  words.skip_past("CELLS");
  const long count = words.number();
  words.number();
  std::vector<VtkCell> cells;
  if (words.peek() != "OFFSETS") {
    for (long i = 0; i < count; ++i)
      cells.push_back(read_vtk_cell(words, words.number(), contents));
    return cells;
  }
  words.next();
  words.next();
  std::vector<long> offsets;
  for (long i = 0; i < count; ++i)
    offsets.push_back(words.number<unsigned int>());
  words.skip_past("CONNECTIVITY");
  words.next();
  for (std::size_t i = 1; i < offsets.size(); ++i)
    cells.push_back(read_vtk_cell(words, offsets[i] - offsets[i - 1], contents));
  return cells;
}

void read_vtk_types(Words &words, std::vector<VtkCell> &cells, Contents &contents)
{
  using namespace shapes;
  static const std::map<long, Shape> types = {{1, point},         {3, line},         {5, triangle},
                                              {9, quadrilateral}, {10, tetrahedron}, {14, pyramid},
                                              {13, prism},        {12, hexahedron}};
  words.skip_past("CELL_TYPES");
  if (words.number<std::size_t>() != cells.size())
    fail("Line ", words.line(), " counts other cells than CELLS does.");
  for (VtkCell &cell : cells) {
    cell.type = words.number();
    const Shape shape = find_shape(types, cell.type, words);
    if (cell.n_vertices != shape.n_vertices) {
      words.require_more();
      fail("Line ", words.line(), " counts a cell of ", cell.n_vertices, " vertices among the ",
           shape.name, ".");
    }
    cell.dimension = shape.dimension;
    contents.add_cell(shape);
  }
}

/// The cell field of this name, as SCALARS or as an array of a FIELD. Empty if there is none.
std::vector<long> read_vtk_ids(Words words, const std::string_view name, const std::size_t n_cells)
{
  bool in_cell_data = false;
  std::string_view previous;
  for (std::string_view word; !words.is_at_end(); previous = word) {
    word = words.next();
    if (word == "CELL_DATA" || word == "POINT_DATA")
      in_cell_data = word == "CELL_DATA";
    if (word == "CELL_DATA") {
      // Any field has this many words, so that a cut before the ids is noticed.
      Words ahead = words;
      for (std::size_t i = 0; i <= n_cells; ++i)
        ahead.next();
    }
    if (!in_cell_data || word != name || (previous != "SCALARS" && words.n_left_in_line() != 3))
      continue;
    words.rest_of_line();
    if (words.peek() == "LOOKUP_TABLE") {
      words.next();
      words.next();
    }
    std::vector<long> ids(n_cells);
    for (long &id : ids) {
      const auto value = words.number<double>();
      if (value != std::round(value) || value < -1 || value > 2e9)
        fail("Line ", words.line(), " has ", value, " in the field ", name, ", which is no id.");
      id = static_cast<long>(value);
    }
    return ids;
  }
  return {};
}
} // namespace

std::string to_plain_vtk(const std::string &text, const unsigned int dimension)
{
  // The title before this line may have any words.
  Words words(text);
  for (; trimmed(words.rest_of_line()) != "ASCII"; words.skip_lines(1))
    if (words.is_at_end())
      fail("The file is not in VTK's ASCII format.");
  words.expect("DATASET");
  words.expect("UNSTRUCTURED_GRID");

  Contents contents;
  const std::string points = read_vtk_points(words, contents);
  std::vector<VtkCell> cells = read_vtk_cells(words, contents);
  read_vtk_types(words, cells, contents);
  std::vector<long> ids = read_vtk_ids(words, "MaterialID", cells.size());
  if (ids.empty())
    ids = read_vtk_ids(words, "material", cells.size());
  contents.require_usable(dimension);

  // A face matters only for its id, and deal.II marks inner ones with -1.
  std::ostringstream cell_lines, type_lines, id_lines;
  long n_cells = 0, n_numbers = 0;
  for (const unsigned int wanted : {dimension, dimension - 1})
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const long id = ids.empty() ? 0 : ids[i];
      if (cells[i].dimension != wanted || (wanted < dimension && id <= 0))
        continue;
      cell_lines << cells[i].n_vertices << cells[i].vertices << '\n';
      type_lines << cells[i].type << '\n';
      id_lines << id << '\n';
      ++n_cells;
      n_numbers += 1 + cells[i].n_vertices;
    }

  std::ostringstream file;
  file << "# vtk DataFile Version 3.0\nmesh\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS " << points
       << "CELLS " << n_cells << ' ' << n_numbers << '\n'
       << cell_lines.str() << "CELL_TYPES " << n_cells << '\n'
       << type_lines.str() << "CELL_DATA " << n_cells
       << "\nSCALARS MaterialID int 1\nLOOKUP_TABLE default\n"
       << id_lines.str();
  return file.str();
}
} // namespace solve
