#include "multigrid/scaled_cycle.h"

#include "algebra/norms.h"
#include "algebra/sums.h"
#include "backend/elementwise/descent_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "multigrid/stages.h"

#include <chrono>
#include <cmath>
#include <utility>

namespace lobatto::internal
{
namespace
{
template <typename Number, typename StageNumber>
class ScaledCycle final : public AnyCycle<Number>
{
  using Vectors = typename CgPasses<Number>::Vectors;

public:
  ScaledCycle(const std::vector<Level> &levels, const MultigridData &options,
              std::vector<LevelParts<StageNumber>> parts = {})
      : levels(levels), options(options), finest(*levels[0].space), backend(finest.backend()),
        builder(levels, options, std::move(parts)), cycle(builder.cycle),
        may_decline(!std::is_same_v<Number, StageNumber> &&
                    options.level_precision == MultigridData::Precision::automatic)
  {
  }

  bool build(const Form<Number> &form) override { return builder.build(form, may_decline); }

  std::unique_ptr<AnyCycle<Number>> successor() const override
  {
    return std::make_unique<ScaledCycle>(levels, options, builder.parts);
  }

  void apply(Number *dst, const Number *src) override
  {
    finest.require_current();
    load_scaled(src);
    run();
    for_each(backend, finest.n_owned(), ScaledCopy<Number, StageNumber>{dst, result, 1 / scale});
  }

  // In CG, the copies into and out of the stages' precision are part of other passes.

  void start(const Vectors &vectors, const double norm) override
  {
    finest.require_current();
    scale = scale_for(norm);
    for_each(backend, finest.n_owned(), ScaledCopy<StageNumber, Number>{rhs(), vectors.r, scale});
    next_scale = scale;
    waiting_step = 0;
  }

  double precondition(const Vectors & /*vectors*/) override
  {
    run();
    return sum_over(*finest.layout(), Dot<StageNumber>{{}, rhs(), result}) / scale / scale;
  }

  void turn(const Vectors &vectors, const double beta) override
  {
    if (beta == 0 && waiting_step == 0)
      return for_each(backend, finest.n_owned(),
                      ScaledCopy<Number, StageNumber>{vectors.p, result, 1 / scale});
    for_each(backend, finest.n_owned(),
             StepAndTurn<Number, StageNumber>{vectors.x, vectors.p, result,
                                              std::exchange(waiting_step, 0), 1 / scale, beta});
  }

  double descend(const Vectors &vectors, const double alpha, const double step) override
  {
    waiting_step = step;
    scale = next_scale;
    const double norm = std::sqrt(
        sum_over(*finest.layout(),
                 DescendAndCopy<Number, StageNumber>{
                     {}, vectors.r, rhs(), vectors.product, static_cast<Number>(alpha), scale}));
    next_scale = scale_for(norm);
    // The largest entry is within 2^8 of what `scale_for` takes it for.
    if (std::abs(std::ilogb(next_scale) - std::ilogb(scale)) > tolerated_exponent - 8)
      for_each(backend, finest.n_owned(),
               ScaledCopy<StageNumber, Number>{rhs(), vectors.r, scale = next_scale});
    return norm;
  }

  void finish(const Vectors &vectors) override
  {
    if (waiting_step != 0)
      for_each(backend, finest.n_owned(),
               StepAndTurn<Number, StageNumber>{vectors.x, vectors.p, nullptr,
                                                std::exchange(waiting_step, 0), 0, 0});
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
  static constexpr int tolerated_exponent = 24;

  StageNumber *rhs() { return cycle.vectors[0]->rhs.data(); }

  void run()
  {
    // The first cycle compiles and allocates, which cannot be recorded.
    if (++n_cycles == 2 && builder.stays_on_device())
      replay = backend.record([this] { result = cycle.run(); });
    if (replay)
      replay();
    else
      result = cycle.run();
  }

  double scale_for(const double norm) const
  {
    return normalising_factor(norm / std::pow(double(finest.layout()->size), 0.25));
  }

  /// Residuals of a mesh in micrometres soon fall below float's range. A power of two brings them
  /// near 1 without rounding, and the last one usually still does.
  void load_scaled(const Number *src)
  {
    const double largest = finest.communicator().max(
        reduce(backend, finest.n_owned(),
               ScaledCopyAndLargest<StageNumber, Number>{{}, rhs(), src, scale})[0]);
    if (!std::isnormal(largest) ||
        std::abs(std::ilogb(largest) + std::ilogb(scale)) <= tolerated_exponent)
      return;
    scale = normalising_factor(largest);
    for_each(backend, finest.n_owned(), ScaledCopy<StageNumber, Number>{rhs(), src, scale});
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

  const std::vector<Level> &levels;
  MultigridData options;
  const FunctionSpace &finest;
  Backend &backend;
  StageBuilder<StageNumber> builder;
  VCycle<StageNumber> &cycle;
  bool may_decline;

  double scale = 1, next_scale = 1;
  /// Along p, which x has not made yet.
  double waiting_step = 0;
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
