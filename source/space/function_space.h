#pragma once

#include "space/element_set.h"
#include "space/restriction.h"

#include <memory>

namespace lobatto::internal
{
/// A mesh, and a field on it with its basis and restriction: what a `Space` is a handle to, and
/// what each level of multigrid works on.
class FunctionSpace
{
  // Initialised first, so that all the members' memory counts.
  std::size_t bytes;

public:
  /// `mesh` serves the rule of `basis`. Collective.
  FunctionSpace(std::shared_ptr<const Mesh> mesh, Basis basis, Numbering numbering,
                BrickWidths brick_widths);

  int dim() const { return mesh->dim; }
  Backend &backend() const { return mesh->backend(); }
  const Layout &layout() const { return restriction.layout; }
  const Communicator &communicator() const { return layout()->communicator; }
  Index n_owned() const { return restriction.n_owned(); }

  /// Without the geometry, which is built when an operator needs it.
  std::size_t device_bytes() const { return bytes; }

  /// Throws if the user's triangulation has changed.
  void require_current() const;

  const std::shared_ptr<const Mesh> mesh;
  const Basis basis;
  const Numbering numbering;
  const BrickWidths brick_widths;
  const Restriction restriction;
  const std::shared_ptr<const ElementSet> cells;
};
} // namespace lobatto::internal
