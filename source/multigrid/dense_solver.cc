#include "backend/elementwise/constraint_entries.h"
#include "backend/elementwise/solver_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "multigrid/band_factor.h"
#include "multigrid/coarse_solver.h"
#include "operators/assembly.h"

namespace lobatto::internal
{
namespace
{
/// The whole matrix, on each rank that is a `taker`. Collective.
std::vector<MatrixEntry> all_entries(const MatrixFreeOperator<double> &matrix,
                                     const std::vector<GlobalIndex> &numbers, const bool taker)
{
  const Communicator &ranks = matrix.space->communicator();
  std::vector<MatrixEntry> entries;
  ranks.agree([&] {
    const Size width = matrix.space->numbering.n_cell_dofs();
    entries.reserve(matrix.space->mesh->n_cells() * width * (width + 1) / 2);
    assemble_entries(matrix, numbers,
                     [&](const std::vector<GlobalIndex> &rows, const double *entry) {
                       for (const GlobalIndex row : rows)
                         for (const GlobalIndex column : rows)
                           if (const double value = *entry++; row >= column)
                             entries.push_back({Index(row), Index(column), value});
                     });
  });
  std::vector<double> takers(ranks.size());
  takers[ranks.rank()] = taker ? 1 : 0;
  ranks.sum(takers.data(), takers.size());
  std::vector<std::vector<MatrixEntry>> outgoing(ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank)
    if (takers[rank] != 0 && rank != ranks.rank())
      outgoing[rank] = entries;
  std::vector<std::vector<MatrixEntry>> incoming = ranks.exchange(outgoing);
  // All takers must find the same band, so they join the parts in one order.
  incoming[ranks.rank()] = std::move(entries);
  entries = std::move(incoming[0]);
  for (int rank = 1; rank < ranks.size(); ++rank)
    entries.insert(entries.end(), incoming[rank].begin(), incoming[rank].end());
  return entries;
}

template <typename Number>
class DenseSolver final : public LinearMap<Number>
{
public:
  explicit DenseSolver(const MatrixFreeOperator<double> &matrix)
      : LinearMap<Number>(matrix.domain, matrix.range), space(matrix.space),
        backend(space->backend()), n(space->restriction.n_unknowns)
  {
    const OnHost is_constrained(backend, space->restriction.is_constrained);
    std::vector<Index> unknowns;
    for (Index position = 0; position < space->n_owned(); ++position)
      if (is_constrained[position] == 0)
        unknowns.push_back(position);
    const std::vector<GlobalIndex> numbers = number_globally(*space, unknowns);
    on_several_ranks = space->communicator().n_ranks_with(!unknowns.empty()) > 1;
    const std::vector<MatrixEntry> entries = all_entries(matrix, numbers, !unknowns.empty());

    space->communicator().agree([&] {
      whole_rhs = Buffer<double>(backend, n);
      if (unknowns.empty())
        return;
      band.emplace(n, entries);
      std::vector<Index> rows(unknowns.size());
      std::copy_n(&band->band_rows[numbers[unknowns[0]]], rows.size(), rows.begin());
      positions = Buffer<Index>(backend, unknowns);
      band_rows = Buffer<Index>(backend, rows);
      if (backend.gpu() != nullptr)
        inverse = std::exchange(band, std::nullopt)->invert(backend, band_rows);
    });
  }

  void multiply(Number *x, const Number *rhs) override
  {
    const Size n_own = positions.size();
    if (on_several_ranks)
      whole_rhs.set_zero();
    for_each(
        backend, n_own,
        MoveEntries<double, Number>{whole_rhs.data(), band_rows.data(), rhs, positions.data()});
    if (on_several_ranks) {
      std::vector<double> host = whole_rhs.download();
      space->communicator().sum(host.data(), n);
      backend.upload(whole_rhs.data(), host.data(), sizeof(double) * n);
    }
    for_each(backend, space->n_owned(),
             StartSums<Number>{x, rhs, space->restriction.is_constrained.data()});
    if (band) {
      band->solve(whole_rhs.data());
      return for_each(
          backend, n_own,
          MoveEntries<Number, double>{x, positions.data(), whole_rhs.data(), band_rows.data()});
    }
    constexpr Size strip = DenseProduct<Number>::columns_per_item;
    for_each(backend, n_own * ((n + strip - 1) / strip),
             DenseProduct<Number>{inverse.data(), n_own, n, whole_rhs.data(), x, positions.data()});
  }

private:
  std::shared_ptr<const FunctionSpace> space;
  Backend &backend;
  Size n;
  bool on_several_ranks = false;
  // One of the two: on the CPU, and on a GPU [band row][this rank's unknown].
  std::optional<BandFactor> band;
  Buffer<double> inverse;
  // For each of this rank's unknowns.
  Buffer<Index> positions, band_rows;
  Buffer<double> whole_rhs;
};
} // namespace

template <typename Number>
std::unique_ptr<LinearMap<Number>> make_dense_solver(const MatrixFreeOperator<double> &matrix)
{
  constexpr GlobalIndex limit = 20000;
  require(matrix.space->restriction.n_unknowns <= limit, "The coarsest level has ",
          matrix.space->restriction.n_unknowns, " unknowns, but the dense solver takes at most ",
          limit, ". Use AMG.");
  return std::make_unique<DenseSolver<Number>>(matrix);
}

template std::unique_ptr<LinearMap<float>> make_dense_solver(const MatrixFreeOperator<double> &);
template std::unique_ptr<LinearMap<double>> make_dense_solver(const MatrixFreeOperator<double> &);
} // namespace lobatto::internal
