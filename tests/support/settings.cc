#include "support/settings.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace lobatto::testing
{
namespace
{
const std::map<std::string, std::string> &defaults()
{
  static const std::map<std::string, std::string> values = {
      // What the driver does with the case.
      {"checks", "product, diagonal"},
      {"number", "double"}, // double, float
      {"seed", "1"},
      {"draws", "0"}, // of refined meshes if the cells are with bricks
      {"repeats", "1"},
      {"cells with", ""}, // members of Space::CellCounts that are not zero
      {"cells without", ""},
      {"outside bricks", ""}, // the most cells
      {"outside bricks on a GPU", ""},

      // The mesh: see meshes.cc.
      {"dimension", "3"},
      {"triangulation", "distributed"}, // serial, shared, shared whole, fully distributed
      {"mesh", "cube"}, // sheared, mixed, twisted, plate, ball, shell, thin shell, or a .msh file
      {"subdivisions", "2"},
      {"orientation", "0"},
      {"distortion", "0"}, // of the coarse vertices, relative to the cell size
      {"global refinements", "0"},
      {"refine", "none"}, // first, second, all but first, corner, center, random, anisotropic
      {"refinement steps", "1"},
      {"warp", "0"},   // of the refined mesh
      {"aspect", "1"}, // the mesh is this many times thinner along its last axis
      {"layer", "no"}, // cells shrink toward the bottom of a cube, or the inner wall of a shell
      {"turn", "0"},   // an angle, about a skew axis
      {"size", "1"},
      {"offset", "0"},

      // The space: see discretization.cc.
      {"element", "Q"}, // DGQ, Hermite, Legendre
      {"degree", "2"},
      {"components", "1"},     // a number, or dimension
      {"further fields", ""},  // one component each, such as Q1, DGP1, DGQ0
      {"system", "flat"},      // nested: all but the last component in a system of their own
      {"nodes", "lobatto"},    // equidistant, skewed
      {"numbering", "none"},   // cuthill mckee, by component, scattered
      {"quadrature", "gauss"}, // lobatto, skewed
      {"extra points", "0"},   // beyond degree + 1
      {"mapping degree", "1"},
      {"displacement", "0"},     // of a MappingQEulerian
      {"mapping", "polynomial"}, // field: a MappingFEField, which is known only through FEValues
      {"hanging nodes", "constrained"},
      {"dirichlet", "0"}, // boundary ids, or all; weak on a discontinuous space
      {"dirichlet component", "all"},
      {"periodic", ""}, // directions
      {"slip", ""},     // boundary ids
      // Or vertices, interiors, one interior, foreign interior, both, mean value, fins, pinned.
      {"own lines", "none"},

      // The equation: see equation.h.
      {"physics", "laplace"}, // mass, helmholtz, elasticity, advection, coupled, nonlinear
      // function, material, cell, tensor, tensor function, field, points, checkerboard,
      // along x, skew, inclusions, inclusions by point
      {"coefficient", "constant"},
      {"coefficient scale", "1"},
      {"lambda", "2"}, // of elasticity, where mu is 3
      {"new coefficient", "function"},
      {"diffusion", "1"},
      {"streamline", "0"},
      {"penalty", "1"},
      {"robin", ""},    // boundary ids
      {"neumann", "1"}, // boundary ids

      // The solver.
      {"max iterations", "0"},
      {"right-hand side", "random"}, // product
      {"smoother kind", "fourth"},
      {"smoother degree", "default"},
      {"level precision", "automatic"}, // single, same
      {"coarse degrees", ""},
      {"coarsen mesh", "yes"},
      {"coarse solver", "automatic"},
      {"max dense size", "default"},
      {"min dofs per rank", "0"},
      {"smoothing", "automatic"},
      {"coarsening", "automatic"},
      {"respect fixed dofs", "yes"},
      {"level smoothing", ""},
      {"diagnosis", ""},     // words that it must have
      {"level degrees", ""}, // what the summary must show
      {"level ranks", ""},
      {"coarse method", ""},
      {"level type", ""},
  };
  return values;
}

std::string trimmed(const std::string &text)
{
  const auto first = text.find_first_not_of(" \t\r");
  if (first == std::string::npos)
    return "";
  return text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

std::vector<std::string> split(const std::string &text, const char separator)
{
  std::vector<std::string> parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, separator);)
    parts.push_back(trimmed(part));
  return parts;
}

using Assignments = std::vector<std::pair<std::string, std::string>>;

void assign(Assignments &assignments, const std::string &name, const std::string &value)
{
  const auto has_name = [&](const auto &entry) { return entry.first == name; };
  assignments.erase(std::remove_if(assignments.begin(), assignments.end(), has_name),
                    assignments.end());
  assignments.emplace_back(name, value);
}

void append_alternatives(const std::string &title, const Assignments &assignments,
                         std::vector<Settings> &all_cases)
{
  std::vector<Settings> cases(1);
  cases[0].title = title;
  for (const auto &[name, value] : assignments) {
    const bool varies = value.find('|') != std::string::npos;
    std::vector<Settings> extended;
    for (const Settings &settings : cases)
      for (const std::string &choice : varies ? split(value, '|') : std::vector{value}) {
        std::string &longer = extended.emplace_back(settings.with(name, choice)).title;
        if (varies)
          longer.append(longer.empty() ? "" : "; ").append(name).append(" ").append(choice);
      }
    cases = std::move(extended);
  }
  all_cases.insert(all_cases.end(), cases.begin(), cases.end());
}
} // namespace

Settings::Settings() : values(defaults()) {}

Settings Settings::with(const std::string &name, const std::string &value) const
{
  if (values.count(name) == 0)
    throw std::runtime_error("There is no parameter '" + name + "'.");
  Settings copy = *this;
  copy.values[name] = value;
  return copy;
}

Settings Settings::with(const std::string &name, const long value) const
{
  return with(name, std::to_string(value));
}

const std::string &Settings::text(const std::string &name) const
{
  return values.at(name);
}

double Settings::number(const std::string &name) const
{
  return std::stod(text(name));
}

int Settings::integer(const std::string &name) const
{
  return std::stoi(text(name));
}

std::vector<std::string> Settings::list(const std::string &name) const
{
  return split(text(name), ',');
}

std::vector<unsigned int> Settings::integers(const std::string &name) const
{
  std::vector<unsigned int> result;
  for (const std::string &part : list(name))
    result.push_back(std::stoul(part));
  return result;
}

void Settings::reject(const std::string &name) const
{
  throw std::runtime_error("The parameter '" + name + "' cannot be '" + text(name) + "' here.");
}

std::string Settings::as_file() const
{
  std::ostringstream file;
  for (const auto &[name, value] : values)
    if (value != defaults().at(name))
      file << "set " << name << " = " << value << '\n';
  return file.str();
}

std::vector<Settings> read_cases(const std::string &file_name)
{
  std::ifstream in(file_name);
  if (!in)
    throw std::runtime_error("Cannot read " + file_name + ".");

  const std::string set = "set ";
  const std::string subsection = "subsection ";
  std::vector<Settings> cases;
  Assignments outer;
  Assignments current;
  std::string title;
  for (std::string line; std::getline(in, line);) {
    line = trimmed(line.substr(0, line.find('#')));
    const auto equals = line.find('=');
    if (line.rfind(set, 0) == 0 && equals != std::string::npos)
      assign(current, trimmed(line.substr(set.size(), equals - set.size())),
             trimmed(line.substr(equals + 1)));
    else if (line.rfind(subsection, 0) == 0) {
      title = line.substr(subsection.size());
      outer = current;
    } else if (line == "end") {
      append_alternatives(title, current, cases);
      current = outer;
    } else if (!line.empty())
      throw std::runtime_error("Cannot understand the line: " + line);
  }
  if (cases.empty())
    append_alternatives("", current, cases);
  return cases;
}
} // namespace lobatto::testing
