#include "solvers/level_sequence.h"

#include "base/fail.h"
#include "setup/coarsening.h"

#include <algorithm>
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

/// Not if it fits the dense solver. Nor if it never will and is mostly unrefined cells, since each
/// further level would cost nearly as much as this one.
bool is_worth_coarsening(const Level &level, const MultigridData &options)
{
  const std::vector<TreePosition> &tree = level.space.tree;
  const auto n_unrefined = std::count_if(tree.begin(), tree.end(),
                                         [](const TreePosition &cell) { return cell.depth == 0; });
  const double lasting_share =
      level.communicator().sum(double(n_unrefined)) / level.communicator().sum(double(tree.size()));
  const bool ends_in_amg = lasting_share * double(level.n_unknowns) > options.max_dense_size;
  return level.n_unknowns > options.max_dense_size && !(ends_in_amg && lasting_share > 0.75);
}

class SequenceBuilder
{
public:
  SequenceBuilder(const std::shared_ptr<const Level> &finest, const MultigridData &options)
      : levels{{finest, std::vector<Index>(finest->space.n_cells() + 1)}},
        device(finest->layout->device), ranks(finest->communicator()),
        min_dofs_per_rank(options.min_dofs_per_rank > 0 ? options.min_dofs_per_rank
                          : ranks.any(device.is_gpu())  ? 100'000
                                                        : 1'000)
  {
    std::iota(levels[0].first_child.begin(), levels[0].first_child.end(), 0);
  }

  const Level &last() const { return *levels.back().level; }

  /// Returns whether `coarsen(discretisation)` gave a smaller level that can be used.
  template <typename Coarsen>
  bool append(const Coarsen &coarsen)
  {
    if (levels.size() > 1)
      gather_last();
    const Discretisation &fine = last().space;
    Coarsening coarsening = coarsen(fine);
    if (!ranks.any(coarsening.coarse.cell_dofs.size() < fine.cell_dofs.size()) ||
        ranks.any(wraps_around(coarsening.coarse))) {
      // The coarse solver runs on the host, where more ranks help.
      levels.back().level = levels.back().spread;
      levels.back().gathering.reset();
      return false;
    }
    levels.push_back({std::make_shared<Level>(device, std::move(coarsening.coarse)),
                      std::move(coarsening.first_child)});
    return true;
  }

  std::vector<LinkedLevel> levels;

private:
  void gather_last()
  {
    const int old_stride = stride;
    const auto n_hosts = [&] { return GlobalIndex(ranks.size() - 1) / stride + 1; };
    while (n_hosts() > 1 && last().layout->size < n_hosts() * min_dofs_per_rank)
      stride *= 2;
    if (stride == old_stride)
      return;
    LinkedLevel &link = levels.back();
    link.gathering.emplace(link.spread->space, stride);
    link.level = std::make_shared<Level>(device, link.gathering->gather(link.spread->space));
  }

  const Device &device;
  const Communicator &ranks;
  GlobalIndex min_dofs_per_rank;
  /// The ranks that still have cells are multiples of this.
  int stride = 1;
};
} // namespace

std::vector<LinkedLevel> level_sequence(const std::shared_ptr<const Level> &finest,
                                        const MultigridData &options)
{
  SequenceBuilder builder(finest, options);
  bool goes_on = true;
  for (const unsigned int degree : coarse_degrees(finest->space.basis.degree(), options))
    goes_on = goes_on && builder.append([&](const Discretisation &fine) {
      return lower_degree(fine, static_cast<int>(degree));
    });
  while (goes_on && options.coarsen_mesh && is_worth_coarsening(builder.last(), options))
    goes_on = builder.append(merge_families);
  return std::move(builder.levels);
}
} // namespace lobatto::internal
