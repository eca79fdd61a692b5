#include "multigrid/scaled_cycle.h"

#include "algebra/norms.h"
#include "backend/elementwise/solver_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "multigrid/stages.h"

#include <chrono>
#include <cmath>

namespace lobatto::internal
{
namespace
{
template <typename Number, typename StageNumber>
class ScaledCycle final : public AnyCycle<Number>
{
public:
  ScaledCycle(const std::vector<Level> &levels, const MultigridData &options)
      : finest(*levels[0].space), backend(finest.backend()), builder(levels, options),
        cycle(builder.cycle),
        may_decline(!std::is_same_v<Number, StageNumber> &&
                    options.level_precision == MultigridData::Precision::automatic)
  {
  }

  bool update(const Form<Number> &form) override
  {
    replay = nullptr;
    n_cycles = 0;
    return builder.update(form, may_decline);
  }

  void apply(Number *dst, const Number *src) override
  {
    finest.require_current();
    load_scaled(src);
    // The first cycle compiles and allocates, which cannot be recorded.
    if (++n_cycles == 2 && builder.stays_on_device())
      replay = backend.record([this] { result = cycle.run(); });
    if (replay)
      replay();
    else
      result = cycle.run();
    for_each(backend, finest.n_owned(), ScaledCopy<Number, StageNumber>{dst, result, 1 / scale});
  }

  std::vector<LevelSummary> summary(const bool measure_time) override
  {
    std::vector<LevelSummary> rows = builder.summary();
    for (Size s = 0; measure_time && s < rows.size(); ++s)
      rows[s].seconds = seconds_from(s);
    for (Size s = 0; s + 1 < rows.size(); ++s)
      rows[s].seconds = std::max(0., rows[s].seconds - rows[s + 1].seconds);
    return rows;
  }

private:
  /// Residuals of a mesh in micrometres soon fall below float's range. A power of two brings them
  /// near 1 without rounding, and the last one usually still does.
  void load_scaled(const Number *src)
  {
    Buffer<StageNumber> &rhs = cycle.vectors[0].rhs;
    const double largest = finest.communicator().max(
        reduce(backend, rhs.size(),
               ScaledCopyAndLargest<StageNumber, Number>{{}, rhs.data(), src, scale})[0]);
    constexpr int tolerated_exponent = 24;
    if (!std::isnormal(largest) ||
        std::abs(std::ilogb(largest) + std::ilogb(scale)) <= tolerated_exponent)
      return;
    scale = normalising_factor(largest);
    for_each(backend, rhs.size(), ScaledCopy<StageNumber, Number>{rhs.data(), src, scale});
  }

  double seconds_from(const Size stage)
  {
    constexpr int n_repeats = 5;
    cycle.run(stage);
    backend.synchronize();
    const auto start = std::chrono::steady_clock::now();
    for (int repeat = 0; repeat < n_repeats; ++repeat)
      cycle.run(stage);
    backend.synchronize();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return finest.communicator().max(elapsed.count()) / n_repeats;
  }

  const FunctionSpace &finest;
  Backend &backend;
  StageBuilder<StageNumber> builder;
  VCycle<StageNumber> &cycle;
  bool may_decline;

  double scale = 1;
  const StageNumber *result = nullptr;
  Size n_cycles = 0;
  std::function<void()> replay;
};
} // namespace

template <typename Number, typename StageNumber>
std::unique_ptr<AnyCycle<Number>> make_scaled_cycle(const std::vector<Level> &levels,
                                                    const MultigridData &options)
{
  return std::make_unique<ScaledCycle<Number, StageNumber>>(levels, options);
}

#define LOBATTO_INSTANTIATE(Number, StageNumber)                                                   \
  template std::unique_ptr<AnyCycle<Number>> make_scaled_cycle<Number, StageNumber>(               \
      const std::vector<Level> &, const MultigridData &);
LOBATTO_INSTANTIATE(float, float)
LOBATTO_INSTANTIATE(double, float)
LOBATTO_INSTANTIATE(double, double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
