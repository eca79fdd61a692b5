#pragma once

#include "problem.h"

namespace bench
{
/// A problem on which plain multigrid is slow.
struct HardProblem
{
  const char *name;
  MeshChoice mesh;
  Problem::Material material = Problem::Material::uniform;
  /// Elasticity if it is positive, and else Poisson's equation.
  double poisson_ratio = 0;
};

const std::vector<HardProblem> &hard_problems();
std::vector<std::string> hard_problem_names();
} // namespace bench
