#include "space/list_resolver.h"

#include "backend/element_kernels.h"
#include "base/huge_pages.h"

#include <algorithm>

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
} // namespace

ListResolver::ListResolver(const Mesh &mesh, const Basis &basis, const Numbering &numbering,
                           Restriction &restriction)
    : mesh(mesh), degree(basis.degree()), numbering(numbering), restriction(restriction),
      matcher(mesh, basis, numbering)
{
}

Index ListResolver::position_or_slot(const Index dof, const Index direct)
{
  if (direct != needs_combination)
    return direct == no_index ? no_index : restriction.positions[direct];
  const auto [slot, is_new] = slots.try_emplace(dof, restriction.general.combinations.size());
  if (is_new)
    for (Summand &summand :
         restriction.general.combinations.emplace_back(*numbering.constraints.find(dof)))
      summand.dof = restriction.positions[summand.dof];
  return restriction.first_slot() + slot->second;
}

bool ListResolver::touches_halo(const Index *first, const Index *last) const
{
  if (numbering.dofs.communicator().size() == 1)
    return false;
  // Adding one turns `no_index` into zero.
  Index end = 0;
  for (; first != last; ++first)
    end = std::max(end, *first + 1);
  return end > restriction.n_owned();
}

void ListResolver::resolve_constrained_cell(const Index cell, Index *indices, ResolvedLists &lists)
{
  const Size width = numbering.n_cell_dofs();
  const Index *dofs = numbering.list(cell);
  bool is_combined = false, redirected = false;
  for (Size i = 0; i < width; ++i) {
    indices[i] = direct_index(numbering.constraints, dofs[i]);
    redirected = redirected || (indices[i] != dofs[i] && indices[i] != no_index);
    is_combined = is_combined || indices[i] == needs_combination;
  }
  if (is_combined)
    lists.masks[cell] = matcher.match(cell, indices).value_or(HangingMask());
  for (Size i = 0; i < width; ++i)
    indices[i] = position_or_slot(dofs[i], indices[i]);
  lists.kinds[cell].constrained =
      is_combined || (redirected && has_duplicates(indices, indices + width));
}

ResolvedLists ListResolver::resolve_cells(const bool with_bricks)
{
  ResolvedLists lists;
  lists.n_components = numbering.n_components;
  const Size width = lists.width = numbering.n_cell_dofs();
  lists.masks.resize(mesh.n_cells());
  lists.kinds.resize(mesh.n_cells());
  // Only the lists that constraints change are stored.
  std::vector<Index> stored_numbers(mesh.n_cells(), no_index);
  auto stored = large_vector<Index>(numbering.cell_dofs.size());
  for (Index cell = 0; cell < mesh.n_cells(); ++cell) {
    // The two tests at the end give the same for DoFs as for their positions.
    const Index *list = numbering.list(cell);
    if (std::any_of(list, list + width,
                    [&](const Index dof) { return numbering.constraints.has(dof); })) {
      stored_numbers[cell] = static_cast<Index>(stored.size() / width);
      stored.resize(stored.size() + width);
      Index *indices = &stored[stored.size() - width];
      resolve_constrained_cell(cell, indices, lists);
      list = indices;
    }

    ElementKind &kind = lists.kinds[cell];
    kind.geometry = mesh.shapes.kind(cell);
    kind.in_brick = with_bricks && restriction.order.in_brick[cell];
    kind.touches_halo = touches_halo(list, list + width);
    // Coarse cells at degree 1 name periodic images by one DoF, with no constraint to show it.
    kind.constrained = kind.constrained || (degree == 1 && has_duplicates(list, list + width));
  }
  lists.read_plain = [&dofs = numbering, &positions = restriction.positions,
                      width](const Index cell, Index *indices) {
    std::transform(dofs.list(cell), dofs.list(cell) + width, indices,
                   [&](const Index dof) { return positions[dof]; });
  };
  lists.read = [read_plain = lists.read_plain, width, numbers = std::move(stored_numbers),
                changed = std::move(stored)](const Index cell, Index *indices) {
    if (numbers[cell] == no_index)
      read_plain(cell, indices);
    else
      std::copy_n(&changed[numbers[cell] * width], width, indices);
  };
  return lists;
}

BrickLists ListResolver::resolve_bricks(BrickGroup &group)
{
  std::vector<Index> shells = std::move(group.shell_dofs);
  for (Index &entry : shells)
    entry = numbering.constraints.has(entry)
                ? position_or_slot(entry, direct_index(numbering.constraints, entry))
                : restriction.positions[entry];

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
  const Index alignment = element_alignment(mesh.backend()), run_end = inside.first + inside.count;
  inside.first = std::min(run_end, (inside.first + alignment - 1) / alignment * alignment);
  inside.count = run_end - inside.first;
  if (run_end < n_bricks)
    inside.count -= inside.count % alignment;
  const ElementKind outside{Geometry::cartesian, false, true};
  const Index end = inside.first + inside.count;
  return {Buffer<Index>(mesh.backend(), shells),
          {{outside, 0, inside.first}, inside, {outside, end, n_bricks - end}}};
}
} // namespace lobatto::internal
