#include "solvers/level_sequence.h"

#include "base/fail.h"
#include "setup/coarsening.h"

#include <numeric>

namespace lobatto::internal
{
namespace
{
std::vector<unsigned int> coarse_degrees(unsigned int degree, const MultigridData &options)
{
  std::vector<unsigned int> degrees = options.coarse_degrees;
  for (const unsigned int next : degrees) {
    require(next >= 1 && next < degree,
            "coarse_degrees must descend from below the operator's degree to 1, but has ", next,
            " after ", degree, ".");
    degree = next;
  }
  require(degrees.empty() || degree == 1, "coarse_degrees must end at 1, not ", degree, ".");
  // Rounding up costs little, and saves a third of the iterations on badly shaped cells.
  while (degree > 1)
    degrees.push_back(degree = (degree + 1) / 2);
  return degrees;
}

/// With one cell to a period, a vertex is its own neighbour and its diagonal entry may vanish.
bool wraps_around(const Discretisation &space)
{
  for (Size list = 0;
       space.basis.degree() == 1 && list < Size(space.n_cells()) * space.n_components; ++list) {
    const Index *dofs = &space.cell_dofs[list * space.n_nodes()];
    const Index first = direct_index(space.constraints, dofs[0]);
    if (first < needs_line && first == direct_index(space.constraints, dofs[space.n_nodes() - 1]))
      return true;
  }
  return false;
}
} // namespace

std::vector<LinkedLevel> level_sequence(const std::shared_ptr<const Level> &finest,
                                        const MultigridData &options)
{
  const Communicator &ranks = finest->communicator();
  std::vector<LinkedLevel> levels = {{finest, std::vector<Index>(finest->space.n_cells() + 1)}};
  std::iota(levels[0].first_child.begin(), levels[0].first_child.end(), 0);
  const auto last = [&]() -> const Level & { return *levels.back().level; };
  const auto append = [&](Coarsening coarsening) {
    if (ranks.any(wraps_around(coarsening.coarse)))
      return false;
    levels.push_back({std::make_shared<Level>(finest->layout->device, std::move(coarsening.coarse)),
                      std::move(coarsening.first_child)});
    return true;
  };

  for (const unsigned int degree : coarse_degrees(finest->space.basis.degree(), options))
    if (!append(lower_degree(last().space, static_cast<int>(degree))))
      return levels;
  while (options.coarsen_mesh && last().n_unknowns > options.max_dense_size) {
    Coarsening coarsening = merge_families(last().space);
    if (!ranks.any(coarsening.coarse.n_cells() < last().space.n_cells()) ||
        !append(std::move(coarsening)))
      break;
  }
  return levels;
}
} // namespace lobatto::internal
