#include "multigrid/level_sequence.h"

#include "base/fail.h"
#include "multigrid/coarsening.h"

#include <algorithm>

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

/// A constraint with many masters, such as a mean value, couples them all: their matrix is dense,
/// and Jacobi no longer smooths. With that DoF fixed at zero the operator changes by rank two,
/// which costs CG a few steps.
std::shared_ptr<const FunctionSpace>
without_long_constraints(const std::shared_ptr<const FunctionSpace> &space)
{
  const Substitutions &constraints = space->numbering.constraints;
  // Hanging nodes and couplings between two cells have fewer.
  const Size max_masters = std::max<Size>(64, 2 * space->numbering.n_cell_dofs());
  std::vector<Index> pinned;
  for (const Index dof : constraints.dofs())
    if (constraints.find(dof)->size() > max_masters)
      pinned.push_back(dof);
  if (!space->communicator().any(!pinned.empty()))
    return space;
  Numbering numbering = space->numbering;
  for (const Index dof : pinned)
    numbering.constraints.set(dof, {});
  return std::make_shared<FunctionSpace>(space->mesh, space->basis, std::move(numbering),
                                         space->brick_widths);
}

/// With one cell to a period, a vertex is its own neighbour and its diagonal entry may vanish.
bool wraps_around(const Coarsening &coarse)
{
  const Numbering &numbering = coarse.numbering;
  for (Size k = 0; coarse.basis.degree() == 1 && k < numbering.cell_dofs.size();
       k += numbering.n_nodes) {
    const Index *dofs = &numbering.cell_dofs[k];
    const Index first = direct_index(numbering.constraints, dofs[0]);
    if (first < needs_combination &&
        first == direct_index(numbering.constraints, dofs[numbering.n_nodes - 1]))
      return true;
  }
  return false;
}

/// Not if it fits the dense solver. Nor if it never will and is mostly unrefined cells, since each
/// further level would cost nearly as much as this one.
bool is_worth_coarsening(const FunctionSpace &space, const MultigridData &options)
{
  const std::vector<TreePosition> &tree = space.mesh->tree;
  const auto n_unrefined = std::count_if(tree.begin(), tree.end(),
                                         [](const TreePosition &cell) { return cell.depth == 0; });
  const double lasting_share =
      space.communicator().sum(double(n_unrefined)) / space.communicator().sum(double(tree.size()));
  const bool ends_in_amg =
      lasting_share * double(space.restriction.n_unknowns) > options.max_dense_size;
  return space.restriction.n_unknowns > options.max_dense_size &&
         !(ends_in_amg && lasting_share > 0.75);
}

class SequenceBuilder
{
public:
  SequenceBuilder(const std::shared_ptr<const FunctionSpace> &finest, const MultigridData &options)
      : levels{{finest, same_cells(*finest->mesh)}}, ranks(finest->communicator()),
        min_dofs_per_rank(options.min_dofs_per_rank > 0 ? options.min_dofs_per_rank
                          : ranks.any(finest->backend().gpu() != nullptr) ? 100'000
                                                                          : 1'000)
  {
  }

  const FunctionSpace &last() const { return *levels.back().space; }

  /// Returns whether `coarsen(space)` gave a smaller level that can be used.
  template <typename Coarsen>
  bool append(const Coarsen &coarsen)
  {
    if (levels.size() > 1)
      gather_last();
    Coarsening coarse = coarsen(last());
    if (!ranks.any(coarse.numbering.cell_dofs.size() < last().numbering.cell_dofs.size()) ||
        ranks.any(wraps_around(coarse))) {
      // The coarse solver runs on the host, where more ranks help.
      levels.back().space = levels.back().spread;
      levels.back().gathering.reset();
      return false;
    }
    levels.push_back({make_coarse_space(std::move(coarse.mesh), std::move(coarse.basis),
                                        std::move(coarse.numbering)),
                      std::move(coarse.first_child)});
    return true;
  }

  std::vector<Level> levels;

private:
  void gather_last()
  {
    const int old_stride = stride;
    const auto n_hosts = [&] { return GlobalIndex(ranks.size() - 1) / stride + 1; };
    while (n_hosts() > 1 && last().layout()->size < n_hosts() * min_dofs_per_rank)
      stride *= 2;
    if (stride == old_stride)
      return;
    Level &level = levels.back();
    level.space = level.gathering.emplace(*level.spread, stride).gather(*level.spread);
  }

  const Communicator &ranks;
  GlobalIndex min_dofs_per_rank;
  /// The ranks that still have cells are multiples of this.
  int stride = 1;
};
} // namespace

std::vector<Level> level_sequence(const std::shared_ptr<const FunctionSpace> &finest,
                                  const MultigridData &options)
{
  SequenceBuilder builder(without_long_constraints(finest), options);
  bool goes_on = true;
  for (const unsigned int degree : coarse_degrees(finest->basis.degree(), options))
    goes_on = goes_on && builder.append([&](const FunctionSpace &fine) {
      return lower_degree(fine, static_cast<int>(degree));
    });
  while (goes_on && options.coarsen_mesh && is_worth_coarsening(builder.last(), options))
    goes_on = builder.append(merge_families);
  return std::move(builder.levels);
}
} // namespace lobatto::internal
