#include "operators/load_vector.h"

#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "physics/functions.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace lobatto::internal
{
namespace
{
/// dst = -Cᵀ K inhomogeneities
template <typename Number>
void lift(LevelOperator<Number> &matrix, const LoadData &load, Number *dst)
{
  const Level &level = *matrix.level();
  if (!level.communicator().any(!load.inhomogeneities.empty()))
    return level.backend().set_zero(dst, sizeof(Number) * level.n_owned());
  matrix.require_linear("A right-hand side with boundary values");
  Buffer<Number> field;
  level.communicator().agree([&] {
    std::vector<Number> host(level.n_owned());
    for (const auto &[dof, value] : load.inhomogeneities) {
      require(std::isfinite(value), "The inhomogeneity of DoF ", level.space.dofs.name(dof),
              " is not finite.");
      host[level.positions[dof]] = static_cast<Number>(-value);
    }
    field = Buffer<Number>(level.backend(), host);
  });
  matrix.evaluate_residual(dst, field.data());
}

template <typename Number>
void add_integral(ElementIntegral<Number> &integral, const LocalVector<Number> &sums)
{
  integral.run(ElementTask::product, Part::whole,
               [&](ElementWork<Number> &work, Size /*place*/) { work.destination.shared = sums; });
}
} // namespace

void require_boundary_id(const Level &level, const unsigned int boundary_id)
{
  const auto &ids = level.user.boundary.ids;
  require(level.communicator().any(std::find(ids.begin(), ids.end(), boundary_id) != ids.end()),
          "The mesh has no face with boundary id ", boundary_id, ".");
}

template <typename Number>
void compute_load_vector(LevelOperator<Number> &matrix, const LoadData &load, Number *dst)
{
  const Level &level = *matrix.level();
  level.require_current();
  const Index n_components = level.space.n_components, n_entries = load.source->n_entries;
  require(n_entries == 1 || n_entries == n_components, "The source has ", n_entries,
          " entries, but the space has ", n_components, " components.");
  for (const auto &flux : load.fluxes)
    require_boundary_id(level, flux.first);

  lift(matrix, load, dst);
  std::optional<Halo<Number>> halo;
  level.communicator().agree([&] {
    halo.emplace(level);
    const PointFunction &given = point_function<physics::Source>();
    ElementIntegral<Number> cells(level.cells, &level.space.shapes, given);
    cells.coefficients =
        n_entries == 1
            ? DeviceCoefficients<Number>(level.cells,
                                         evaluate_on_cells<Number>(*load.source, level))
            : DeviceCoefficients<Number>(evaluate_at_points<Number>(*load.source, level), 1);
    add_integral(cells, halo->sums(dst));

    FaceData fluxes{{}, n_components, {}};
    for (const auto &[boundary_id, flux] : load.fluxes)
      evaluate_on_boundary(*flux, level, boundary_id, fluxes);
    FaceIntegral<Number> faces(level, fluxes, given);
    add_integral(faces.integral, halo->sums(dst));
  });
  halo->export_to(dst);
}

template void compute_load_vector(LevelOperator<float> &, const LoadData &, float *);
template void compute_load_vector(LevelOperator<double> &, const LoadData &, double *);
} // namespace lobatto::internal
