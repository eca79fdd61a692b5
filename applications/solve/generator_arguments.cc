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
///   a  a count, or 0 for cells that are about as long as they are thick
///   r  an inner radius                  R  an outer radius
///   l  a length                         .  anything
///   S  the points of a simplex          V  the vertices of a cell
std::string_view signature_of(const std::string &generator)
{
  static const std::map<std::string, std::string_view> signatures = {
      {"channel_with_cylinder", ".c"},
      {"cheese", "N"},
      {"concentric_hyper_shells", ".rRn.a"},
      {"cylinder_shell", "lrRac"},
      {"eccentric_hyper_shell", "..rRa"},
      {"general_cell", "V"},
      {"half_hyper_shell", ".rRa"},
      {"hyper_cross", "C"},
      {"hyper_cube_with_cylindrical_hole", "rR.c"},
      {"hyper_shell", ".rRa"},
      {"moebius", "ncRr"},
      {"plate_with_a_hole", "rR........c"},
      {"quarter_hyper_shell", ".rRa"},
      {"simplex", "S"},
      {"subdivided_cylinder", "n"},
      {"subdivided_hyper_L", "N"},
      {"subdivided_hyper_cube", "n"},
      {"subdivided_hyper_rectangle", "N"},
      {"torus", "Rrn"}};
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

void require_shell_cells(const double n_cells)
{
  int exponent = 0;
  if (n_cells != 0 && (n_cells < 6 || std::frexp(n_cells / 6, &exponent) != 0.5))
    fail("A shell has 6, 12, 24, 48, ... cells, not ", n_cells, ".");
}
} // namespace

double check_generator_arguments(const MeshSettings &settings, const unsigned int dimension)
{
  const std::string &generator = settings.generator;
  const std::string_view signature = signature_of(generator);
  const std::vector<std::string_view> arguments = split_fields(settings.generator_arguments, ':');
  // deal.II's parser reports too few arguments.
  if (arguments.size() < signature.size())
    return 1;

  const auto argument_for = [&](const char letter) {
    return signature.find(letter) == signature.npos ? 0
                                                    : number_in(arguments[signature.find(letter)]);
  };
  const double inner = argument_for('r'), outer = argument_for('R'), length = argument_for('l');
  if (signature.find('r') != signature.npos && !(0 <= inner && inner < outer))
    fail("The inner radius is ", inner, ", but must lie between 0 and the outer one, ", outer, ".");
  if (signature.find('l') != signature.npos && length <= 0)
    fail("The length must be positive, not ", length, ".");

  const bool is_cylinder = generator == "cylinder_shell";
  double n_cells = 1;
  for (std::size_t i = 0; i < signature.size(); ++i)
    if (const char letter = signature[i]; letter == 'n' || letter == 'c' || letter == 'a') {
      double count = count_in(arguments[i], letter == 'n' ? 1 : 0);
      if (letter == 'a' && dimension == 3 && generator.find("hyper_shell") != std::string::npos) {
        if (generator == "hyper_shell" || generator == "concentric_hyper_shells")
          require_shell_cells(count);
      } else if (letter == 'a' && count == 0)
        count = (outer + inner) / (outer - inner) / 2;
      else if (is_cylinder && count == 0)
        count = length * n_cells / (M_PI * (outer + inner));
      n_cells *= std::max(count, 1.);
    } else if (letter == 'N')
      n_cells *= n_cells_of_box(arguments[i], dimension);
    else if (letter == 'C')
      for (const std::string_view arm : entries_in(arguments[i], ',', std::size_t{2} * dimension))
        n_cells += count_in(arm, 0);
    else if (letter == 'S' || letter == 'V')
      entries_in(arguments[i], ';', letter == 'S' ? dimension + 1 : 1U << dimension);
  return generator == "subdivided_hyper_cube" ? std::pow(n_cells, dimension) : n_cells;
}
} // namespace solve
