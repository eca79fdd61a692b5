#include "command_line.h"

#include "errors.h"
#include "parameter_file.h"

#include <charconv>

namespace solve
{
const char *const usage = R"(Usage: lobatto-solve --mesh FILE [OPTION...]
       lobatto-solve FILE.prm [OPTION...]

The first form solves -div grad u = 1 with u = 0 on the whole boundary. The second solves the
problem of a parameter file: diffusion, convection, elasticity, Stokes flow or heat. Options
replace its settings.
Start either with mpirun to use several ranks.

  --mesh FILE          quadrilaterals or hexahedra: .msh, .vtk, .inp, .unv, ...
  --dim 2|3            the dimension of the mesh (default: 3)
  --degree P           the polynomial degree, 1 to 10 (default: 2)
  --method NAME        continuous (default) or discontinuous elements
  --refine N           refine the whole mesh N times (default: 0)
  --device cpu|cuda    where to solve (default: auto, a GPU if there is one)
  --output FILE        write the solution to FILE.vtu or FILE.pvtu, or a series to FILE.pvd
  --summary FILE       write the results as JSON
  --restart            go on from the heat problem's checkpoint, if there is one
  --print-parameters   print a parameter file that explains every setting
  --version            print the version
  --help               print this text
)";

namespace
{
unsigned int to_integer(const std::string &option, const std::string &text, const unsigned int min,
                        const unsigned int max)
{
  unsigned int value = 0;
  const char *end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || value < min || value > max)
    fail(option, " ", text, " is not supported: give a whole number from ", min, " to ", max, ".");
  return value;
}

using Option = void (*)(Settings &, const std::string &);

Option find_option(const std::string &name)
{
  using Text = const std::string &;
  const std::map<std::string, Option> options = {
      {"--mesh",
       [](Settings &settings, Text value) {
         settings.mesh.file = value;
         settings.mesh.generator.clear();
       }},
      {"--dim", [](Settings &settings,
                   Text value) { settings.dimension = to_integer("--dim", value, 2, 3); }},
      {"--degree",
       [](Settings &settings, Text value) {
         settings.degree = to_integer("--degree", value, 1, Settings::max_degree);
       }},
      {"--method",
       [](Settings &settings, Text value) {
         if (value != "continuous" && value != "discontinuous")
           fail("--method ", value, " is not supported: give continuous or discontinuous.");
         settings.is_discontinuous = value == "discontinuous";
       }},
      {"--refine",
       [](Settings &settings, Text value) {
         settings.mesh.refinements = to_integer("--refine", value, 0, 100);
       }},
      {"--device",
       [](Settings &settings, Text value) {
         if (value != "auto" && value != "cpu" && value != "cuda")
           fail("--device ", value, " is not supported: give auto, cpu or cuda.");
         settings.device = value;
       }},
      {"--output", [](Settings &settings, Text value) { settings.output.solution = value; }},
      {"--summary", [](Settings &settings, Text value) { settings.output.summary = value; }}};

  const auto option = options.find(name);
  if (option == options.end())
    fail("Unknown option ", name, ". See lobatto-solve --help.");
  return option->second;
}
} // namespace

Settings settings_from_arguments(const std::vector<std::string> &arguments)
{
  std::vector<std::string> files;
  std::vector<std::pair<Option, std::string>> options;
  bool restarts = false;
  for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
    if (argument->rfind('-', 0) != 0) {
      files.push_back(*argument);
      continue;
    }
    if (*argument == "--restart") {
      restarts = true;
      continue;
    }
    const std::size_t equals_sign = argument->find('=');
    const std::string name = argument->substr(0, equals_sign);
    const Option option = find_option(name);
    std::string value;
    if (equals_sign != std::string::npos)
      value = argument->substr(equals_sign + 1);
    else if (argument + 1 != arguments.end())
      value = *++argument;
    if (value.empty() || value.rfind("--", 0) == 0)
      fail("The option ", name, " needs a value.");
    options.emplace_back(option, value);
  }
  if (files.size() > 1)
    fail("Give one parameter file, not both ", files[0], " and ", files[1], ".");

  Settings settings = files.empty() ? default_settings() : read_parameter_file(files[0]);
  for (const auto &[option, value] : options)
    option(settings, value);
  if (restarts && settings.output.checkpoint.empty())
    fail("--restart needs a heat problem that sets Output/Checkpoint file.");
  settings.time.restarts = restarts;
  if (settings.mesh.file.empty() && settings.mesh.generator.empty())
    fail("There is no mesh. Give --mesh FILE, or a parameter file that sets Mesh/File or "
         "Mesh/Generator. See lobatto-solve --help.");
  return settings;
}
} // namespace solve
