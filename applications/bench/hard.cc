#include "hard.h"

namespace bench
{
const std::vector<HardProblem> &hard_problems()
{
  using Material = Problem::Material;
  constexpr MeshChoice::Fixed left = MeshChoice::Fixed::left_side;
  static const std::vector<HardProblem> problems = {
      {"unrefined-q2", {"unrefined", 3, 2, 4.17e6, 0}},
      {"unrefined-q4", {"unrefined", 3, 4, 4.17e6, 0}},
      {"unrefined-elastic", {"unrefined", 3, 2, 9.1e5, 0}, Material::uniform, 0.3},
      {"stretched-10", {"stretched-10", 3, 4, 4.17e6, 0}},
      {"stretched-100-free", {"stretched-100", 3, 4, 4.17e6, 0, left}},
      {"anisotropic", {"cube", 3, 4, 4.17e6, 0}, Material::strong_along_x},
      {"layer", {"layer", 3, 4, 4.17e6, 0}},
      {"layer-free", {"layer", 3, 4, 4.17e6, 0, left}},
      {"inclusions", {"cube", 3, 4, 4.17e6, 0}, Material::inclusions_by_cell},
      {"kershaw", {"kershaw", 3, 7, 4.83e6, 0}},
      {"kershaw-0.05", {"kershaw-0.05", 3, 7, 4.83e6, 0}},
      {"fins", {"cube", 2, 2, 4.2e6, 0, MeshChoice::Fixed::boundary_and_fins}},
      {"plate", {"plate", 3, 2, 5445, 0, left}, Material::uniform, 0.3},
      {"thin-plate", {"thin-plate", 3, 2, 5445, 0, left}, Material::uniform, 0.3},
      {"skew", {"cube", 3, 4, 4.17e6, 0}, Material::strong_and_skew},
      {"inclusions-by-point", {"cube", 3, 4, 2.75e5, 0}, Material::inclusions_by_point},
      {"rubber", {"cube", 3, 2, 9.1e5, 0, left}, Material::uniform, 0.4999}};
  return problems;
}

std::vector<std::string> hard_problem_names()
{
  std::vector<std::string> names;
  for (const HardProblem &problem : hard_problems())
    names.emplace_back(problem.name);
  return names;
}
} // namespace bench
