#pragma once

#include <lobatto/chebyshev.h>
#include <lobatto/operator.h>

#include <iosfwd>
#include <memory>
#include <vector>

namespace lobatto
{
namespace internal
{
template <typename Number>
class Hierarchy;
}

/// The options of `Multigrid`.
struct MultigridData
{
  enum class Precision {
    /// The V-cycle runs in float, whatever the operator's number type.
    single,
    /// The V-cycle runs in the operator's number type.
    same_as_operator
  };

  enum class CoarseSolver {
    /// Dense if the coarsest level has at most `max_dense_size` unknowns, else AMG.
    automatic,
    dense,
    amg
  };

  ChebyshevData smoother = {};

  Precision level_precision = Precision::single;

  /// The degrees below the operator's, descending to 1. If empty, each is half the one before,
  /// rounded up.
  std::vector<unsigned int> coarse_degrees = {};

  /// Whether degree 1 is followed by coarser meshes.
  bool coarsen_mesh = true;

  CoarseSolver coarse_solver = CoarseSolver::automatic;

  /// Coarsening stops at a level with at most this many unknowns.
  unsigned int max_dense_size = 1000;
};

/// One V-cycle with Chebyshev smoothing, as a preconditioner for a symmetric positive operator.
///
/// All levels are derived from the operator: lower degrees first, then coarser meshes. Neither
/// `distribute_mg_dofs` nor a multigrid hierarchy in the mesh is needed. All calls are collective.
template <typename Number>
class Multigrid : public internal::Subscriptor
{
public:
  using AdditionalData = MultigridData;

  explicit Multigrid(const Operator<Number> &matrix, const AdditionalData &data = {});

  /// After `Operator::update`: refreshes coefficients, diagonals, bounds and the coarse solver, and
  /// keeps the levels.
  void update();

  void vmult(Vector<Number> &dst, const Vector<Number> &src) const;

  template <typename HostVector>
  void vmult(HostVector &dst, const HostVector &src) const
  {
    bridge.apply(layout, dst, src, false, [&](auto &y, const auto &x) { vmult(y, x); });
  }

  template <typename AnyVector>
  void Tvmult(AnyVector &dst, const AnyVector &src) const
  {
    vmult(dst, src);
  }

  struct LevelSummary
  {
    unsigned int degree = 0;
    dealii::types::global_dof_index n_dofs = 0;
    /// The ranks that have cells on this level.
    unsigned int n_ranks = 0;
    /// The smoother's interval; zeros on the coarsest level.
    std::pair<double, double> eigenvalue_bounds = {};
    /// Device memory of all ranks.
    std::size_t bytes = 0;
    /// This level's part of one V-cycle, if it was measured.
    double seconds = 0;
    /// "Chebyshev", "dense" or "AMG".
    std::string method = {};
  };

  /// The levels, finest first. `measure_time` runs a few V-cycles.
  std::vector<LevelSummary> summary(bool measure_time = false) const;

  /// Writes `summary` as a table, on rank 0.
  void print_summary(std::ostream &out, bool measure_time = false) const;

private:
  std::shared_ptr<const internal::VectorLayout> layout;
  std::shared_ptr<internal::Hierarchy<Number>> hierarchy;
  mutable internal::HostBridge<Number> bridge;
};
} // namespace lobatto
