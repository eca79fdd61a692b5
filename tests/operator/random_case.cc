#include "operator/random_case.h"

#include "support/hash.h"

#include <algorithm>
#include <cmath>

namespace lobatto::testing
{
namespace
{
class Draw
{
public:
  Draw(const int seed, const bool for_bricks)
      : state(seed), settings(Settings().with("seed", seed)), for_bricks(for_bricks)
  {
  }

  Settings with_further_fields()
  {
    dimension = std::stoi(pick("dimension", {"2", "2", "3"}));
    pick("number", {"double", "double", "float"});
    const auto name =
        pick("physics", {"Stokes", "mixed elasticity", "Navier-Stokes", "carousel", "helmholtz"});
    pick("components", {"dimension"});
    n_components = dimension;
    pick("coefficient", {"constant", "function", "cell"});
    pick("robin", {"", "0, 1"});
    element();
    const std::string lower = std::to_string(std::min(std::max(degree - 1, 1), 4));
    const auto pressure = pick(
        "further fields", {"Q" + lower, "Q" + lower, "DGP" + lower, "DGQ" + lower, "DGQ0", "Q3"});
    if (name == "carousel")
      pick("further fields", {pressure + ", Q2", pressure + ", DGP0"});
    pick("system", {"flat", "nested"});
    mesh();
    constraints();
    pick("own lines", {"none", "none", "pinned"});
    return settings.with("degree", std::min(degree, 5));
  }

  Settings discontinuous()
  {
    dimension = std::stoi(pick("dimension", {"1", "2", "2", "2", "3", "3", "3", "3"}));
    pick("number", {"double", "double", "float"});
    const auto name =
        pick("physics", {"laplace", "laplace", "helmholtz", "convection", "tangle", "limiter"});
    n_components = std::stoi(
        pick("components", {name == "tangle" ? "2" : "1", name == "tangle" ? "2" : "1", "2"}));
    pick("coefficient", {"constant", "constant", "cell", "cell", "function", "field",
                         name == "laplace" ? "tensor" : "cell"});
    pick("robin", {"", "", "1"});
    pick("penalty", {"1", "2.5"});
    element();
    pick("element", {"DGQ", "DGQ", "DGQ", "Hermite", "Legendre"});
    pick("nodes", {"lobatto", "lobatto", "gauss", "skewed"});
    // A skewed rule would depend on which way a face is taken.
    pick("quadrature", {"gauss", "gauss", "lobatto"});
    pick("extra points", {"0", "0", "1", "2"});
    if (below(8) == 0)
      settings = settings.with("degree", degree = 0).with("quadrature", "gauss");
    mesh();
    if (settings.is("mesh", "ball") || settings.is("mesh", "mixed") || settings.is("mesh", "shell"))
      settings = settings.with("quadrature", "gauss");
    if (!settings.is("displacement", "0"))
      pick("mapping", {"polynomial", "field"});
    pick("dirichlet", {"", "0", "0"});
    if (settings.is("mesh", "ball") || settings.is("mesh", "twisted"))
      settings = settings.with("robin", "");
    if (settings.is("mesh", "cube") && dimension > 1 && below(2) == 0 &&
        !settings.is("triangulation", "fully distributed") && !settings.is("refine", "anisotropic"))
      pick("periodic", {"1"});
    return settings;
  }

  Settings complete()
  {
    dimension =
        std::stoi(pick("dimension", {for_bricks ? "3" : "1", "2", "2", "2", "3", "3", "3", "3"}));
    pick("number", {"double", "double", "float"});
    physics();
    element();
    mesh();
    constraints();
    if (for_bricks)
      favour_bricks();
    return settings;
  }

private:
  int below(const int end)
  {
    state = hash(state, 0);
    return static_cast<int>(state % end);
  }

  std::string pick(const std::string &name, const std::vector<std::string> &choices)
  {
    settings = settings.with(name, choices[below(static_cast<int>(choices.size()))]);
    return settings.text(name);
  }

  void physics()
  {
    const auto name = pick("physics", {"laplace", "laplace", "laplace", "mass", "helmholtz",
                                       "elasticity", "advection", "coupled"});
    if (name == "elasticity" || name == "coupled")
      pick("components", {name == "coupled" ? "2" : "dimension"});
    else if (name != "advection")
      pick("components", {"1", "1", "1", "2", "dimension"});
    n_components =
        settings.is("components", "dimension") ? dimension : settings.integer("components");

    std::vector<std::string> kinds = {"constant", "constant", "constant", "function",
                                      "material", "cell",     "points"};
    if (name == "laplace" || name == "helmholtz")
      kinds.insert(kinds.end(), {"tensor", "tensor function"});
    if (n_components == 1)
      kinds.emplace_back("field");
    pick("coefficient", kinds);
    pick("robin", {"", "", "", "0, 1"});
  }

  void element()
  {
    const int max_degree_3d = n_components == 1 ? 4 : 3;
    degree = 1 + below(dimension == 3 ? max_degree_3d : for_bricks ? 6 : 10);
    settings = settings.with("degree", degree);
    pick("nodes",
         {"lobatto", "lobatto", "lobatto", "skewed", degree < 6 ? "equidistant" : "skewed"});
    pick("numbering", {"none", "none", "by component", "scattered"});
    const bool may_have_fewer =
        pick("quadrature", {"gauss", "gauss", "lobatto", "skewed"}) == "gauss";
    pick("extra points", {"0", "0", "0", "1", "2", may_have_fewer || degree > 1 ? "-1" : "0"});
  }

  void mesh()
  {
    pick("triangulation", {"distributed", "distributed", "distributed", "shared", "serial",
                           dimension == 1 ? "shared whole" : "fully distributed"});
    const auto name = dimension == 1
                          ? "cube"
                          : pick("mesh", {"cube", "cube", "cube", "cube", "sheared", "mixed",
                                          dimension == 3 ? "twisted" : "ball", "ball", "shell"});
    double n_cells = name == "twisted" ? 4 : 8;
    if (name == "cube" || name == "sheared") {
      n_cells = std::pow(std::stoi(pick("subdivisions", {"1", "2", "2", "3"})), dimension);
      pick("distortion", {"0", "0", "0.15"});
    }
    if (name == "twisted")
      settings = settings.with("orientation", below(8));
    // These have one boundary id.
    if (name == "twisted" || name == "ball")
      settings = settings.with("neumann", 0).with("robin", settings.is("robin", "") ? "" : "0");
    if (pick("mapping degree", {"1", "1", "2", "3"}) != "1" && name != "cube")
      pick("displacement", {"0", "0.1"});

    // Assembly costs about the square of a cell's DoFs.
    const double affordable_cells =
        std::min(600., 1e6 / std::pow(n_components * std::pow(degree + 1, dimension), 2));
    const int n_children = 1 << dimension;
    int n_global = 0;
    for (; n_cells * n_children * 2 < affordable_cells && below(3) != 0; ++n_global)
      n_cells *= n_children;
    settings = settings.with("global refinements", n_global);

    const bool may_cut = settings.is("triangulation", "serial") && name == "cube" && dimension == 2;
    pick("refine", {"none", "random", "random", "first", may_cut ? "anisotropic" : "random"});
    if (n_cells * n_children < affordable_cells && !settings.is("refine", "first"))
      pick("refinement steps", {"1", "2"});
  }

  void constraints()
  {
    const bool may_be_periodic = settings.is("mesh", "cube") && dimension > 1 &&
                                 !settings.is("triangulation", "fully distributed") &&
                                 !settings.is("refine", "anisotropic");
    if (may_be_periodic && below(3) == 0) {
      pick("periodic", {"1"});
      // deal.II 9.4 crashes in make_periodicity_constraints if a shared mesh has artificial cells.
      if (settings.is("triangulation", "shared"))
        settings = settings.with("triangulation", "shared whole");
      pick("dirichlet", {"", "0"});
    } else if (settings.is("mesh", "shell") && n_components == dimension && below(2) == 0)
      pick("slip", {"1"});
    else
      pick("dirichlet", {"", "0", "all"});
    if (n_components > 1)
      pick("dirichlet component", {"all", "all", "1"});
    pick("own lines",
         {"none", "none", "none", "none", "interiors",
          settings.is("mesh", "cube") && settings.is("periodic", "") ? "both" : "none"});
  }

  void favour_bricks()
  {
    const bool is_cube = settings.is("mesh", "cube") || settings.is("mesh", "sheared");
    const int for_four_intervals = degree == 1 ? 2 : 1;
    const int n_more = dimension == 2 ? below(3) : is_cube && degree <= 2 ? below(2) : 0;
    settings = settings.with("global refinements", for_four_intervals + n_more);
    pick("refinement steps", {"1"});
    if (is_cube)
      pick("subdivisions", {settings.is("periodic", "") ? "1" : "2", "2"});
    if (!settings.is("refine", "none"))
      pick("refine",
           {"none", "corner", "first", dimension == 2 || degree < 3 ? "random" : "corner"});
    if (below(3) != 0)
      settings =
          settings.with("nodes", "lobatto").with("quadrature", "gauss").with("extra points", 0);
    if (settings.is("own lines", "interiors"))
      pick("own lines", {"one interior"});
    if (!settings.is("mesh", "cube"))
      return;
    if (settings.is("periodic", "") && !settings.is("own lines", "both"))
      pick("turn", {"0", "0.7"});
    if (settings.is("coefficient", "function") || settings.is("coefficient", "points"))
      pick("coefficient", {"cell", "function"});
  }

  std::uint64_t state;
  Settings settings;
  bool for_bricks;
  int dimension = 0;
  int degree = 0;
  int n_components = 0;
};
} // namespace

Settings random_case(const int seed)
{
  return Draw(seed, false).complete();
}

Settings random_mixed_case(const int seed)
{
  return Draw(seed, false).with_further_fields();
}

Settings random_discontinuous_case(const int seed)
{
  return Draw(seed, false).discontinuous();
}

Settings random_refined_case(const int seed)
{
  return Draw(seed, true).complete();
}
} // namespace lobatto::testing
