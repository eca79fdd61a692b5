#include "space/function_space.h"

#include "base/fail.h"

namespace lobatto::internal
{
FunctionSpace::FunctionSpace(std::shared_ptr<const Mesh> shared_mesh, Basis field_basis,
                             Numbering field_numbering, BrickWidths widths)
    : bytes(shared_mesh->backend().allocated_bytes()), mesh(std::move(shared_mesh)),
      basis(std::move(field_basis)), numbering(std::move(field_numbering)),
      brick_widths(std::move(widths)), restriction(*mesh, basis, numbering, brick_widths),
      cells(communicator().agree_on([&] {
        const auto &lists = restriction.cell_lists;
        return std::make_shared<const ElementSet>(mesh->place_cells(lists->kinds), basis, lists);
      }))
{
  bytes = backend().allocated_bytes() - bytes;
}

void FunctionSpace::require_current() const
{
  require(mesh->is_current(),
          "The mesh was refined or cleared after the Space was built. Build a new Space.");
}
} // namespace lobatto::internal
