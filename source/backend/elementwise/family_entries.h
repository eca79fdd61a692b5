#pragma once

#include "backend/portable/brick_layout.h"
#include "backend/portable/hanging_nodes.h"
#include "backend/portable/reduction.h"
#include "backend/portable/substitutions_view.h"

namespace lobatto::internal
{
/// A brick of two cells a side, some of which hang.
struct HangingFamily
{
  /// In its group.
  Index number;
  Index first_cell;
  FamilyMask mask;
  HangingMask children[8];
  /// For children that hang: which of the lists with the parent's nodes is theirs.
  Index replaced[8];
  /// The result: two children take different DoFs for one of the parent's nodes.
  bool disagrees;
};

/// The shells of such families, for one component.
struct WriteFamilyShells
{
  int dim, degree;
  HangingFamily *families;
  const Index *cell_dofs, *replacements;
  SubstitutionsView constraints;
  const Index *positions;
  Index *shells;

  template <typename Mask>
  bool hangs(const Mask mask, const int n, const int (&point)[3]) const
  {
    return mask.line_hangs(dim, n, 0, point[1], point[2]) ||
           mask.line_hangs(dim, n, 1, point[0], point[2]) ||
           (dim == 3 && mask.line_hangs(dim, n, 2, point[0], point[1]));
  }

  Size entry(const Size list, const int (&point)[3]) const
  {
    return list * power(degree + 1, dim) + point[0] +
           Size(degree + 1) * (point[1] + (degree + 1) * point[2]);
  }

  Index dof_at(HangingFamily &family, int (&point)[3]) const
  {
    if (!hangs(family.mask, 2 * degree + 1, point)) {
      Index cell = family.first_cell;
      for (int d = 0; d < 3; ++d)
        if (point[d] > degree) {
          point[d] -= degree;
          cell += 1U << d;
        }
      return constraints.direct_index(cell_dofs[entry(cell, point)]);
    }
    if ((point[0] | point[1] | point[2]) % 2 != 0)
      return no_index;
    const int of_parent[3] = {point[0] / 2, point[1] / 2, point[2] / 2};
    Index dof = needs_combination;
    LOBATTO_ROLLED
    for (int child = 0; child < 1 << dim; ++child)
      if (hangs(family.children[child], degree + 1, of_parent)) {
        const Index own = replacements[entry(family.replaced[child], of_parent)];
        if (dof != needs_combination && dof != own)
          family.disagrees = true;
        dof = own;
      }
    return dof;
  }

  template <int n_dims>
  void write(HangingFamily &family, const Columns columns) const
  {
    const BrickLayout<n_dims> brick{2 * degree + 1};
    const int n = brick.n;
    LOBATTO_ROLLED
    for (int node = int(columns.first); node < power(n, n_dims); node += int(columns.step)) {
      int point[3] = {node % n, node / n % n, node / n / n};
      const int a = point[0], b = n_dims == 3 ? point[1] : 0, layer = point[n_dims - 1];
      if (!brick.on_shell(a, b, layer))
        continue;
      const Index dof = dof_at(family, point);
      if (dof == needs_combination)
        family.disagrees = true;
      shells[Size(family.number) * brick.n_shell() + brick.shell_position(a, b, layer)] =
          dof < needs_combination ? positions[dof] : no_index;
    }
  }

  void operator()(const Size k, const Columns columns) const
  {
    dim == 3 ? write<3>(families[k], columns) : write<2>(families[k], columns);
  }
};
} // namespace lobatto::internal
