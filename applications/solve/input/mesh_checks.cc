#include "mesh_checks.h"

#include "mesh_contents.h"

namespace solve
{
namespace
{
/// The count of a Tecplot zone, as in "N = 4".
std::optional<long> find_tecplot_count(const std::string &text, const char letter)
{
  for (std::size_t sign = text.find('='); sign != std::string::npos;
       sign = text.find('=', sign + 1)) {
    const std::string_view before = trimmed(std::string_view(text).substr(0, sign));
    const auto from_end = [&](const std::size_t n) -> unsigned char {
      return n <= before.size() ? before[before.size() - n] : ' ';
    };
    const char *after = text.c_str() + text.find_first_not_of(' ', sign + 1);
    if (std::toupper(from_end(1)) == letter && std::isalnum(from_end(2)) == 0 && from_end(2) != '_')
      if (int count = 0;
          std::from_chars(after, text.c_str() + text.size(), count).ec == std::errc())
        return count;
  }
  return std::nullopt;
}
} // namespace

void check_ucd(const std::string &text, const unsigned int dimension)
{
  using namespace shapes;
  static const std::map<std::string_view, Shape> types = {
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
    const Shape shape = find_shape(types, words.next(), words);
    contents.read_vertices_of_cell(words, shape.n_vertices);
    contents.add_cell(shape);
  }
  contents.require_usable(dimension);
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
  using namespace shapes;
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
  const auto n_vertices = find_tecplot_count(text, 'N'), n_cells = find_tecplot_count(text, 'E');
  if (!n_vertices || !n_cells)
    return;

  // The file ends with the cells.
  long n_words = 0;
  for (Words all(text); !all.is_at_end(); all.next())
    ++n_words;
  const long n_indices = 4 * *n_cells;
  Words words(text);
  for (long i = 0; i < n_words - n_indices; ++i)
    words.next();
  for (long i = 0; i < n_indices; ++i)
    if (const auto tag = to_number<double>(words.next()).value_or(0);
        tag < 1 || tag > double(*n_vertices))
      fail("The file ends early, or line ", words.line(), " names a vertex that it does not have.");
}
} // namespace solve
