#include "parameter_file.h"

#include "errors.h"
#include "input/files.h"
#include "input/sections.h"
#include "parameter_declarations.h"

#include <boost/algorithm/string.hpp>

#include <cmath>
#include <set>

namespace solve
{
namespace
{
using dealii::ParameterHandler;
namespace fs = std::filesystem;

/// The entries of one subsection.
struct Section
{
  const ParameterHandler &parameters;
  std::string name;
  /// Its formulas may use t.
  bool has_time = parameters.get({"Equation"}, "Type") == "heat";

  std::string text(const std::string &entry) const { return parameters.get({name}, entry); }
  unsigned int integer(const std::string &entry) const { return std::stoul(text(entry)); }
  double number(const std::string &entry) const { return parameters.get_double({name}, entry); }
  FormulaText formula(const std::string &entry) const
  {
    return {name + "/" + entry, text(entry), has_time};
  }

  fs::path path(const std::string &entry, const fs::path &folder) const
  {
    return text(entry).empty() ? fs::path() : folder / text(entry);
  }

  /// A setting that would be ignored is most likely a mistake.
  void require_default(const std::string &entry, const std::string &default_value,
                       const std::string &type) const
  {
    if (text(entry) != default_value)
      fail(name, "/", entry, " is set, but has no meaning for the type ", type, ".");
  }
};

/// The sections such as "Boundary 0, 3", by name, with their labels.
using IdSections = std::map<std::string, std::vector<Label>>;

/// `ParameterHandler` reads declared sections only, so their names are looked up first.
IdSections find_id_sections(const std::string &text, const std::string &kind)
{
  IdSections sections;
  std::set<Label> seen;
  std::istringstream lines(text);
  std::string line;
  for (unsigned int number = 1; std::getline(lines, line); ++number) {
    std::istringstream words(line.substr(0, line.find('#')));
    std::string keyword;
    std::string name;
    std::getline(words >> keyword >> std::ws, name);
    boost::trim(name);
    if (boost::iequals(keyword, "include"))
      fail("Line ", number, ": include is not supported.");
    if (!boost::iequals(keyword, "subsection") || !boost::starts_with(name, kind + " ") ||
        name == "Boundary default" || sections.count(name) > 0)
      continue;

    const std::vector<Label> &labels = sections[name] = parse_labels(name.substr(kind.size()));
    if (labels.empty())
      fail("Line ", number, ": \"", name, "\" needs a list of ids or names, as in \"", kind,
           " 0, 3\".");
    for (const Label &label : labels)
      if (!seen.insert(label).second)
        fail("Line ", number, ": ", kind, " ", to_text(label), " has a section already.");
  }
  return sections;
}

EquationSettings read_equation(const Section &section, const IdSections &materials)
{
  using Type = EquationSettings::Type;
  const std::string type = section.text("Type");
  EquationSettings equation;
  equation.type =
      std::map<std::string, Type>{
          {"poisson", Type::poisson},       {"helmholtz", Type::helmholtz},
          {"elasticity", Type::elasticity}, {"heat", Type::heat},
          {"stokes", Type::stokes},         {"convection-diffusion", Type::convection_diffusion}}
          .at(type);
  equation.is_mixed = section.text("Form") == "mixed";
  if (equation.type != Type::elasticity)
    section.require_default("Form", "displacement", type);
  if (!equation.has_pressure())
    Section{section.parameters, "Discretization"}.require_default("Pressure", "continuous", type);
  const bool has_wind = equation.type == Type::convection_diffusion;
  equation.streamline_factor = section.number("Streamline diffusion");
  if (!has_wind)
    section.require_default("Streamline diffusion", "0", type);

  for (const auto &[name, labels] : materials)
    equation.materials.push_back({name, labels});

  const auto read_field = [&](const std::string &entry, const bool is_used,
                              const std::string &preset = "1") {
    FieldText field{section.formula(entry), {}};
    if (!is_used)
      section.require_default(entry, preset, type);
    for (std::size_t i = 0; i < equation.materials.size(); ++i) {
      const Section material{section.parameters, equation.materials[i].text};
      if (!is_used)
        material.require_default(entry, "", type);
      if (!material.text(entry).empty())
        field.by_section[i] = material.formula(entry);
    }
    return field;
  };
  equation.diffusion = read_field("Diffusion", !equation.has_vector());
  equation.reaction = read_field("Reaction", equation.type == Type::helmholtz);
  equation.lambda = read_field("Lambda", equation.type == Type::elasticity);
  equation.mu = read_field("Mu", equation.type == Type::elasticity);
  equation.capacity = read_field("Capacity", equation.type == Type::heat);
  equation.viscosity = read_field("Viscosity", equation.type == Type::stokes);
  equation.velocity = read_field("Velocity", has_wind, "0");
  equation.source = read_field("Source", true);
  equation.initial_value = section.formula("Initial value");
  if (equation.type != Type::heat)
    section.require_default("Initial value", "0", type);

  if (!section.text("Exact solution").empty())
    equation.exact_solution = section.formula("Exact solution");
  return equation;
}

BoundarySettings read_boundary(const Section &section, const std::vector<Label> &ids)
{
  using Type = BoundarySettings::Type;
  const std::string type = section.text("Type");
  BoundarySettings boundary;
  boundary.heading = {section.name, ids};
  boundary.type = std::map<std::string, Type>{{"dirichlet", Type::dirichlet},
                                              {"neumann", Type::neumann},
                                              {"robin", Type::robin},
                                              {"periodic", Type::periodic}}
                      .at(type);
  boundary.value = section.formula("Value");
  boundary.robin_coefficient = section.formula("Robin coefficient");
  for (const char axis : section.text("Components"))
    if (axis >= 'x')
      boundary.components.push_back(axis - 'x');
  boundary.direction = section.text("Direction").front() - 'x';

  if (boundary.type != Type::dirichlet)
    section.require_default("Components", "", type);
  if (boundary.type != Type::robin)
    section.require_default("Robin coefficient", "1", type);
  if (boundary.type != Type::periodic)
    section.require_default("Direction", "x", type);
  else if (ids.size() != 2)
    fail(section.name, " is periodic, so it needs two ids, as in \"Boundary 0, 1\".");
  else
    section.require_default("Value", "0", type);
  return boundary;
}

MeshSettings read_mesh(const Section &section, const fs::path &folder)
{
  MeshSettings mesh{section.path("File", folder), section.text("Generator"),
                    section.text("Generator arguments"), section.integer("Refinements")};
  if (!mesh.file.empty() && !mesh.generator.empty())
    fail("Set Mesh/File or Mesh/Generator, not both.");
  if (!mesh.file.empty() && !mesh.generator_arguments.empty())
    fail("Mesh/Generator arguments has no meaning with Mesh/File.");
  return mesh;
}

RefinementSettings read_refinement(const Section &section)
{
  const RefinementSettings refinement{
      section.integer("Cycles"), section.text("Strategy") == "adaptive",
      section.number("Refine fraction"), section.number("Coarsen fraction")};
  if (refinement.refine_fraction + refinement.coarsen_fraction > 1)
    fail("Refinement/Refine fraction and Coarsen fraction add up to more than 1.");
  return refinement;
}

TimeSettings read_time(const Section &section)
{
  const ParameterHandler &parameters = section.parameters;
  const std::string type = parameters.get({"Equation"}, "Type");
  if (type == "heat") {
    Section{parameters, "Refinement"}.require_default("Cycles", "1", type);
    if (parameters.get_bool({"Output"}, "Every cycle"))
      fail("Output/Every cycle has no meaning for the type heat. Name a .pvd file for a series.");
  } else {
    section.require_default("End", "1", type);
    section.require_default("Step", "0.01", type);
    section.require_default("Steps per output", "10", type);
    section.require_default("Steps per checkpoint", "100", type);
    Section{parameters, "Output"}.require_default("Checkpoint file", "", type);
  }
  const TimeSettings time{section.number("End"), section.number("Step"),
                          section.integer("Steps per output"),
                          section.integer("Steps per checkpoint")};
  if (!std::isnormal(time.end) || !std::isnormal(time.step))
    fail("Time/End and Time/Step must be positive.");
  if (time.end / time.step > 1e9)
    fail("Time/End is ", time.end / time.step, " times Time/Step, but the limit is 1e9 steps.");
  return time;
}

Settings parse(const std::string &text, const fs::path &path)
{
  const IdSections boundaries = find_id_sections(text, "Boundary");
  const IdSections materials = find_id_sections(text, "Material");
  ParameterHandler parameters;
  declare_parameters(parameters);
  for (const auto &[name, ids] : boundaries)
    declare_boundary_section(parameters, name);
  for (const auto &[name, ids] : materials)
    declare_material_section(parameters, name);
  std::istringstream stream(text);
  parameters.parse_input(stream, path.filename().string());

  const fs::path folder = path.parent_path();
  const Section discretization{parameters, "Discretization"};
  const Section solver{parameters, "Solver"};
  const Section output{parameters, "Output"};
  Settings settings;
  settings.parameter_file = path;
  settings.dimension = parameters.get_integer("Dimension");
  settings.device = parameters.get("Device");
  settings.degree = discretization.integer("Degree");
  settings.mapping_degree = discretization.integer("Mapping degree");
  settings.is_discontinuous = discretization.text("Method") == "discontinuous";
  settings.has_discontinuous_pressure = discretization.text("Pressure") == "discontinuous";
  settings.mesh = read_mesh({parameters, "Mesh"}, folder);
  settings.equation = read_equation({parameters, "Equation"}, materials);
  for (const auto &[name, ids] : boundaries)
    settings.boundaries.push_back(read_boundary({parameters, name}, ids));
  settings.boundaries.push_back(read_boundary({parameters, "Boundary default"}, {}));
  settings.refinement = read_refinement({parameters, "Refinement"});
  settings.time = read_time({parameters, "Time"});
  settings.solver = {solver.number("Tolerance"), solver.integer("Maximum iterations"),
                     solver.integer("Smoother degree")};
  settings.output = {output.path("Solution file", folder), output.path("Summary file", folder),
                     parameters.get_bool({"Output"}, "Every cycle"),
                     output.path("Checkpoint file", folder)};
  return settings;
}
} // namespace

Settings default_settings()
{
  return parse("", {});
}

Settings read_parameter_file(const fs::path &path)
{
  const std::string bytes = read_file(path);
  try {
    return parse(to_clean_text(bytes), path);
  } catch (const std::exception &error) {
    const bool may_be_a_mesh = extension_of(path) != ".prm";
    fail(path.string(), ": ", cause_of(error),
         may_be_a_mesh ? " It was read as a parameter file; a mesh goes after --mesh." : "");
  }
}

void print_parameter_template(std::ostream &out)
{
  ParameterHandler parameters;
  declare_parameters(parameters);
  parameters.enter_subsection("Mesh");
  parameters.set("Generator", "hyper_cube");
  parameters.set("Generator arguments", "0 : 1 : true");
  parameters.set("Refinements", "3");
  parameters.leave_subsection();
  parameters.print_parameters(out, ParameterHandler::PRM | ParameterHandler::KeepDeclarationOrder);
}
} // namespace solve
