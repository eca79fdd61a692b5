#include "solvers/transfer.h"

#include "base/huge_pages.h"
#include "setup/grid_index.h"

namespace lobatto::internal
{
namespace
{
/// Where the fine nodes in a coarse cell are in `cell_dofs`, relative to its first child's list.
std::vector<Size> fine_node_offsets(const Discretisation &fine, const bool family)
{
  const int degree = fine.basis.degree(), n = family ? 2 * degree + 1 : degree + 1;
  std::vector<Size> offsets;
  for (int i = 0; i < power(n, fine.dim); ++i) {
    GridPoint point = grid_point(i, n);
    Size child = 0;
    for (int d = 0; d < fine.dim; ++d)
      if (point[d] > degree) {
        point[d] -= degree;
        child += 1U << d;
      }
    offsets.push_back(child * fine.n_cell_dofs() + grid_index(point, degree + 1));
  }
  return offsets;
}
} // namespace

template <typename Number>
Transfer<Number>::Transfer(const Level &fine, const Level &coarse,
                           const std::vector<Index> &first_child)
    : coarse_level(coarse)
{
  coarse.communicator().agree([&] {
    halo = std::make_unique<Halo<Number>>(coarse);
    // Ghosts and constrained DoFs start out as claimed.
    std::vector<bool> claimed(fine.space.dofs.size(), true);
    for (Index dof = 0; dof < fine.n_owned(); ++dof)
      claimed[dof] = fine.space.constraints.has(dof);
    for (const bool hanging : {false, true})
      for (const bool families : {true, false})
        add_group(fine, first_child, families, hanging, claimed);
  });
}

template <typename Number>
void Transfer<Number>::add_group(const Level &fine, const std::vector<Index> &first_child,
                                 const bool families, const bool hanging,
                                 std::vector<bool> &claimed)
{
  const Discretisation &coarse = coarse_level.space;
  const ResolvedLists &lists = coarse_level.cell_lists;
  const std::vector<Size> offsets = fine_node_offsets(fine.space, families);
  // Room that stays untouched costs nothing.
  auto coarse_indices = large_vector<Index>(coarse.cell_dofs.size());
  auto fine_indices = large_vector<Index>(fine.space.cell_dofs.size());
  std::vector<HangingMask> masks;
  for (Index cell = 0; cell < coarse.n_cells(); ++cell) {
    if ((first_child[cell + 1] - first_child[cell] > 1) != families ||
        lists.masks[cell].any() != hanging)
      continue;
    const Size size_before = fine_indices.size();
    bool claims_any = false;
    for (Index c = 0; c < coarse.n_components; ++c) {
      const Index *dofs = fine.space.list(first_child[cell], c);
      for (const Size offset : offsets) {
        const Index dof = dofs[offset];
        fine_indices.push_back(claimed[dof] ? no_index : fine.positions[dof]);
        claims_any = claims_any || !claimed[dof];
        claimed[dof] = true;
      }
    }
    if (!claims_any) {
      fine_indices.resize(size_before);
      continue;
    }
    coarse_indices.resize(coarse_indices.size() + lists.width);
    lists.read(cell, &*(coarse_indices.end() - lists.width));
    masks.push_back(lists.masks[cell]);
  }
  if (masks.empty())
    return;

  Backend &backend = fine.backend();
  const Matrix matrix = lagrange_values(
      coarse.basis.nodes, families ? std::vector<double>{0, 0.5, 1} : fine.space.basis.nodes);
  groups.push_back({static_cast<Index>(masks.size()),
                    {backend, coarse_indices},
                    {backend, fine_indices},
                    {backend, hanging ? masks : std::vector<HangingMask>()},
                    transfer_kernel<Number>(backend, {coarse.dim, hanging, false}, matrix),
                    transfer_kernel<Number>(backend, {coarse.dim, hanging, true}, matrix)});
}

template <typename Number>
TransferWork<Number> Transfer<Number>::work(const Group &group, const LocalVector<Number> &coarse,
                                            Number *fine) const
{
  return {{group.n_cells, coarse_level.space.n_components, group.coarse_indices.data(),
           group.masks.data(), std::get<Buffer<Number>>(coarse_level.cells.hanging_weights).data()},
          group.fine_indices.data(),
          coarse,
          fine};
}

// One struct serves both directions, hence the casts: each kernel only reads its source.

template <typename Number>
void Transfer<Number>::prolongate_and_add(Number *fine, const Number *coarse)
{
  halo->import_from(coarse);
  const LocalVector<const Number> source = halo->source(coarse);
  for (const Group &group : groups)
    group.prolongation(work(
        group,
        {const_cast<Number *>(source.owned), const_cast<Number *>(source.halo), source.n_owned},
        fine));
}

template <typename Number>
void Transfer<Number>::restrict_to(Number *coarse, const Number *fine)
{
  coarse_level.backend().set_zero(coarse, sizeof(Number) * coarse_level.n_owned());
  for (const Group &group : groups)
    group.restriction(work(group, halo->sums(coarse), const_cast<Number *>(fine)));
  halo->export_to(coarse);
}

template class Transfer<float>;
template class Transfer<double>;
} // namespace lobatto::internal
