#include "options.h"

#include "hard.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace bench
{
const char *const usage = R"(Usage: lobatto-bench [OPTION]...
Times Lobatto's kernels and checks each result. A LIST is separated by commas,
and all combinations run. Each mesh is built once.

  --kernel LIST     products: laplace (default), variable-laplace,
                    cellwise-laplace, mass, helmholtz, elasticity, neo-hooke,
                    stokes, gradient, and CEED's bp1, bp3 and bp5
                    time steps: wave, heat
                    Poisson solves: solve, and trilinos-amg on the assembled matrix
                    Stokes solves: stokes-solve, sinkers
                    discontinuous: dg-laplace, dg-solve, and a stage of euler
                    whole programs: wait, and adaptive, which makes its own mesh
                    hard: the solves that --problem names
                    without a mesh: bisection, scaling, sparse-vmult
  --mesh LIST       cube (default), distorted (default for CEED), shell, pinned, turned,
                    refined-ball, kershaw, kershaw-0.05, unrefined, stretched-10,
                    stretched-100, layer, plate, thin-plate, or a mesh file
  --problem LIST    for hard (default: all), each with its own mesh, degree and size:
                    unrefined-q2, unrefined-q4, unrefined-elastic, stretched-10,
                    stretched-100-free, anisotropic, layer, layer-free, inclusions,
                    kershaw, kershaw-0.05, fins, plate, thin-plate, skew,
                    inclusions-by-point, rubber
  --dim LIST        2 or 3 (default)
  --degree LIST     1 to 10 (default 4)
  --size LIST       roughly the DoFs of one component (default 2e6); the rows for
                    bisection (2000); the entries of a sparse matrix (1e7)
  --refine LIST     global refinements of a mesh file (default 0)
  --precision LIST  double (default) or float
  --device LIST     auto (default), where ranks with one GPU act as one; cpu; or
                    cuda, where each rank uses the GPU by itself
  --smoother-degree LIST   for solve and hard (default: Multigrid's own)
  --smoothing LIST         the same: automatic, diagonal, lines, cells or
                           lines-and-cells
  --coarsening LIST        the same: automatic, geometric, algebraic or
                           through-thickness
  --block-size LIST        for scaling and sparse-vmult (default 1)
  --summary         print Multigrid's levels and their times to standard error;
                    for wait, add rows with the phases of set-up
  --format FORMAT   table (default) or json
  --lock FILE       take turns at the device with other processes that name this file
  --help
)";

namespace
{
using Words = std::vector<std::string>;

const Words kernels_on_meshes = {"laplace",
                                 "variable-laplace",
                                 "mass",
                                 "helmholtz",
                                 "elasticity",
                                 "gradient",
                                 "bp1",
                                 "bp3",
                                 "bp5",
                                 "solve",
                                 "trilinos-amg",
                                 "wait",
                                 "cellwise-laplace",
                                 "neo-hooke",
                                 "wave",
                                 "heat",
                                 "stokes",
                                 "stokes-solve",
                                 "sinkers",
                                 "dg-laplace",
                                 "dg-solve",
                                 "euler"};

bool contains(const Words &words, const std::string &word)
{
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// An option with the text that follows it.
struct Argument
{
  std::string option, text;

  [[noreturn]] void refuse(const std::string &item, const std::string &expected) const
  {
    throw std::runtime_error(option + " is \"" + item + "\", but must be " + expected + ".");
  }

  const std::string &value() const
  {
    if (text.empty())
      throw std::runtime_error(option + " needs a value.");
    return text;
  }

  Words items() const
  {
    Words items;
    std::istringstream stream(value());
    for (std::string item; std::getline(stream, item, ',');)
      items.push_back(item);
    return items;
  }

  Words among(const Words &allowed) const
  {
    std::string choices;
    for (const std::string &word : allowed)
      choices += (choices.empty() ? "one of " : ", ") + word;
    for (const std::string &item : items())
      if (!contains(allowed, item))
        refuse(item, choices);
    return items();
  }

  template <typename T = unsigned int>
  std::vector<T> integers(const long least, const long most) const
  {
    std::vector<T> numbers;
    for (const std::string &item : items()) {
      char *end = nullptr;
      const double number = std::strtod(item.c_str(), &end);
      if (item.empty() || *end != '\0' || number != std::floor(number) || number < double(least) ||
          number > double(most))
        refuse(item,
               "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
      numbers.push_back(static_cast<T>(number));
    }
    return numbers;
  }
};

void apply(Options &options, const Argument &argument)
{
  const std::string &option = argument.option;
  if (option == "--kernel") {
    Words kernels = kernels_on_meshes;
    kernels.insert(kernels.end(), {"adaptive", "hard", "bisection", "scaling", "sparse-vmult"});
    options.kernels = argument.among(kernels);
  } else if (option == "--mesh")
    options.meshes = argument.items();
  else if (option == "--dim")
    options.dimensions = argument.integers(2, 3);
  else if (option == "--problem")
    options.problems = argument.among(hard_problem_names());
  else if (option == "--smoothing")
    options.smoothings =
        argument.among({"automatic", "diagonal", "lines", "cells", "lines-and-cells"});
  else if (option == "--coarsening")
    options.coarsenings =
        argument.among({"automatic", "geometric", "algebraic", "through-thickness"});
  else if (option == "--degree") {
    options.degrees = argument.integers(1, 10);
    options.has_own_degrees = true;
  } else if (option == "--size")
    options.sizes = argument.integers<double>(1, 2'000'000'000);
  else if (option == "--refine")
    options.refinements = argument.integers(0, 12);
  else if (option == "--precision")
    options.precisions = argument.among({"double", "float"});
  else if (option == "--device")
    options.devices = argument.among({"auto", "cpu", "cuda"});
  else if (option == "--smoother-degree")
    options.smoother_degrees = argument.integers(1, 100);
  else if (option == "--block-size")
    options.block_sizes = argument.integers(1, 16);
  else if (option == "--format")
    options.json = argument.among({"table", "json"}).back() == "json";
  else if (option == "--lock")
    options.lock_file = argument.value();
  else
    throw std::runtime_error("Unknown option \"" + option + "\". See --help.");
}
} // namespace

Options parse_options(const Words &words)
{
  Options options;
  for (auto word = words.begin(); word != words.end(); ++word)
    if (*word == "--help")
      options.help = true;
    else if (*word == "--summary")
      options.print_summary = true;
    else {
      const std::string &option = *word;
      apply(options, {option, word + 1 != words.end() ? *++word : ""});
    }
  if (options.meshes.empty()) {
    const bool is_ceed = options.kernels.front().rfind("bp", 0) == 0;
    options.meshes = {is_ceed ? "distorted" : "cube"};
  }
  return options;
}

bool needs_mesh(const std::string &kernel)
{
  return contains(kernels_on_meshes, kernel);
}
} // namespace bench
