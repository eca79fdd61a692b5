#include "generator_arguments.h"

#include "errors.h"
#include "text.h"

namespace solve
{
namespace
{
/// One letter for each leading argument of a generator:
///   n  a count of cells, 1 or more      N  one such count for each axis
///   c  a count that may be 0            C  two such counts for each axis
///   a  a count around a shell, or 0 for cells that are about as long as they are thick
///   r  an inner radius                  R  an outer radius
///   w  a width that may be 0            s  a count of slices, in 3D
///   S  the points of a simplex          V  the vertices of a cell
///   .  anything
std::string_view signature_of(const std::string &generator)
{
  static const std::map<std::string, std::string_view> signatures = {
      {"channel_with_cylinder", ".c"},
      {"cheese", "N"},
      {"concentric_hyper_shells", ".rRn.a"},
      {"cylinder_shell", ".rRac"},
      {"eccentric_hyper_shell", "..rRa"},
      {"general_cell", "V"},
      {"half_hyper_shell", ".rRa"},
      {"hyper_cross", "C"},
      {"hyper_cube_with_cylindrical_hole", "rR.c"},
      {"hyper_shell", ".rRa"},
      {"moebius", "ncRr"},
      {"plate_with_a_hole", "rRwwww....s"},
      {"quarter_hyper_shell", ".rRa"},
      {"simplex", "S"},
      {"subdivided_cylinder", "n"},
      {"subdivided_hyper_L", "N"},
      {"subdivided_hyper_cube", "n"},
      {"subdivided_hyper_rectangle", "N"},
      {"torus", "Rrn"},
      {"truncated_cone", "..."}};
  const auto entry = signatures.find(generator);
  return entry == signatures.end() ? "" : entry->second;
}

double number_in(const std::string_view argument)
{
  const auto number = to_number<double>(argument);
  if (!number)
    fail(excerpt(argument), " is no number.");
  return *number;
}

double count_in(const std::string_view argument, const double least)
{
  const double count = number_in(argument);
  if (count < least || count != std::round(count) || count > 2e9)
    fail("A count must be a whole number from ", least, " to 2e9, not ", argument, ".");
  return count;
}

std::vector<std::string_view> entries_in(const std::string_view argument, const char separator,
                                         const std::size_t n_entries)
{
  std::vector<std::string_view> entries = split_fields(argument, separator);
  if (entries.back().empty())
    entries.pop_back();
  if (entries.size() != n_entries)
    fail(excerpt(argument), " needs ", n_entries, " entries, not ", entries.size(), ".");
  return entries;
}

/// In place of counts, a rectangle may have the widths of its cells, with semicolons between axes.
double n_cells_of_box(const std::string_view argument, const unsigned int dimension)
{
  double n_cells = 1;
  if (argument.find(';') == std::string_view::npos)
    for (const std::string_view count : entries_in(argument, ',', dimension))
      n_cells *= count_in(count, 1);
  else
    for (const std::string_view widths : entries_in(argument, ';', dimension))
      n_cells *= static_cast<double>(split_fields(widths, ',').size());
  return n_cells;
}

/// Whether the generator's shell goes all the way round.
bool is_closed(const std::string &generator)
{
  return generator != "half_hyper_shell" && generator != "quarter_hyper_shell";
}

void require_ring_cells(const double n_cells)
{
  if (n_cells == 1 || n_cells == 2)
    fail("A ring has 3 cells or more, not ", n_cells, ".");
}

void require_shell_cells(const double n_cells)
{
  int exponent = 0;
  if (n_cells != 0 && (n_cells < 6 || std::frexp(n_cells / 6, &exponent) != 0.5))
    fail("A shell has 6, 12, 24, 48, ... cells, not ", n_cells, ".");
}

struct Radii
{
  double inner = 0, outer = 0;
};

using Arguments = std::vector<std::string_view>;

Radii radii_in(const Arguments &arguments, const std::string_view signature)
{
  if (signature.find('r') == signature.npos)
    return {};
  const Radii radii{number_in(arguments[signature.find('r')]),
                    number_in(arguments[signature.find('R')])};
  if (radii.inner < 0 || radii.inner >= radii.outer)
    fail("The inner radius is ", radii.inner, ", but must lie between 0 and the outer one, ",
         radii.outer, ".");
  return radii;
}

/// Checks one argument, and returns a low estimate of the cells that it asks for.
double factor_of(const std::string_view argument, const char letter, const Radii &radii,
                 const unsigned int dimension)
{
  switch (letter) {
  case 'n':
    return count_in(argument, 1);
  case 'c':
    return count_in(argument, 0);
  case 's':
    return count_in(argument, dimension == 3 ? 2 : 0) - 1;
  case 'a':
    if (const double count = count_in(argument, 0); count > 0)
      return count;
    return (radii.outer + radii.inner) / (radii.outer - radii.inner) / 2;
  case 'w':
    if (number_in(argument) < 0)
      fail("A width must not be negative, but is ", argument, ".");
    return number_in(argument) / radii.outer / 2;
  case 'N':
    return n_cells_of_box(argument, dimension);
  case 'C': {
    double n_cells = 1;
    for (const std::string_view arm : entries_in(argument, ',', std::size_t{2} * dimension))
      n_cells += count_in(arm, 0);
    return n_cells;
  }
  case 'S':
  case 'V':
    entries_in(argument, ';', letter == 'S' ? dimension + 1 : 1U << dimension);
    return 1;
  default:
    return 1;
  }
}

/// Of a tube whose cells are about as long as they are wide.
double n_cells_along(const double length, const double width)
{
  if (length <= 0 || width <= 0)
    fail("The length and the radius must be positive.");
  return length / width;
}
} // namespace

double check_generator_arguments(const MeshSettings &settings, const unsigned int dimension)
{
  const std::string &generator = settings.generator;
  const std::string_view signature = signature_of(generator);
  const Arguments arguments = split_fields(settings.generator_arguments, ':');
  // deal.II's parser reports too few arguments.
  if (arguments.size() < signature.size())
    return 1;

  const Radii radii = radii_in(arguments, signature);
  double n_cells = 1;
  for (std::size_t i = 0; i < signature.size(); ++i) {
    // A spherical shell has a few fixed layouts, whatever its thickness.
    const bool is_sphere = signature[i] == 'a' && dimension == 3 && generator != "cylinder_shell";
    const double factor = factor_of(arguments[i], is_sphere ? 'c' : signature[i], radii, dimension);
    if (is_sphere && is_closed(generator))
      require_shell_cells(factor);
    if (signature[i] == 'a' && !is_sphere && is_closed(generator))
      require_ring_cells(number_in(arguments[i]));
    // The pads of a plate lie side by side.
    n_cells = signature[i] == 'w' ? n_cells + factor : n_cells * std::max(factor, 1.);
  }

  if (generator == "subdivided_hyper_cube")
    return std::pow(n_cells, dimension);
  if (generator == "cylinder_shell" && number_in(arguments[4]) == 0)
    return n_cells *
           n_cells_along(number_in(arguments[0]), M_PI * (radii.inner + radii.outer) / n_cells);
  if (generator == "truncated_cone" && dimension == 3)
    return n_cells_along(number_in(arguments[2]),
                         std::max(number_in(arguments[0]), number_in(arguments[1])));
  return n_cells;
}
} // namespace solve
