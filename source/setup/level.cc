#include "setup/level.h"

#include "base/fail.h"
#include "base/huge_pages.h"
#include "setup/hanging_matcher.h"

#include <algorithm>
#include <cmath>

namespace lobatto::internal
{
namespace
{
bool has_duplicates(const Index *first, const Index *last)
{
  thread_local std::vector<Index> sorted;
  sorted.assign(first, last);
  std::sort(sorted.begin(), sorted.end());
  const auto duplicate = std::adjacent_find(sorted.begin(), sorted.end());
  return duplicate != sorted.end() && *duplicate != no_index;
}

/// Whether the mapping leaves the bricks as the triangulation has them: equal Cartesian cells.
bool bricks_are_cartesian(const Discretisation &space, const DofOrder &order)
{
  for (const BrickGroup &group : order.bricks)
    for (const Index first : group.first_cells)
      for (Index cell = first; cell < first + group.n_cells(space.dim); ++cell) {
        if (space.shapes.kind(cell) != Geometry::cartesian)
          return false;
        for (int d = 0; d < space.dim; ++d)
          if (const double width = space.shapes.width(first, d);
              std::abs(space.shapes.width(cell, d) - width) > 2 * geometric_round_off * width)
            return false;
      }
  return true;
}
} // namespace

Level::Level(const Device &device, Discretisation discretisation, UserMesh user_mesh)
    : space(std::move(discretisation)), user(std::move(user_mesh)), order(space),
      positions(std::move(order.positions))
{
  const std::size_t bytes_before = device.backend().allocated_bytes();
  const DofTable &dofs = space.dofs;
  layout = std::make_shared<VectorLayout>(device, dofs.communicator(), dofs.owned(), positions);

  const DofTable::ByRank ghosts = dofs.ghosts_by_owner();
  DofTable::ByRank requested = dofs.request(ghosts);
  communicator().agree([&] {
    positions.resize(dofs.size());
    Index next = n_owned();
    std::vector<Index> n_ghosts_from;
    for (const auto &of_rank : ghosts) {
      n_ghosts_from.push_back(static_cast<Index>(of_rank.size()));
      for (const Index ghost : of_rank)
        positions[ghost] = next++;
    }
    for (auto &of_rank : requested)
      for (Index &dof : of_rank)
        dof = positions[dof];
    ghost_plan = GhostPlan(backend(), n_ghosts_from, requested);

    const Index entangled = first_entangled_position(requested);
    n_cell_exclusive = entangled >= order.end_of_cell_interiors ? order.end_of_cell_interiors : 0;
    if (entangled >= order.end_of_brick_interiors && bricks_are_cartesian(space, order))
      resolve_bricks();
    resolve_cells();
    upload_constraints();
  });
  n_unknowns = communicator().count(n_unknowns);
  space.brick_widths = {};
  bytes = backend().allocated_bytes() - bytes_before;
}

void Level::require_current() const
{
  require(!user.changed || !*user.changed,
          "The mesh was refined or cleared after the Space was built. Build a new Space.");
}

/// Inner DoFs are finished by their one cell or brick, unless constraints tie them to others.
Index Level::first_entangled_position(const DofTable::ByRank &requested) const
{
  Index first = n_owned();
  for (const Index dof : space.constraints.dofs()) {
    first = std::min(first, positions[dof]);
    for (const Term &term : *space.constraints.find(dof))
      first = std::min(first, positions[term.dof]);
  }
  for (const auto &of_rank : requested)
    for (const Index position : of_rank)
      first = std::min(first, position);
  return first;
}

Index Level::position_or_slot(const Index dof, const Index direct)
{
  if (direct != needs_line)
    return direct == no_index ? no_index : positions[direct];
  const auto [slot, is_new] = slots.try_emplace(dof, general.lines.size());
  if (is_new)
    for (Term &term : general.lines.emplace_back(*space.constraints.find(dof)))
      term.dof = positions[term.dof];
  return first_slot() + slot->second;
}

bool Level::touches_halo(const Index *first, const Index *last) const
{
  if (communicator().size() == 1)
    return false;
  // Adding one turns `no_index` into zero.
  Index end = 0;
  for (; first != last; ++first)
    end = std::max(end, *first + 1);
  return end > n_owned();
}

void Level::read_plain_list(const Index cell, Index *indices) const
{
  std::transform(space.list(cell), space.list(cell) + space.n_cell_dofs(), indices,
                 [&](const Index dof) { return positions[dof]; });
}

void Level::resolve_constrained_cell(const HangingMatcher &matcher, const Index cell,
                                     Index *indices)
{
  const Size width = space.n_cell_dofs();
  const Index *dofs = space.list(cell);
  bool needs_lines = false, redirected = false;
  for (Size i = 0; i < width; ++i) {
    indices[i] = direct_index(space.constraints, dofs[i]);
    redirected = redirected || (indices[i] != dofs[i] && indices[i] != no_index);
    needs_lines = needs_lines || indices[i] == needs_line;
  }
  if (needs_lines)
    cell_lists.masks[cell] = matcher.match(cell, indices).value_or(HangingMask());
  for (Size i = 0; i < width; ++i)
    indices[i] = position_or_slot(dofs[i], indices[i]);
  cell_lists.kinds[cell].constrained =
      needs_lines || (redirected && has_duplicates(indices, indices + width));
}

void Level::resolve_cells()
{
  const HangingMatcher matcher(space);
  const Size width = cell_lists.width = space.n_cell_dofs();
  cell_lists.masks.resize(space.n_cells());
  cell_lists.kinds.resize(space.n_cells());
  // Only the lists that constraints change are stored.
  std::vector<Index> stored_numbers(space.n_cells(), no_index);
  auto stored = large_vector<Index>(space.cell_dofs.size());
  for (Index cell = 0; cell < space.n_cells(); ++cell) {
    // The two tests at the end give the same for DoFs as for their positions.
    const Index *list = space.list(cell);
    if (std::any_of(list, list + width,
                    [&](const Index dof) { return space.constraints.has(dof); })) {
      stored_numbers[cell] = static_cast<Index>(stored.size() / width);
      stored.resize(stored.size() + width);
      Index *indices = &stored[stored.size() - width];
      resolve_constrained_cell(matcher, cell, indices);
      list = indices;
    }

    ElementKind &kind = cell_lists.kinds[cell];
    kind.geometry = space.shapes.kind(cell);
    kind.in_brick = order.in_brick[cell] && !bricks.empty();
    kind.touches_halo = touches_halo(list, list + width);
    // Coarse cells at degree 1 name periodic images by one DoF, with no constraint to show it.
    kind.constrained =
        kind.constrained || (space.basis.degree() == 1 && has_duplicates(list, list + width));
  }
  cell_lists.read = [this, numbers = std::move(stored_numbers),
                     lists = std::move(stored)](const Index cell, Index *indices) {
    if (numbers[cell] == no_index)
      read_plain_list(cell, indices);
    else
      std::copy_n(&lists[numbers[cell] * cell_lists.width], cell_lists.width, indices);
  };
  cells = ElementSet(backend(), space.dim, space.basis, space.n_components, cell_lists);
}

void Level::resolve_bricks()
{
  for (BrickGroup &group : order.bricks) {
    std::vector<Index> shells = std::move(group.shell_dofs);
    for (Index &entry : shells)
      entry = space.constraints.has(entry)
                  ? position_or_slot(entry, direct_index(space.constraints, entry))
                  : positions[entry];

    // Bricks cannot be sorted, since their inner DoFs follow their order. The longest run that
    // needs no other rank overlaps the exchange.
    const auto n_bricks = static_cast<Index>(group.first_cells.size());
    const Size width = shells.size() / n_bricks;
    Batch inside;
    for (Index brick = 0, run_start = 0; brick < n_bricks; ++brick)
      if (touches_halo(&shells[brick * width], shells.data() + (brick + 1) * width))
        run_start = brick + 1;
      else if (brick + 1 - run_start > inside.count)
        inside = {{}, run_start, brick + 1 - run_start};
    // Only the last batch leaves lanes empty.
    const Index alignment = element_alignment(backend()), run_end = inside.first + inside.count;
    inside.first = std::min(run_end, (inside.first + alignment - 1) / alignment * alignment);
    inside.count = run_end - inside.first;
    if (run_end < n_bricks)
      inside.count -= inside.count % alignment;
    const ElementKind outside{Geometry::cartesian, false, true};
    const Index end = inside.first + inside.count;
    bricks.push_back({Buffer<Index>(backend(), shells),
                      {{outside, 0, inside.first}, inside, {outside, end, n_bricks - end}}});
  }
}

void Level::upload_constraints()
{
  std::vector<Size> starts = {0};
  std::vector<Index> masters;
  std::vector<double> weights;
  for (const Line &line : general.lines) {
    for (const Term &term : line) {
      masters.push_back(term.dof);
      weights.push_back(term.weight);
    }
    starts.push_back(masters.size());
  }
  general.starts = Buffer<Size>(backend(), starts);
  general.positions = Buffer<Index>(backend(), masters);
  general.weights = Buffer<double>(backend(), weights);
  slots = {};

  std::vector<unsigned char> flags(n_owned());
  n_unknowns = n_owned();
  for (const Index dof : space.constraints.dofs())
    if (dof < n_owned()) {
      flags[positions[dof]] = 1;
      --n_unknowns;
    }
  is_constrained = Buffer<unsigned char>(backend(), flags);
}

const Index *Level::plain_indices() const
{
  if (!plain_lists)
    plain_lists = communicator().agree_on([&] {
      return cells.arrange_from(
          [&](const Index cell, Index *indices) { read_plain_list(cell, indices); },
          space.n_cell_dofs(), no_index);
    });
  return plain_lists->data();
}
} // namespace lobatto::internal
