#pragma once

#include "backend/portable/hanging_nodes.h"
#include "mesh/mesh.h"
#include "space/numbering.h"

#include <optional>
#include <vector>

namespace lobatto::internal
{
/// Recognises hanging faces and edges from the constraints alone. It visits no neighbour, so the
/// orientation of faces, periodic boundaries and coarse levels need no cases of their own.
class HangingMatcher
{
public:
  HangingMatcher(const Mesh &mesh, const Basis &basis, const Numbering &numbering);

  /// `indices` has the `direct_index` of each DoF of the cell. If a mask reproduces all the cell's
  /// constraints, returns it and puts the parent's nodes into `indices`.
  std::optional<HangingMask> match(Index cell, Index *indices) const;

private:
  /// A face or an edge at the corner that a child shares with its parent.
  struct Entity
  {
    unsigned char bit;
    std::vector<int> nodes;
    /// The nodes that hang only if this entity does, or one that contains it.
    std::vector<int> telling_nodes;
    /// For each node of the parent: its weights in the child's nodes, times `noise` of those.
    std::vector<double> fingerprints;
  };

  Entity make_entity(int child, int bit, unsigned int spanned_axes) const;
  void identify_parent_nodes(const Entity &entity, const Index *dofs, Index *indices) const;
  bool reproduces_constraints(HangingMask mask, const Index *dofs, const Index *indices) const;

  const Mesh &mesh;
  const Basis &basis;
  const Numbering &numbering;
  std::vector<double> weights;
  /// By child number; faces come first.
  std::vector<std::vector<Entity>> entities;
};
} // namespace lobatto::internal
