#include "multigrid/direct_solver.h"

#include "backend/elementwise/constraint_entries.h"
#include "backend/elementwise/solver_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "base/lapack.h"
#include "multigrid/null_space.h"
#include "operators/assembly.h"

#include <numeric>

namespace lobatto::internal
{
namespace
{
std::function<void(double *)> sparse_solver(const Index n, std::vector<MatrixEntry> entries)
{
  // Above what cancels through the thickness of a free body, and below a held one's bending.
  constexpr double shift = 2e-13, round_off = shift;
  // Rigid motions of a few loose parts. Each takes a vector, and some solves to find.
  constexpr Size max_null_vectors = 60;
  std::vector<double> diagonal(n);
  for (auto &[row, column, value] : entries)
    if (row == column) {
      diagonal[row] += value;
      value *= 1 + shift;
    }
  const std::function<void(double *)> solve = factorise_sparse(n, std::move(entries));
  NullSpace null_space(std::move(diagonal));
  null_space.find(solve, shift, round_off, max_null_vectors);
  return [solve, null_space = std::move(null_space)](double *x) {
    null_space.remove_from_residual(x);
    solve(x);
    null_space.remove_from_solution(x);
  };
}

std::function<void(double *)> lu_solver(const int n, const std::vector<MatrixEntry> &entries)
{
  // A singular matrix then gives a large, but harmless, part in its null space.
  constexpr double shift = 1e-11;
  std::vector<double> factor(Size(n) * n);
  for (const auto &[row, column, value] : entries)
    factor[Size(column) * n + row] += row == column ? (1 + shift) * value : value;
  std::vector<int> pivots(n);
  int info = 0;
  dgetrf_(&n, &n, factor.data(), &n, pivots.data(), &info);
  require(info == 0, "The operator is singular on multigrid's coarsest level. Physics with a "
                     "pressure must declare saddle_point.");
  return [n, factor = std::move(factor), pivots](double *x) {
    const int one = 1;
    int ignored = 0;
    dgetrs_("N", &n, &one, factor.data(), &n, pivots.data(), x, &n, &ignored, 1);
  };
}

/// The whole matrix, on each rank that is a `taker`. Collective.
std::vector<MatrixEntry> all_entries(const Communicator &ranks, std::vector<MatrixEntry> entries,
                                     const bool taker)
{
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
class DirectSolver final : public LinearMap<Number>
{
public:
  explicit DirectSolver(CoarseSystem system)
      : LinearMap<Number>(system.layout, system.layout), layout(*system.layout),
        backend(layout.backend()), n(layout.communicator.sum(GlobalIndex(system.unknowns.size())))
  {
    const Communicator &ranks = layout.communicator;
    const std::vector<Index> &unknowns = system.unknowns;
    const auto first = static_cast<Index>(ranks.offset(unknowns.size()));
    on_several_ranks = ranks.n_ranks_with(!unknowns.empty()) > 1;
    std::vector<MatrixEntry> entries =
        all_entries(ranks, std::move(system.entries), !unknowns.empty());

    ranks.agree([&] {
      std::vector<unsigned char> flags(layout.n_owned, 1);
      for (const Index position : unknowns)
        flags[position] = 0;
      is_known = {backend, flags};
      positions = {backend, unknowns};
      whole_rhs = Buffer<double>(backend, on_several_ranks || !unknowns.empty() ? n : 0);
      if (!unknowns.empty())
        factorise(system.factor, std::move(entries), first);
    });
  }

  void multiply(Number *x, const Number *rhs) override
  {
    const Size n_own = positions.size();
    if (on_several_ranks)
      whole_rhs.set_zero();
    for_each(backend, n_own,
             MoveEntries<double, Number>{whole_rhs.data(), rows.data(), rhs, positions.data()});
    if (on_several_ranks || solve_on_host) {
      std::vector<double> host = whole_rhs.download();
      if (on_several_ranks)
        layout.communicator.sum(host.data(), n);
      if (solve_on_host)
        solve_on_host(host.data());
      backend.upload(whole_rhs.data(), host.data(), sizeof(double) * n);
    }
    for_each(backend, layout.n_owned, StartSums<Number>{{}, x, rhs, is_known.data()});
    if (solve_on_host)
      return for_each(
          backend, n_own,
          MoveEntries<Number, double>{x, positions.data(), whole_rhs.data(), rows.data()});
    constexpr Size strip = DenseProduct<Number>::columns_per_item;
    for_each(backend, n_own * ((n + strip - 1) / strip),
             DenseProduct<Number>{inverse.data(), n_own, n, whole_rhs.data(), x, positions.data()});
  }

private:
  void factorise(const CoarseSystem::Factor factor, std::vector<MatrixEntry> entries,
                 const Index first)
  {
    std::vector<Index> own_rows(positions.size());
    if (factor != CoarseSystem::Factor::band) {
      std::iota(own_rows.begin(), own_rows.end(), first);
      rows = {backend, own_rows};
      solve_on_host = factor == CoarseSystem::Factor::lu ? lu_solver(int(n), entries)
                                                         : sparse_solver(n, std::move(entries));
      return;
    }
    const auto band = std::make_shared<const BandFactor>(n, entries);
    std::copy_n(&band->band_rows[first], own_rows.size(), own_rows.begin());
    rows = {backend, own_rows};
    if (backend.gpu() != nullptr)
      inverse = band->invert(backend, rows);
    else
      solve_on_host = [band](double *x) { band->solve(x); };
  }

  const VectorLayout &layout;
  Backend &backend;
  Size n;
  bool on_several_ranks = false;
  // One of the two. The inverse is [row][this rank's unknown].
  std::function<void(double *)> solve_on_host;
  Buffer<double> inverse;
  // For each of this rank's unknowns: where it is in a vector, and in the factor.
  Buffer<Index> positions, rows;
  Buffer<unsigned char> is_known;
  Buffer<double> whole_rhs;
};
} // namespace

CoarseSystem coarse_system(const MatrixFreeOperator<double> &matrix)
{
  const FunctionSpace &space = *matrix.space;
  constexpr GlobalIndex limit = 20000;
  require(space.restriction.n_unknowns <= limit, "The coarsest level has ",
          space.restriction.n_unknowns, " unknowns, but the dense solver takes at most ", limit,
          ". Use AMG.");
  const bool is_symmetric = matrix.is_symmetric();
  CoarseSystem system{
      space.layout(), {}, {}, is_symmetric ? CoarseSystem::Factor::band : CoarseSystem::Factor::lu};
  const OnHost is_constrained(space.backend(), space.restriction.is_constrained);
  for (Index position = 0; position < space.n_owned(); ++position)
    if (is_constrained[position] == 0)
      system.unknowns.push_back(position);
  const std::vector<GlobalIndex> numbers = number_globally(space, system.unknowns);
  space.communicator().agree([&] {
    const Size width = space.numbering.n_cell_dofs();
    system.entries.reserve(space.mesh->n_cells() * width * (width + 1) / 2);
    assemble_entries(matrix, numbers,
                     [&](const std::vector<GlobalIndex> &rows, const double *entry) {
                       for (const GlobalIndex row : rows)
                         for (const GlobalIndex column : rows)
                           if (const double value = *entry++; row >= column || !is_symmetric)
                             system.entries.push_back({Index(row), Index(column), value});
                     });
  });
  return system;
}

template <typename Number>
std::unique_ptr<LinearMap<Number>> make_direct_solver(CoarseSystem system)
{
  return std::make_unique<DirectSolver<Number>>(std::move(system));
}

template std::unique_ptr<LinearMap<float>> make_direct_solver(CoarseSystem);
template std::unique_ptr<LinearMap<double>> make_direct_solver(CoarseSystem);
} // namespace lobatto::internal
