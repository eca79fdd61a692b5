#include "space/hanging_families.h"

#include "backend/elementwise/family_entries.h"
#include "backend/loops.h"

namespace lobatto::internal
{
namespace
{
/// The family's faces and edges at a child's corner, of those that `entities` names.
unsigned int family_bits(const int dim, const int child, const unsigned char entities)
{
  const HangingMask mask{static_cast<unsigned char>(child), entities};
  unsigned int bits = 0;
  for (int d = 0; d < dim; ++d) {
    if (mask.face(d))
      bits |= FamilyMask::face_bit(d, mask.side(d));
    if (dim == 3 && mask.edge(d))
      bits |= FamilyMask::edge_bit(d, mask.side(d == 0 ? 1 : 0), mask.side(d == 2 ? 1 : 2));
  }
  return bits;
}

/// Returns whether each face and edge hangs in all its children, or in none.
bool join_masks(const int dim, HangingFamily &family)
{
  for (int child = 0; child < 1 << dim; ++child)
    family.mask.entities |= family_bits(dim, child, family.children[child].entities);
  for (int child = 0; child < 1 << dim; ++child)
    if ((family.mask.entities & family_bits(dim, child, 0xff)) !=
        family_bits(dim, child, family.children[child].entities))
      return false;
  return true;
}
} // namespace

std::vector<FamilyMask> resolve_families(const Mesh &mesh, const int degree,
                                         const Numbering &numbering,
                                         const SubstitutionsView &constraints,
                                         const Index *positions, const BrickGroup &group,
                                         const HangingMatches &matches,
                                         const HangingCellMasks &cells, const ElementKinds &kinds,
                                         std::vector<bool> &intact, Index *shells)
{
  Backend &backend = mesh.backend();
  const Index n_cells = group.n_cells(mesh.dim);
  const bool may_hang =
      backend.gpu() != nullptr && group.generations == 1 && numbering.n_components == 1;
  std::vector<HangingFamily> families;
  for (Index brick = 0; !cells.masks.empty() && brick < intact.size(); ++brick) {
    const Index first = group.first_cells[brick];
    const HangingMask *masks = &cells.masks[first];
    if (!intact[brick] ||
        std::none_of(masks, masks + n_cells, [](const HangingMask mask) { return mask.any(); }))
      continue;
    intact[brick] = false;
    if (!may_hang ||
        std::any_of(&kinds[first], &kinds[first] + n_cells,
                    [](const ElementKind &kind) { return kind.ties == Ties::general; }))
      continue;
    HangingFamily family{brick, first, {}, {}, {}, false};
    std::copy_n(masks, n_cells, family.children);
    std::copy_n(&cells.replaced[first], n_cells, family.replaced);
    if (join_masks(mesh.dim, family))
      families.push_back(family);
  }

  const OnDevice on_device(backend, families);
  for_rows(backend, families.size(),
           WriteFamilyShells{mesh.dim, degree, on_device.data(), numbering.cell_dofs.data(),
                             matches.lists.data(), constraints, positions, shells});
  on_device.download();
  std::vector<FamilyMask> masks(families.empty() ? 0 : intact.size());
  for (const HangingFamily &family : families) {
    intact[family.number] = !family.disagrees;
    masks[family.number] = family.mask;
  }
  return masks;
}
} // namespace lobatto::internal
