#include "backend/elementwise/numbering_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "mesh/grid_index.h"
#include "multigrid/transfers.h"
#include "space/halo.h"

namespace lobatto::internal
{
namespace
{
/// Where the fine nodes in a coarse cell are in `cell_dofs`, relative to its first child's list:
/// [component][node].
std::vector<Index> fine_node_offsets(const FunctionSpace &fine, const bool family)
{
  const int degree = fine.basis.degree(), n = family ? 2 * degree + 1 : degree + 1;
  // The kernels need as many fine nodes as coarse ones, so the one node of degree 0 is repeated.
  std::vector<Index> offsets(degree == 0 ? power(2, fine.dim()) - 1 : 0);
  for (int i = 0; i < power(n, fine.dim()); ++i) {
    GridPoint point = grid_point(i, n);
    Index child = 0;
    for (int d = 0; d < fine.dim(); ++d)
      if (point[d] > degree) {
        point[d] -= degree;
        child += 1U << d;
      }
    offsets.push_back(child * fine.numbering.n_cell_dofs() + grid_index(point, degree + 1));
  }
  for (Size k = 0, n_nodes = offsets.size(); k < n_nodes * (fine.numbering.n_components - 1); ++k)
    offsets.push_back(offsets[k] + fine.numbering.n_nodes);
  return offsets;
}

template <typename Number>
class CellTransfer final : public Transfer<Number>
{
public:
  CellTransfer(const FunctionSpace &fine, const FunctionSpace &coarse,
               const HostArray<Index> &first_child)
      : coarse_space(coarse), halo(coarse.restriction)
  {
    Buffer<Index> claims(fine.backend(), fine.n_owned());
    for_each(fine.backend(), claims.size(), Fill<Index>{claims.data(), no_index});
    // The cheaper launches come first, and so claim most.
    std::vector<bool> in_brick(coarse.mesh->n_cells());
    if (fine.backend().gpu() != nullptr && coarse.basis.degree() < fine.basis.degree())
      for (Size g = fine.restriction.bricks.size(); g-- > 0;)
        add_bricks(fine, g, claims, in_brick);
    std::array<std::vector<Index>, 4> cells;
    for (Index cell = 0; cell < coarse.mesh->n_cells(); ++cell)
      if (!in_brick[cell])
        cells[(coarse.cells->mask(cell).any() ? 2 : 0) +
              (first_child[cell + 1] - first_child[cell] > 1 ? 0 : 1)]
            .push_back(cell);
    for (Size k = 0; k < cells.size(); ++k)
      if (!cells[k].empty())
        add_group(fine, first_child, cells[k], k % 2 == 0, k >= 2, claims);
    // The short launches end in the shadow of the long ones.
    std::reverse(groups.begin(), groups.end());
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
    // By a kernel, which can start early.
    for_each(coarse_space.backend(), coarse_space.n_owned(), Fill<Number>{coarse, 0});
    for (const Group &group : groups)
      group.transpose(work(group, halo.sums(coarse), const_cast<Number *>(fine)));
    halo.export_to(coarse);
  }

private:
  /// The coarse cells, or the bricks, of one launch.
  struct Group
  {
    Index count;
    Buffer<Index> coarse_indices, fine_indices;
    Buffer<HangingMask> masks;
    Launcher<TransferWork, Number> forward, transpose;
    std::optional<BrickSelection> bricks = {};
  };

  /// The coarse cells' own lists, in the order of `cells`.
  Buffer<Index> coarse_lists(const std::vector<Index> &cells) const
  {
    const ElementSet &set = *coarse_space.cells;
    Backend &backend = coarse_space.backend();
    HostArray<Index> places(cells.size());
    std::transform(cells.begin(), cells.end(), places.begin(),
                   [&](const Index cell) { return set.order.places[cell]; });
    const Index width = set.n_element_dofs();
    Buffer<Index> lists(backend, cells.size() * width);
    for_rows(backend, cells.size(),
             CopyRows{{set.indices.data(), width, OnDevice(backend, places).data(), width, nullptr,
                       nullptr},
                      lists.data()});
    return lists;
  }

  Buffer<Index> claim_fine_dofs(const FunctionSpace &fine, const HostArray<Index> &first_children,
                                const std::vector<Index> &offsets, const bool of_bricks,
                                Buffer<Index> &claims)
  {
    Backend &backend = fine.backend();
    const OnDevice<const Index> device_cells(backend, first_children),
        device_offsets(backend, offsets);
    const DeviceDofSet constrained(backend, fine.numbering.constraints.present());
    ListView rows = fine.numbering.lists(device_cells.data());
    rows.width = static_cast<Index>(offsets.size());
    rows.offsets = device_offsets.data();
    Buffer<Index> lists(backend, first_children.size() * rows.width);
    for (Index *result : {static_cast<Index *>(nullptr), lists.data()})
      for_rows(backend, first_children.size(),
               ClaimFineDofs{rows, n_claims, constrained.view, fine.n_owned(), claims.data(),
                             fine.restriction.positions().data(), result, fine.basis.degree() <= 1,
                             of_bricks});
    n_claims += of_bricks ? lists.size() : first_children.size();
    return lists;
  }

  /// Between two degrees, for those bricks of the fine space in which no cell hangs.
  void add_bricks(const FunctionSpace &fine, const Size g, Buffer<Index> &claims,
                  std::vector<bool> &in_brick)
  {
    const BrickGroup &group = fine.restriction.order.bricks[g];
    const Index n_cells = group.n_cells(fine.dim());
    std::vector<Index> numbers, cells;
    HostArray<Index> first_cells;
    for (Index brick = 0; brick < group.first_cells.size(); ++brick) {
      const Index first = group.first_cells[brick];
      bool is_plain = fine.cells->order.batch_of(first).brick_batch != 0;
      for (Index cell = first; cell < first + n_cells; ++cell)
        is_plain =
            is_plain && !fine.cells->mask(cell).any() && !coarse_space.cells->mask(cell).any();
      if (!is_plain)
        continue;
      numbers.push_back(brick);
      first_cells.push_back(first);
      for (Index cell = first; cell < first + n_cells; ++cell) {
        cells.push_back(cell);
        in_brick[cell] = true;
      }
    }
    if (numbers.empty())
      return;

    Backend &backend = fine.backend();
    const std::vector<Index> nodes =
        BrickNodes(fine.dim(), coarse_space.basis.degree(), fine.numbering.n_components, group).all;
    const Buffer<Index> of_cells = coarse_lists(cells);
    Buffer<Index> of_bricks(backend, numbers.size() * nodes.size());
    for_rows(backend, numbers.size(),
             CopyRows{{of_cells.data(), of_cells.size() / numbers.size(), nullptr,
                       Index(nodes.size()), OnDevice(backend, nodes).data(), nullptr},
                      of_bricks.data()});
    const Matrix matrix = lagrange_values(coarse_space.basis.nodes, fine.basis.nodes);
    const auto kernel = [&](const bool transpose) {
      return transfer_kernel<Number>(
          backend, {fine.dim(), false, transpose, group.cells_per_side()}, matrix);
    };
    groups.push_back({static_cast<Index>(numbers.size()),
                      std::move(of_bricks),
                      claim_fine_dofs(fine, first_cells,
                                      fine.restriction.order.brick_nodes[g].shell, true, claims),
                      {},
                      kernel(false),
                      kernel(true),
                      BrickSelection(fine.restriction, g, false, numbers)});
  }

  void add_group(const FunctionSpace &fine, const HostArray<Index> &first_child,
                 const std::vector<Index> &cells, const bool families, const bool hanging,
                 Buffer<Index> &claims)
  {
    HostArray<Index> first_children(cells.size());
    std::vector<HangingMask> masks;
    for (Size k = 0; k < cells.size(); ++k) {
      first_children[k] = first_child[cells[k]];
      if (hanging)
        masks.push_back(coarse_space.cells->mask(cells[k]));
    }
    Backend &backend = fine.backend();
    const std::vector<double> nodes = families ? std::vector<double>{0, 0.5, 1} : fine.basis.nodes;
    Matrix matrix = fine.basis.coefficients_of(coarse_space.basis.values_at(nodes));
    if (fine.basis.degree() == 0) {
      matrix.n_rows = 2;
      matrix.entries = {matrix(0, 0), matrix(0, 1), 0, 0};
    }
    groups.push_back(
        {static_cast<Index>(cells.size()),
         coarse_lists(cells),
         claim_fine_dofs(fine, first_children, fine_node_offsets(fine, families), false, claims),
         {backend, masks},
         transfer_kernel<Number>(backend, {fine.dim(), hanging, false}, matrix),
         transfer_kernel<Number>(backend, {fine.dim(), hanging, true}, matrix)});
  }

  TransferWork<Number> work(const Group &group, const LocalVector<Number> &coarse,
                            Number *fine) const
  {
    return {{group.count, coarse_space.numbering.n_components, group.coarse_indices.data(),
             group.masks.data(), coarse_space.cells->hanging_weights<Number>()},
            group.fine_indices.data(),
            group.bricks ? group.bricks->picks : BrickPicks(),
            coarse,
            fine,
            &group != groups.data()};
  }

  const FunctionSpace &coarse_space;
  Halo<Number> halo;
  std::vector<Group> groups;
  Index n_claims = 0;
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
