#pragma once

#include "operators/form.h"
#include "space/function_space.h"
#include "space/halo.h"

#include <array>
#include <optional>
#include <vector>

namespace lobatto::internal
{
/// Those of `KroneckerWork`, for one box.
template <typename Number>
void write_box_factors(const Mesh &mesh, const CellIntegrand<Number> &integrand, const Index cell,
                       Number *factors)
{
  const PointTraits &traits = integrand.function->traits(mesh.dim);
  const double *widths = mesh.shapes.widths(cell);
  double volume = 1;
  for (int d = 0; d < mesh.dim; ++d)
    volume *= widths[d];
  const double diffusion = traits.tests_gradient ? integrand.coefficients.front().on_cell(cell) : 0;
  const double reaction = traits.tests_value ? integrand.coefficients.back().on_cell(cell) : 0;
  for (int d = 0; d < mesh.dim; ++d)
    factors[d] = diffusion * volume / (widths[d] * widths[d]);
  factors[mesh.dim] = reaction * volume;
}

/// The fast path for scalar diffusion and reaction that are constant on each cell: it takes the
/// boxes, as bricks if the device has room for them. Nothing here communicates.
template <typename Number>
class KroneckerIntegral
{
public:
  /// Takes no cell if the integrand does not qualify. `space` must outlive the object.
  KroneckerIntegral(const FunctionSpace &space, const CellIntegrand<Number> &integrand);

  bool takes(const Batch &batch) const { return applies && is_box(batch.geometry); }

  void prepare_fused_products();

  void run(Part part, bool fused, const LocalVector<const Number> &source,
           Destination<Number> &destination);

  /// For each batch of bricks, whether it takes them whole.
  std::vector<bool> takes_bricks;

private:
  struct Launch
  {
    Batch batch;
    KroneckerSpec spec;
    /// For the batch's first element.
    KroneckerWork<Number> work;
    Buffer<Number> factors;
    std::optional<BrickSelection> bricks = {};
    /// Plain and fused.
    std::array<Launcher<KroneckerWork, Number>, 2> launchers = {};
  };

  const Launcher<KroneckerWork, Number> &launcher(Launch &launch, bool fused) const;

  /// Returns whether the device can take them.
  bool add_bricks(const CellIntegrand<Number> &integrand, const BrickBatch &batch);

  const FunctionSpace &space;
  bool applies;
  /// The shortest first, so that they end in the shadow of the others.
  std::vector<Launch> launches;
};
} // namespace lobatto::internal
