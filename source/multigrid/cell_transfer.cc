#include "base/huge_pages.h"
#include "mesh/grid_index.h"
#include "multigrid/transfers.h"
#include "space/halo.h"

namespace lobatto::internal
{
namespace
{
/// Where the fine nodes in a coarse cell are in `cell_dofs`, relative to its first child's list.
std::vector<Size> fine_node_offsets(const FunctionSpace &fine, const bool family)
{
  const int degree = fine.basis.degree(), n = family ? 2 * degree + 1 : degree + 1;
  std::vector<Size> offsets;
  for (int i = 0; i < power(n, fine.dim()); ++i) {
    GridPoint point = grid_point(i, n);
    Size child = 0;
    for (int d = 0; d < fine.dim(); ++d)
      if (point[d] > degree) {
        point[d] -= degree;
        child += 1U << d;
      }
    offsets.push_back(child * fine.numbering.n_cell_dofs() + grid_index(point, degree + 1));
  }
  return offsets;
}

template <typename Number>
class CellTransfer final : public Transfer<Number>
{
public:
  CellTransfer(const FunctionSpace &fine, const FunctionSpace &coarse,
               const std::vector<Index> &first_child)
      : coarse_space(coarse), halo(coarse.restriction)
  {
    // Ghosts and constrained DoFs start out as claimed.
    std::vector<bool> claimed(fine.numbering.dofs.size(), true);
    for (Index dof = 0; dof < fine.n_owned(); ++dof)
      claimed[dof] = fine.numbering.constraints.has(dof);
    for (const bool hanging : {false, true})
      for (const bool families : {true, false})
        add_group(fine, first_child, families, hanging, claimed);
  }

  // One struct serves both directions, hence the casts: each kernel only reads its source.

  void add_to_fine(Number *fine, const Number *coarse) override
  {
    halo.import_from(coarse);
    const LocalVector<const Number> source = halo.source(coarse);
    for (const Group &group : groups)
      group.forward(work(
          group,
          {const_cast<Number *>(source.owned), const_cast<Number *>(source.halo), source.n_owned},
          fine));
  }

  void to_coarse(Number *coarse, const Number *fine) override
  {
    coarse_space.backend().set_zero(coarse, sizeof(Number) * coarse_space.n_owned());
    for (const Group &group : groups)
      group.transpose(work(group, halo.sums(coarse), const_cast<Number *>(fine)));
    halo.export_to(coarse);
  }

private:
  /// The coarse cells of one launch.
  struct Group
  {
    Index n_cells;
    Buffer<Index> coarse_indices, fine_indices;
    Buffer<HangingMask> masks;
    Launcher<TransferWork, Number> forward, transpose;
  };

  void add_group(const FunctionSpace &fine, const std::vector<Index> &first_child,
                 const bool families, const bool hanging, std::vector<bool> &claimed)
  {
    const ResolvedLists &lists = *coarse_space.restriction.cell_lists;
    const std::vector<Size> offsets = fine_node_offsets(fine, families);
    // Room that stays untouched costs nothing.
    auto coarse_indices = large_vector<Index>(coarse_space.numbering.cell_dofs.size());
    auto fine_indices = large_vector<Index>(fine.numbering.cell_dofs.size());
    std::vector<HangingMask> masks;
    for (Index cell = 0; cell < coarse_space.mesh->n_cells(); ++cell) {
      if ((first_child[cell + 1] - first_child[cell] > 1) != families ||
          lists.masks[cell].any() != hanging)
        continue;
      const Size size_before = fine_indices.size();
      bool claims_any = false;
      for (Index c = 0; c < lists.n_components; ++c) {
        const Index *dofs = fine.numbering.list(first_child[cell], c);
        for (const Size offset : offsets) {
          const Index dof = dofs[offset];
          fine_indices.push_back(claimed[dof] ? no_index : fine.restriction.positions[dof]);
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
        coarse_space.basis.nodes, families ? std::vector<double>{0, 0.5, 1} : fine.basis.nodes);
    groups.push_back({static_cast<Index>(masks.size()),
                      {backend, coarse_indices},
                      {backend, fine_indices},
                      {backend, hanging ? masks : std::vector<HangingMask>()},
                      transfer_kernel<Number>(backend, {fine.dim(), hanging, false}, matrix),
                      transfer_kernel<Number>(backend, {fine.dim(), hanging, true}, matrix)});
  }

  TransferWork<Number> work(const Group &group, const LocalVector<Number> &coarse,
                            Number *fine) const
  {
    return {{group.n_cells, coarse_space.numbering.n_components, group.coarse_indices.data(),
             group.masks.data(), coarse_space.cells->hanging_weights<Number>()},
            group.fine_indices.data(),
            coarse,
            fine};
  }

  const FunctionSpace &coarse_space;
  Halo<Number> halo;
  std::vector<Group> groups;
};
} // namespace

template <typename Number>
std::unique_ptr<Transfer<Number>> make_cell_transfer(const FunctionSpace &fine, const Level &coarse)
{
  return fine.communicator().agree_on([&] {
    return std::make_unique<CellTransfer<Number>>(fine, *coarse.spread, coarse.first_child);
  });
}

template std::unique_ptr<Transfer<float>> make_cell_transfer(const FunctionSpace &, const Level &);
template std::unique_ptr<Transfer<double>> make_cell_transfer(const FunctionSpace &, const Level &);
} // namespace lobatto::internal
