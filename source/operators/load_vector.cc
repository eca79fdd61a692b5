#include "operators/load_vector.h"

#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "physics/functions.h"

#include <cmath>

namespace lobatto::internal
{
namespace
{
/// dst = -Cᵀ K inhomogeneities
template <typename Number>
void lift(MatrixFreeOperator<Number> &matrix, const LoadData &load, Number *dst)
{
  const FunctionSpace &space = *matrix.space;
  if (!space.communicator().any(!load.inhomogeneities->empty()))
    return space.backend().set_zero(dst, sizeof(Number) * space.n_owned());
  matrix.require_linear("A right-hand side with boundary values");
  Buffer<Number> field;
  space.communicator().agree([&] {
    std::vector<Index> dofs;
    std::vector<Number> values;
    for (const auto &[dof, value] : *load.inhomogeneities) {
      require(std::isfinite(value), "The inhomogeneity of DoF ", space.numbering.dofs.name(dof),
              " is not finite.");
      dofs.push_back(dof);
      values.push_back(static_cast<Number>(-value));
    }
    Backend &backend = space.backend();
    const std::vector<Index> positions =
        entries_at(backend, space.restriction.positions().data(), dofs);
    field = Buffer<Number>::zeros(backend, space.n_owned());
    for_each(backend, values.size(),
             Scatter<Number>{field.data(), OnDevice(backend, values).data(),
                             OnDevice(backend, positions).data()});
  });
  matrix.evaluate_residual(dst, field.data());
}

template <typename Number>
Form<Number> form_of(const LoadData &load, const FunctionSpace &space)
{
  const PointFunction *given = &point_function<physics::Source>();
  BoundaryIntegrand fluxes{given, space.numbering.n_components};
  CellIntegrand<Number> source{
      given, evaluate_on_cells<Number>(*load.source, space, load.source->n_entries > 1)};
  evaluate_on_boundary(load.fluxes, space, fluxes);
  return {std::move(source), {std::move(fluxes)}};
}
} // namespace

template <typename Number>
void compute_load_vector(MatrixFreeOperator<Number> &matrix, const LoadData &load, Number *dst)
{
  const FunctionSpace &space = *matrix.space;
  space.require_current();
  const Index n_components = space.numbering.n_components, n_entries = load.source->n_entries;
  require(n_entries == 1 || n_entries == n_components, "The source has ", n_entries,
          " entries, but the space has ", n_components, " components.");

  const Form<Number> form = form_of<Number>(load, space);
  lift(matrix, load, dst);
  const auto halo = space.communicator().agree_on(
      [&] { return std::make_unique<Halo<Number>>(space.restriction); });
  halo->collect(dst, [&](const LocalVector<Number> &sums) {
    for (const auto &term : make_terms(space, form))
      term->add_product(Part::whole, false, {}, {0, nullptr, sums, {}});
  });
}

template void compute_load_vector(MatrixFreeOperator<float> &, const LoadData &, float *);
template void compute_load_vector(MatrixFreeOperator<double> &, const LoadData &, double *);
} // namespace lobatto::internal
