#include "unv_file.h"

#include "mesh_contents.h"

namespace solve
{
namespace
{
/// The format asks for Fortran's exponents, as in 1.5D+00.
void respell_unv_exponents(std::string &text)
{
  for (std::size_t i = 1; i + 1 < text.size(); ++i)
    if (text[i] == 'D' && std::isdigit(static_cast<unsigned char>(text[i - 1])) != 0 &&
        (text[i + 1] == '+' || text[i + 1] == '-'))
      text[i] = 'E';
}

/// `words` reads `text`.
void read_unv_element(Words &words, std::string &text, Contents &contents)
{
  using namespace shapes;
  static const std::map<long, Shape> types = {
      {11, line},          {41, triangle},     {91, triangle}, {44, quadrilateral},
      {94, quadrilateral}, {111, tetrahedron}, {112, prism},   {115, hexahedron}};
  words.number();
  // Gmsh saves lines as beams, and deal.II knows rods, which have the same record.
  if (const std::string_view type = words.peek(); type == "21")
    text[type.data() - text.data()] = '1';
  const Shape shape = find_shape(types, words.number(), words);
  words.skip_numbers(shape.dimension == 1 ? 7 : 4);
  contents.read_vertices_of_cell(words, shape.n_vertices);
  contents.add_cell(shape);
}

void check_unv_group(Words &words)
{
  words.skip_numbers(7);
  const long n_members = words.number<unsigned int>();
  if (const std::string_view name = words.next(); !to_number<int>(name))
    fail("Line ", words.line(), " has the group ", excerpt(name),
         ". In this format, the name of a group is its id, and must be a number.");
  words.skip_numbers(4 * n_members);
}
} // namespace

std::string to_plain_unv(std::string text, const unsigned int dimension)
{
  respell_unv_exponents(text);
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
    while (section == 2412 && words.peek() != "-1")
      read_unv_element(words, text, contents);
    while ((section == 2467 || section == 2477) && words.peek() != "-1")
      check_unv_group(words);
  }
  contents.require_usable(dimension);
  return text;
}
} // namespace solve
