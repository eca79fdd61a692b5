#pragma once

#include "space/hanging_matcher.h"
#include "space/restriction.h"

#include <unordered_map>

namespace lobatto::internal
{
/// Turns the DoFs of cells and bricks into index lists. Each takes the first of three ways that
/// reproduces its constraint: an index, a hanging-node mask, or a slot. Nothing here communicates.
class ListResolver
{
public:
  /// `restriction` has its positions and ghosts. It gets the slots.
  ListResolver(const Mesh &mesh, const Basis &basis, const Numbering &numbering,
               Restriction &restriction);

  BrickLists resolve_bricks(BrickGroup &group);

  /// The lists read the numbering and the restriction's positions.
  ResolvedLists resolve_cells(bool with_bricks);

private:
  void resolve_constrained_cell(Index cell, Index *indices, ResolvedLists &lists);
  Index position_or_slot(Index dof, Index direct);
  bool touches_halo(const Index *first, const Index *last) const;

  const Mesh &mesh;
  int degree;
  const Numbering &numbering;
  Restriction &restriction;
  HangingMatcher matcher;
  std::unordered_map<Index, Index> slots;
};
} // namespace lobatto::internal
