#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lobatto
{
/// The options of `tridiagonal_eigenvalues`. Without a selection, all eigenvalues are computed.
struct BisectionData
{
  /// `{first, end}` selects the eigenvalues with first ≤ index < end. The smallest has index 0.
  std::optional<std::pair<std::size_t, std::size_t>> index_range = {};

  /// `{lower, upper}` selects those with lower < λ ≤ upper. Either end may be infinite.
  std::optional<std::pair<double, double>> interval = {};

  /// The absolute error that is allowed. Whatever it is, an error of a few ε‖T‖ may remain.
  double tolerance = 0;
};

/// The options of `Chebyshev`.
struct ChebyshevData
{
  enum class Kind { first, fourth };

  /// The degree of the error polynomial. `step` makes this many products, and `vmult` one fewer.
  unsigned int degree = 4;

  /// The fourth kind needs no lower bound, and smooths better for the same work.
  Kind kind = Kind::fourth;

  /// The upper bound is 1.1 times the largest Ritz value after this many Lanczos steps. Multigrid
  /// runs them on one cell where all cells of a level are alike.
  unsigned int n_lanczos_steps = 15;

  /// The upper bound to use, if positive. No Lanczos step is made then.
  double max_eigenvalue = 0;

  /// The lower bound, if positive. This and the next are for the first kind only.
  double min_eigenvalue = 0;

  /// Otherwise the lower bound is the upper one divided by this.
  double smoothing_range = 20;
};

/// The options of `Multigrid`.
struct MultigridData
{
  enum class Precision {
    /// Float, unless the operator is out of float's range or too nearly singular for it.
    automatic,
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

  /// What the Chebyshev iteration of a level inverts.
  enum class Smoothing {
    /// Chosen for each level from its cells and coefficients. Hard levels may also get another
    /// degree and kind, if `smoother` has the default ones.
    automatic,
    diagonal,
    /// Tridiagonal systems along chains of stretched cells, or along a strong direction.
    lines,
    /// An approximation of each cell's block, by fast diagonalisation.
    cells,
    /// One iteration for each.
    lines_and_cells
  };

  /// How the levels go on.
  enum class Coarsening {
    automatic,
    /// Lower degrees, then coarser meshes as far as there are any.
    geometric,
    /// Lower degrees, then algebraic levels.
    algebraic,
    /// For thin bodies: one coarse level, quadratic through the thickness, and solved directly.
    through_thickness
  };

  /// An operator that is not symmetric takes only the `degree`, as its number of GMRES steps.
  ChebyshevData smoother = {};

  Precision level_precision = Precision::automatic;

  /// The degrees below the operator's, descending to 1. If empty, each is half the one before,
  /// rounded up.
  std::vector<unsigned int> coarse_degrees = {};

  /// Whether degree 1 is followed by coarser meshes.
  bool coarsen_mesh = true;

  CoarseSolver coarse_solver = CoarseSolver::automatic;

  /// The mesh is coarsened until a level has at most this many unknowns.
  unsigned int max_dense_size = 1000;

  /// A coarse level with fewer DoFs than this for each rank gathers onto fewer ranks before it
  /// is coarsened further. 0 stands for 1,000 on the CPU and 100,000 on a GPU.
  unsigned int min_dofs_per_rank = 0;

  Smoothing smoothing = Smoothing::automatic;

  Coarsening coarsening = Coarsening::automatic;

  /// Whether a lower degree fixes each DoF whose function is not zero at a fixed DoF.
  bool respect_fixed_dofs = true;
};

/// One row of `Multigrid::summary`.
struct LevelSummary
{
  unsigned int degree = 0;
  std::uint64_t n_dofs = 0;
  /// The ranks that have cells on this level.
  unsigned int n_ranks = 0;
  /// The smoother's interval; zeros on the coarsest level.
  std::pair<double, double> eigenvalue_bounds = {};
  /// Device memory of all ranks.
  std::size_t bytes = 0;
  /// This level's part of one V-cycle, if it was measured.
  double seconds = 0;
  /// "Chebyshev" or "GMRES"; on the last level "dense", "AMG" or "direct".
  std::string method = {};
  bool in_float = false;
  /// What Chebyshev inverts here: "diagonal", "lines", "cells" or "lines and cells". Empty under a
  /// direct solver.
  std::string smoothing = {};
  unsigned int smoother_degree = 0;
  /// What set-up measured that led to these choices. Empty on a well-shaped level.
  std::string reason = {};
  /// For "AMG": the unknowns of its coarser levels, whose memory and time count toward this row.
  std::vector<std::uint64_t> algebraic_sizes = {};
  /// Where the fields have their own cycles: "velocity", "pressure", or the components.
  std::string field = {};
};
} // namespace lobatto
