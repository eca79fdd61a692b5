#include "operators/form_views.h"

#include <cmath>

namespace lobatto::internal
{
namespace
{
void keep_components(BoundaryIntegrand &integrand, const int dim, const Index first,
                     const Index count)
{
  const PointTraits &traits = integrand.traits(dim);
  const Size n_inputs = traits.n_inputs;
  if (traits.n_components > 1 && count < integrand.n_components)
    integrand.function = &view_of(*integrand.function, larger(1, dim - 1),
                                  {ViewKind::block, int(first), int(count)});
  else if (integrand.n_entries > n_inputs) {
    const std::vector<double> all = std::exchange(integrand.values, {});
    for (const double *point = all.data(); point != all.data() + all.size();
         point += integrand.n_entries)
      integrand.values.insert(integrand.values.end(), point + first * n_inputs,
                              point + (first + count) * n_inputs);
    integrand.n_entries = count * n_inputs;
  }
  integrand.n_components = count;
}

/// The side of a cube of each cell's volume, over the degree.
std::vector<double> node_distances(const FunctionSpace &space)
{
  std::vector<double> distances(space.mesh->n_cells());
  for (Index cell = 0; cell < distances.size(); ++cell)
    distances[cell] = std::pow(space.mesh->volume_at_centre(cell), 1. / space.dim()) /
                      larger(1, space.basis.degree());
  return distances;
}

template <typename Number>
CellIntegrand<Number> viewed(CellIntegrand<Number> integrand, const int dim, const ViewKind kind,
                             const std::initializer_list<double> further_inputs)
{
  integrand.function = &view_of(*integrand.function, dim, {kind});
  for (const double input : further_inputs)
    integrand.coefficients.push_back({CoefficientEntry<Number>::Varies::never, input});
  return integrand;
}
} // namespace

template <typename Number>
Form<Number> transposed_form(Form<Number> form, const int dim)
{
  if (!form.symmetric)
    form.cells.function = &view_of(*form.cells.function, dim, {ViewKind::transpose});
  for_face_integrands(form, [&](auto &integrand) {
    if (!integrand.traits(dim).symmetric)
      integrand.function = &view_of(*integrand.function, larger(1, dim - 1), {ViewKind::transpose});
  });
  return form;
}

template <typename Number>
Form<Number> block_of_form(Form<Number> form, const int dim, const Index first, const Index count)
{
  if (form.cells.function->traits(dim).n_components > int(count))
    form.cells.function =
        &view_of(*form.cells.function, dim, {ViewKind::block, int(first), int(count)});
  for (CoefficientEntry<Number> &entry : form.cells.coefficients)
    entry.entry += first * entry.component_step;
  for (BoundaryIntegrand &integrand : std::exchange(form.boundary, {}))
    if (first < integrand.n_components) {
      keep_components(integrand, dim, first, std::min(count, integrand.n_components - first));
      form.boundary.push_back(std::move(integrand));
    }
  for (auto *integrands : {&form.fluxes.integrands, &form.fluxes.on_dirichlet})
    for (FaceIntegrand<Number> &integrand : *integrands) {
      const int n_traces = 2 * int(integrand.n_kinds);
      if (integrand.traits(dim).n_components > n_traces * int(count))
        integrand.function =
            &view_of(*integrand.function, larger(1, dim - 1),
                     {ViewKind::block, n_traces * int(first), n_traces * int(count)});
      for (CoefficientEntry<Number> &entry : integrand.coefficients)
        entry.entry += first * entry.component_step;
    }
  return form;
}

template <typename Number>
Form<Number> schur_form(const Form<Number> &form, const int dim, const double factor)
{
  return {viewed(form.cells, dim, ViewKind::schur, {factor}), {}, true};
}

template <typename Number>
Form<Number> flow_scales_form(const Form<Number> &form, const int dim, const double of_wind,
                              const double of_viscosity)
{
  return {viewed(form.cells, dim, ViewKind::flow_scales, {of_wind, of_viscosity}), {}, true};
}

template <typename Number>
Form<Number> with_grad_div(Form<Number> form, const int dim, const double gamma)
{
  form.cells = viewed(std::move(form.cells), dim, ViewKind::grad_div, {gamma});
  return form;
}

bool is_convective(const PointTraits &traits)
{
  return !traits.symmetric && ((traits.reads_gradient && traits.tests_value) ||
                               (traits.reads_value && traits.tests_gradient));
}

template <typename Number>
void add_streamline_diffusion(CellIntegrand<Number> &integrand, const FunctionSpace &space,
                              const double factor)
{
  using Varies = typename CoefficientEntry<Number>::Varies;
  integrand.function = &view_of(*integrand.function, space.dim(), {ViewKind::streamline});
  integrand.coefficients.push_back({Varies::by_cell, 0, node_distances(space)});
  integrand.coefficients.push_back({Varies::never, factor});
}

template <typename Number>
void remove_streamline_diffusion(CellIntegrand<Number> &integrand)
{
  integrand.function = integrand.function->inner;
  integrand.coefficients.resize(integrand.coefficients.size() - 2);
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template Form<Number> transposed_form(Form<Number>, int);                                        \
  template Form<Number> block_of_form(Form<Number>, int, Index, Index);                            \
  template Form<Number> schur_form(const Form<Number> &, int, double);                             \
  template Form<Number> flow_scales_form(const Form<Number> &, int, double, double);               \
  template Form<Number> with_grad_div(Form<Number>, int, double);                                  \
  template void add_streamline_diffusion(CellIntegrand<Number> &, const FunctionSpace &, double);  \
  template void remove_streamline_diffusion(CellIntegrand<Number> &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
