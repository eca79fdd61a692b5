#include "multigrid/level_sequence.h"

#include "base/fail.h"
#include "base/gauss.h"
#include "base/phases.h"
#include "multigrid/coarsening.h"
#include "space/derived_space.h"
#include "space/gather_numbering.h"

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

/// Collective.
Numbering copy_of(const Numbering &given)
{
  return {given.backend,
          given.n_components,
          given.n_nodes,
          given.dofs,
          given.dofs.communicator().agree_on([&] { return given.cell_dofs.copy(); }),
          given.constraints,
          given.mixed_fields,
          given.list_width,
          given.skeleton,
          given.read_continuous};
}

/// A constraint with many masters, such as a mean value, couples them all: their matrix is dense,
/// and Jacobi no longer smooths. With that DoF fixed at zero the operator changes by rank two,
/// which costs CG a few steps.
std::shared_ptr<const FunctionSpace>
without_long_constraints(const std::shared_ptr<const FunctionSpace> &space)
{
  const Substitutions &constraints = space->numbering.constraints;
  // Hanging nodes and couplings between two cells have fewer.
  const Size max_masters = std::max<Size>(64, Size(2) * space->numbering.n_cell_dofs());
  std::vector<Index> pinned;
  constraints.combined().for_each([&](const Index dof) {
    if (constraints.of(dof).size() > max_masters)
      pinned.push_back(dof);
  });
  if (!space->communicator().any(!pinned.empty()))
    return space;
  Numbering numbering = copy_of(space->numbering);
  for (const Index dof : pinned)
    numbering.constraints.set(dof, Combination());
  return std::make_shared<FunctionSpace>(space->mesh, space->basis, std::move(numbering),
                                         space->restriction.order.bricks);
}

std::shared_ptr<const FunctionSpace>
on_lobatto_nodes(const std::shared_ptr<const FunctionSpace> &space)
{
  const Basis &given = space->basis;
  if (given.degree() == 0)
    return space;
  const Basis basis(standard_basis(given.degree()).nodes, given.rule);
  if (!given.is_modal && std::equal(basis.nodes.begin(), basis.nodes.end(), given.nodes.begin(),
                                    [](double a, double b) { return std::abs(a - b) < 1e-14; }))
    return space;
  Numbering numbering = copy_of(space->numbering);
  numbering.mixed_fields[0].basis = basis;
  return std::make_shared<FunctionSpace>(space->mesh, basis, std::move(numbering),
                                         std::vector<BrickGroup>(), space->origin);
}

/// Not if it fits the dense solver. Nor if it never will and is mostly unrefined cells, since each
/// further level would cost nearly as much as this one.
bool is_worth_coarsening(const FunctionSpace &space, const MultigridData &options)
{
  const Tree &tree = space.mesh->tree;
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
        wraps_around(coarse)) {
      // The last level is assembled on the host, where more ranks help.
      levels.back().space = levels.back().spread;
      levels.back().gathering.reset();
      return false;
    }
    add(std::move(coarse));
    return true;
  }

  void add(Coarsening coarse)
  {
    levels.push_back({make_derived_space(std::move(coarse.mesh), std::move(coarse.basis),
                                         std::move(coarse.numbering)),
                      std::move(coarse.first_child)});
  }

  std::vector<Level> levels;

private:
  void gather_last()
  {
    const std::vector<int> storing = ranks.storing_ranks();
    const Size old_stride = stride;
    const auto n_hosts = [&] { return (storing.size() - 1) / stride + 1; };
    while (n_hosts() > 1 && last().layout()->size < n_hosts() * min_dofs_per_rank)
      stride *= 2;
    if (stride == old_stride)
      return;
    std::vector<int> hosts = ranks.leaders();
    for (int &host : hosts) {
      const Size k = std::lower_bound(storing.begin(), storing.end(), host) - storing.begin();
      host = storing[k - k % stride];
    }
    Level &level = levels.back();
    const FunctionSpace &spread = *level.spread;
    const CellGathering &gathering =
        level.gathering.emplace(Gathering(ranks, std::move(hosts)), *spread.mesh);
    std::shared_ptr<const Mesh> mesh =
        gathering.move_mesh(*spread.mesh, spread.mesh->device, spread.basis.rule);
    level.space =
        make_derived_space(std::move(mesh), spread.basis,
                           gather_numbering(gathering, spread.numbering, spread.backend()));
  }

  const Communicator &ranks;
  GlobalIndex min_dofs_per_rank;
  /// Of the ranks that store entries, every so many still have cells.
  Size stride = 1;
};
} // namespace

std::vector<Level> level_sequence(const std::shared_ptr<const FunctionSpace> &finest,
                                  const std::set<unsigned int> &dirichlet_ids,
                                  const MultigridData &options)
{
  const PhaseScope phase(Phase::coarsening);
  const bool is_discontinuous = finest->is_discontinuous();
  require(!is_discontinuous || options.coarsening != MultigridData::Coarsening::through_thickness,
          "Coarsening through the thickness needs a continuous space.");
  SequenceBuilder builder(
      is_discontinuous ? on_lobatto_nodes(finest) : without_long_constraints(finest), options);
  if (is_discontinuous)
    builder.add(join_cells(builder.last(), dirichlet_ids));
  bool goes_on = options.coarsening != MultigridData::Coarsening::through_thickness;
  const bool coarsens_mesh =
      options.coarsen_mesh && options.coarsening != MultigridData::Coarsening::algebraic;
  for (const unsigned int degree : coarse_degrees(builder.last().basis.degree(), options))
    goes_on = goes_on && builder.append([&](const FunctionSpace &fine) {
      return lower_degree(fine, static_cast<int>(degree), options.respect_fixed_dofs);
    });
  while (goes_on && coarsens_mesh && is_worth_coarsening(builder.last(), options)) {
    const GlobalIndex before = builder.last().restriction.n_unknowns;
    goes_on = builder.append(merge_families);
    // Fixed DoFs keep cells from merging, and algebraic levels shrink faster then.
    const GlobalIndex after = builder.last().restriction.n_unknowns;
    if (4 * after > 3 * before &&
        after > GlobalIndex(2) * std::max(options.max_dense_size, 1000U) &&
        options.coarse_solver != MultigridData::CoarseSolver::dense)
      break;
  }
  return std::move(builder.levels);
}
} // namespace lobatto::internal
