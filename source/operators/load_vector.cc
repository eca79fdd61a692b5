#include "operators/load_vector.h"

#include "base/fail.h"
#include "operators/fluxes.h"
#include "physics/functions.h"
#include "space/faces.h"

namespace lobatto::internal
{
template <typename Number>
void lift(MatrixFreeOperator<Number> &matrix, const DeviceInhomogeneities &inhomogeneities,
          Number *dst)
{
  const FunctionSpace &space = *matrix.space;
  if (inhomogeneities.are_zero())
    return space.backend().set_zero(dst, sizeof(Number) * space.n_owned());
  matrix.require_linear("A right-hand side with boundary values");
  Buffer<Number> field = space.layout()->template allocate<Number>();
  field.set_zero();
  inhomogeneities.add_to(field.data(), -1);
  matrix.evaluate_residual(dst, field.data());
}

template <typename Number>
void add_load(const MatrixFreeOperator<Number> &matrix, const CoefficientSource &source,
              const BoundarySources &data, Number *dst)
{
  const FunctionSpace &space = *matrix.space;
  space.require_current();
  const Index n_components = space.numbering.n_components;
  require(source.n_entries == 1 || source.n_entries == n_components, "The source has ",
          source.n_entries, " entries, but the space has ", n_components, " components.");

  const Index n_on_faces = n_components_on_faces(space);
  const PointFunction *given = &point_function<physics::Source>();
  Form<Number> form{{given, evaluate_on_cells<Number>(source, space, source.n_entries > 1)},
                    {{given, n_on_faces, n_on_faces}}};
  BoundarySources fluxes, values;
  for (const auto &entry : data)
    (matrix.form().fluxes.dirichlet_ids.count(entry.first) > 0 ? values : fluxes).push_back(entry);
  evaluate_on_boundary(fluxes, space, form.boundary[0]);
  form.fluxes.integrands = load_of_values(matrix.form().fluxes, space, values);
  const auto halo = space.communicator().agree_on(
      [&] { return std::make_unique<Halo<Number>>(space.restriction); });
  halo->collect(dst, [&](const LocalVector<Number> &sums) {
    for (const auto &term : make_terms(space, form))
      term->add_product(Part::whole, false, {}, {0, nullptr, sums, {}});
  });
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template void lift(MatrixFreeOperator<Number> &, const DeviceInhomogeneities &, Number *);       \
  template void add_load(const MatrixFreeOperator<Number> &, const CoefficientSource &,            \
                         const BoundarySources &, Number *);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
