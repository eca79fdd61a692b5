#include "solvers/v_cycle.h"

#include "backend/elementwise/solver_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "solvers/chebyshev_iteration.h"
#include "solvers/coarse_solver.h"
#include "solvers/float_limits.h"
#include "solvers/spread_vector.h"
#include "solvers/transfer.h"

#include <chrono>
#include <cmath>

namespace lobatto::internal
{
namespace
{
template <typename Number, typename LevelNumber>
class VCycle final : public Cycle<Number>
{
public:
  VCycle(const std::vector<LinkedLevel> &levels, const MultigridData &options)
      : options(options), backend(levels[0].level->backend()),
        ranks(levels[0].level->communicator())
  {
    for (const LinkedLevel &link : levels)
      stages.push_back({link});
  }

  bool update(const LevelOperator<Number> &matrix) override
  {
    replay = nullptr;
    n_cycles = 0;
    const Size last = stages.size() - 1;
    for (Size s = 0; s < last; ++s)
      accounted_to(stages[s], [&] { update_matrix(s, matrix); });
    LevelOperator<double> coarsest(stages[last].level, integrand_for<double>(last, matrix));

    std::optional<FloatLimits> limits;
    if (may_decline() && !limits.emplace(coarsest).hold_magnitudes())
      return false;
    const bool is_first = coarse_solver == nullptr;
    for (Size s = 0; s <= last; ++s)
      accounted_to(stages[s], [&] {
        if (s < last)
          stages[s].smoother =
              std::make_unique<ChebyshevIteration<LevelNumber>>(stages[s].matrix, options.smoother);
        else
          update_coarse_solver(coarsest);
      });
    if constexpr (std::is_same_v<LevelNumber, float>)
      if (limits && !limits->resolve_softest_mode(*coarse_solver, *stages[0].level))
        return false;
    for (Size s = 0; is_first && s <= last; ++s)
      accounted_to(stages[s], [&] { add_transfer_and_vectors(s); });
    return true;
  }

  void apply(Number *dst, const Number *src) override
  {
    stages[0].level->require_current();
    load_scaled(src);
    // The first cycle compiles and allocates, which cannot be recorded.
    if (++n_cycles == 2 && ranks.size() == 1 && coarse_solver->stays_on_device())
      replay = backend.record([this] { result = cycle(0); });
    if (replay)
      replay();
    else
      result = cycle(0);
    for_each(backend, stages[0].rhs.size(),
             ScaledCopy<Number, LevelNumber>{dst, result, 1 / scale});
  }

  std::vector<LevelSummary> summary(const bool measure_time) override
  {
    std::vector<LevelSummary> rows;
    for (Size s = 0; s < stages.size(); ++s) {
      const Stage &stage = stages[s];
      const Level &level = *stage.level;
      rows.push_back(
          {static_cast<unsigned int>(level.space.basis.degree()), level.layout->size,
           static_cast<unsigned int>(ranks.count(level.space.n_cells() > 0 ? 1 : 0)),
           stage.smoother ? stage.smoother->bounds() : std::pair(0., 0.),
           ranks.count(level.bytes + (stage.gathering ? stage.spread->bytes : 0) + stage.bytes),
           measure_time ? seconds_from(s) : 0, stage.smoother ? "Chebyshev" : coarse_solver->name(),
           std::is_same_v<LevelNumber, float>});
    }
    for (Size s = 0; s + 1 < rows.size(); ++s)
      rows[s].seconds = std::max(0., rows[s].seconds - rows[s + 1].seconds);
    return rows;
  }

private:
  struct Stage : LinkedLevel
  {
    // All but the last stage have these.
    std::shared_ptr<LevelOperator<LevelNumber>> matrix = nullptr;
    std::unique_ptr<ChebyshevIteration<LevelNumber>> smoother = nullptr;
    /// To the next stage.
    std::unique_ptr<Transfer<LevelNumber>> transfer = nullptr;

    /// With a gathering, what the transfer of the stage before reads and writes.
    std::unique_ptr<SpreadVector<LevelNumber>> spread_vector = nullptr;
    Buffer<LevelNumber> rhs = {}, x = {}, spare = {};
    std::size_t bytes = 0;
  };

  /// Returns where the approximate solution for `stages[s].rhs` is.
  const LevelNumber *cycle(const Size s)
  {
    Stage &stage = stages[s];
    const LevelNumber *rhs = stage.rhs.data();
    LevelNumber *x = stage.x.data(), *spare = stage.spare.data();
    if (s + 1 == stages.size()) {
      coarse_solver->solve(x, rhs);
      return x;
    }
    stage.smoother->iterate(x, spare, rhs, true);
    stage.matrix->multiply_and_update({spare, rhs}, x);
    LevelNumber *coarse_rhs = stages[s + 1].rhs.data();
    SpreadVector<LevelNumber> *spread = stages[s + 1].spread_vector.get();
    stage.transfer->restrict_to(spread != nullptr ? spread->data() : coarse_rhs, spare);
    if (spread != nullptr)
      spread->gather_into(coarse_rhs);
    const LevelNumber *correction = cycle(s + 1);
    stage.transfer->prolongate_and_add(x, spread != nullptr ? spread->spread_from(correction)
                                                            : correction);
    stage.smoother->iterate(x, spare, rhs, false);
    return x;
  }

  bool may_decline() const
  {
    return !std::is_same_v<Number, LevelNumber> &&
           options.level_precision == MultigridData::Precision::automatic;
  }

  /// Residuals of a mesh in micrometres soon fall below float's range. A power of two brings them
  /// near 1 without rounding, and the last one usually still does.
  void load_scaled(const Number *src)
  {
    Buffer<LevelNumber> &rhs = stages[0].rhs;
    const double largest =
        ranks.max(reduce(backend, rhs.size(),
                         ScaledCopyAndLargest<LevelNumber, Number>{{}, rhs.data(), src, scale})[0]);
    constexpr int tolerated_exponent = 24;
    if (!std::isnormal(largest) ||
        std::abs(std::ilogb(largest) + std::ilogb(scale)) <= tolerated_exponent)
      return;
    scale = std::ldexp(1., -std::ilogb(largest));
    for_each(backend, rhs.size(), ScaledCopy<LevelNumber, Number>{rhs.data(), src, scale});
  }

  template <typename Target>
  Integrand<Target> integrand_for(const Size s, const LevelOperator<Number> &matrix) const
  {
    const Stage &stage = stages[s];
    Integrand<Target> integrand = ranks.agree_on([&] {
      return s == 0 ? average_integrand<Target>(matrix.integrand(), *stage.level, *stage.level,
                                                stage.first_child)
                    : average_integrand<Target>(stages[s - 1].matrix->integrand(),
                                                *stages[s - 1].level, *stage.spread,
                                                stage.first_child);
    });
    if (stage.gathering)
      return gather_integrand(std::move(integrand), *stage.gathering, *stage.spread, *stage.level);
    return integrand;
  }

  /// The finest level has a copy too, so that the cycle stays as it is when the operator changes.
  void update_matrix(const Size s, const LevelOperator<Number> &matrix)
  {
    Stage &stage = stages[s];
    Integrand<LevelNumber> integrand = integrand_for<LevelNumber>(s, matrix);
    if (stage.matrix)
      stage.matrix->replace_integrand(std::move(integrand));
    else
      stage.matrix =
          std::make_shared<LevelOperator<LevelNumber>>(stage.level, std::move(integrand));
  }

  void update_coarse_solver(LevelOperator<double> &coarsest)
  {
    using Choice = MultigridData::CoarseSolver;
    const std::shared_ptr<const Level> &level = coarsest.level();
    const bool dense = options.coarse_solver == Choice::automatic
                           ? level->n_unknowns <= options.max_dense_size
                           : options.coarse_solver == Choice::dense;
    coarse_solver = dense || level->n_unknowns == 0 ? make_dense_solver<LevelNumber>(coarsest)
                                                    : make_amg_solver<LevelNumber>(coarsest);
  }

  void add_transfer_and_vectors(const Size s)
  {
    Stage &stage = stages[s];
    if (s + 1 < stages.size())
      stage.transfer = std::make_unique<Transfer<LevelNumber>>(*stage.level, *stages[s + 1].spread,
                                                               stages[s + 1].first_child);
    if (stage.gathering)
      stage.spread_vector = std::make_unique<SpreadVector<LevelNumber>>(
          *stage.spread, *stage.gathering, *stage.level);
    ranks.agree([&] {
      for (Buffer<LevelNumber> *vector : {&stage.rhs, &stage.x, &stage.spare})
        *vector = Buffer<LevelNumber>::zeros(backend, stage.level->n_owned());
    });
  }

  template <typename Work>
  void accounted_to(Stage &stage, const Work &work)
  {
    const std::size_t before = backend.allocated_bytes();
    work();
    stage.bytes += backend.allocated_bytes() - before;
  }

  double seconds_from(const Size s)
  {
    constexpr int n_repeats = 5;
    cycle(s);
    backend.synchronize();
    const auto start = std::chrono::steady_clock::now();
    for (int repeat = 0; repeat < n_repeats; ++repeat)
      cycle(s);
    backend.synchronize();
    return ranks.max(
               std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()) /
           n_repeats;
  }

  MultigridData options;
  Backend &backend;
  const Communicator &ranks;
  std::vector<Stage> stages;
  std::unique_ptr<CoarseSolver<LevelNumber>> coarse_solver;

  double scale = 1;
  const LevelNumber *result = nullptr;
  Size n_cycles = 0;
  std::function<void()> replay;
};
} // namespace

template <typename Number, typename LevelNumber>
std::unique_ptr<Cycle<Number>> make_v_cycle(const std::vector<LinkedLevel> &levels,
                                            const MultigridData &options)
{
  return std::make_unique<VCycle<Number, LevelNumber>>(levels, options);
}

#define LOBATTO_INSTANTIATE(Number, LevelNumber)                                                   \
  template std::unique_ptr<Cycle<Number>> make_v_cycle<Number, LevelNumber>(                       \
      const std::vector<LinkedLevel> &, const MultigridData &);
LOBATTO_INSTANTIATE(float, float)
LOBATTO_INSTANTIATE(double, float)
LOBATTO_INSTANTIATE(double, double)
} // namespace lobatto::internal
