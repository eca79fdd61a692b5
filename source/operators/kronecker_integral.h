#pragma once

#include "operators/form.h"
#include "space/function_space.h"
#include "space/halo.h"

#include <array>
#include <vector>

namespace lobatto::internal
{
/// The fast path for scalar diffusion and reaction that are constant on each cell: it takes the
/// Cartesian cells, as bricks if the coefficients are constant on those too and the device has
/// room for them. Nothing here communicates.
template <typename Number>
class KroneckerIntegral
{
public:
  /// Takes no cell if the integrand does not qualify. `space` must outlive the object.
  KroneckerIntegral(const FunctionSpace &space, const CellIntegrand<Number> &integrand);

  bool takes(const Batch &batch) const { return applies && batch.geometry == Geometry::cartesian; }

  /// The positions below this are touched by one cell or brick each.
  Index n_exclusive() const { return exclusive; }

  void prepare_fused_products();

  void run(Part part, bool fused, const LocalVector<const Number> &source,
           const Destination<Number> &destination);

private:
  /// Consecutive cells or bricks.
  struct Launch
  {
    Batch batch;
    int cells_per_side;
    /// For the batch's first element.
    KroneckerWork<Number> work;
    /// Indices, and inner DoFs, for each element.
    Size n_indices, n_inner;
    /// Plain and fused.
    std::array<Launcher<KroneckerWork, Number>, 2> launchers = {};
  };

  const Launcher<KroneckerWork, Number> &launcher(Launch &launch, bool fused) const;
  const Number *upload_factors(const CellIntegrand<Number> &integrand, const Index *cells,
                               Size n_cells);
  void add_bricks(const CellIntegrand<Number> &integrand);

  const FunctionSpace &space;
  bool applies;
  Index exclusive;
  std::vector<Buffer<Number>> factors;
  std::vector<Launch> launches;
};
} // namespace lobatto::internal
