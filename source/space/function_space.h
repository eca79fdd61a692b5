#pragma once

#include "mesh/cell_gathering.h"
#include "mesh/point_array.h"
#include "space/field_constraints.h"

#include <map>
#include <memory>
#include <set>

namespace lobatto::internal
{
/// What a rank keeps of its own cells and DoFs once it has handed them to the leader of its crew.
/// A user's data comes in these terms, and only this rank can evaluate it.
struct SpaceOrigin
{
  /// On the CPU.
  std::shared_ptr<const Mesh> mesh;
  CellGathering gathering;
  OwnedNames owned;
  /// The DoFs that have a constraint, and those of them that depend on others.
  DofSet constrained, combined;
  std::shared_ptr<const Skeleton> skeleton;
};

class FaceSelection;

/// Where a subspace lies in the space that it is part of.
struct Embedding
{
  Layout whole;
  Index first_component;
  /// Those of the whole space's DoFs that it has, by their numbers in the user's program. Counted.
  DofSet user_dofs;
  /// For each of its entries, the position in a vector of the whole space.
  Buffer<Index> positions;
};

/// A mesh, and fields on it with their bases and restriction: what a `Space` is a handle to, and
/// what each level of multigrid works on.
class FunctionSpace
{
  // Initialised first, so that all the members' memory counts.
  std::size_t bytes;

public:
  /// `mesh` serves the rule of `basis`. Collective.
  FunctionSpace(std::shared_ptr<const Mesh> mesh, Basis basis, Numbering numbering,
                std::vector<BrickGroup> bricks,
                std::shared_ptr<const SpaceOrigin> origin = nullptr);

  int dim() const { return mesh->dim; }
  Backend &backend() const { return mesh->backend(); }
  const Layout &layout() const { return restriction.layout; }
  const Communicator &communicator() const { return layout()->communicator; }
  Index n_owned() const { return restriction.n_owned(); }

  /// The cells that the user's program has on this rank.
  const Mesh &user_mesh() const { return origin ? *origin->mesh : *mesh; }

  bool is_discontinuous() const { return numbering.skeleton != nullptr; }

  /// The sides of those, for a discontinuous space.
  const Skeleton &user_skeleton() const
  {
    return *(origin ? origin->skeleton : numbering.skeleton);
  }

  /// Among that program's DoFs: see `SpaceOrigin`.
  const DofSet &user_constrained() const
  {
    return origin ? origin->constrained : numbering.constraints.present();
  }
  const DofSet &user_combined() const
  {
    return origin ? origin->combined : numbering.constraints.combined();
  }

  /// Without the geometry, which is built when an operator needs it.
  std::size_t device_bytes() const { return bytes; }

  /// Throws if the user's triangulation has changed.
  void require_current() const;

  const std::shared_ptr<const Mesh> mesh;
  /// Of the first field. All have its rule.
  const Basis basis;
  const Numbering numbering;
  /// Null but for a user's space on a shared device.
  const std::shared_ptr<const SpaceOrigin> origin;
  const Restriction restriction;
  const std::shared_ptr<const ElementSet> &cells = restriction.cells;

  mutable FieldConstraints field_constraints{*this};
  /// Null until a point function reads them.
  mutable std::tuple<std::shared_ptr<const PointArray<float>>,
                     std::shared_ptr<const PointArray<double>>>
      point_positions;
  /// Those in use, by the arguments of `select_faces`.
  mutable std::map<std::pair<std::set<unsigned int>, bool>, std::weak_ptr<const FaceSelection>>
      face_selections;
  /// Empty but for a subspace.
  Embedding embedding = {};
  /// Those that have been asked for, by their first component and their number of them.
  mutable std::map<std::pair<Index, Index>, std::shared_ptr<const FunctionSpace>> subspaces;
};

/// The space of a user's cells and DoFs, which are on the CPU if a crew shares `device`.
/// Collective.
std::shared_ptr<const FunctionSpace> make_user_space(const std::shared_ptr<Backend> &device,
                                                     std::shared_ptr<const Mesh> mesh, Basis basis,
                                                     Numbering numbering, BrickRoles roles);
} // namespace lobatto::internal
