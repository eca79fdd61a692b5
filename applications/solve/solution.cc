#include "solution.h"

#include "errors.h"

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/distributed/grid_refinement.h>

#include <deal.II/fe/fe_values.h>

#include <deal.II/numerics/error_estimator.h>
#include <deal.II/numerics/vector_tools_integrate_difference.h>

#include <deque>
#include <numeric>

namespace solve
{
using namespace dealii;

namespace
{
/// deal.II flags nothing if all indicators are equal, as on one cell or for a linear solution.
template <int dim>
void flag_cells_if_none_is(Mesh<dim> &mesh, const Vector<float> &indicators, const double fraction)
{
  unsigned int n_flagged = 0;
  for (const auto &cell : mesh.active_cell_iterators())
    n_flagged += cell->is_locally_owned() && cell->refine_flag_set() ? 1 : 0;
  if (Utilities::MPI::max(n_flagged, MPI_COMM_WORLD) > 0)
    return;
  const float largest = Utilities::MPI::max(indicators.linfty_norm(), MPI_COMM_WORLD);
  for (const auto &cell : mesh.active_cell_iterators())
    if (cell->is_locally_owned() && indicators[cell->active_cell_index()] == largest &&
        n_flagged < fraction * mesh.n_locally_owned_active_cells()) {
      cell->clear_coarsen_flag();
      cell->set_refine_flag();
      ++n_flagged;
    }
}
} // namespace

template <int dim>
Integrals integrate(const Solution<dim> &solution)
{
  const FiniteElement<dim> &fe = solution.dof_handler.get_fe();
  const unsigned int degree_of_determinant = dim * solution.mapping.get_degree() - 1;
  const QGauss<dim> quadrature((fe.degree + degree_of_determinant) / 2 + 1);
  // Those of u, and those of a pressure.
  std::deque<FEValues<dim>> scalars;
  for (unsigned int base = 0; base < fe.n_base_elements(); ++base)
    scalars.emplace_back(solution.mapping, fe.base_element(base), quadrature,
                         update_values | update_JxW_values);
  Vector<double> cell_values(fe.n_dofs_per_cell());
  Integrals result{std::vector<double>(fe.n_components())};
  for (const auto &cell : solution.dof_handler.active_cell_iterators()) {
    if (!cell->is_locally_owned())
      continue;
    for (FEValues<dim> &scalar : scalars)
      scalar.reinit(typename Triangulation<dim>::cell_iterator(cell));
    cell->get_dof_values(solution.values, cell_values);
    const std::vector<double> &weights = scalars[0].get_JxW_values();
    for (unsigned int i = 0; i < fe.n_dofs_per_cell(); ++i) {
      const auto [component, shape] = fe.system_to_component_index(i);
      const FEValues<dim> &fe_values = scalars[fe.system_to_base_index(i).first.first];
      result.of_components[component] +=
          cell_values[i] *
          std::inner_product(weights.begin(), weights.end(), &fe_values.shape_value(shape, 0), 0.);
    }
    result.volume = std::accumulate(weights.begin(), weights.end(), result.volume);
  }
  for (double &integral : result.of_components)
    integral = Utilities::MPI::sum(integral, MPI_COMM_WORLD);
  result.volume = Utilities::MPI::sum(result.volume, MPI_COMM_WORLD);
  return result;
}

template <int dim>
ErrorNorms measure_errors(const Solution<dim> &solution, const Formula<dim> &exact)
{
  const auto &mesh = solution.dof_handler.get_triangulation();
  const QGauss<dim> quadrature(solution.dof_handler.get_fe().degree + 2);
  const ComponentSelectFunction<dim> of_u({0, n_components_of_u(solution)}, exact.n_components);
  const auto error_in = [&](const VectorTools::NormType norm) {
    Vector<double> cell_errors(mesh.n_active_cells());
    agree_on_errors([&] {
      VectorTools::integrate_difference(solution.mapping, solution.dof_handler, solution.values,
                                        exact, cell_errors, quadrature, norm, &of_u);
    });
    return VectorTools::compute_global_error(mesh, cell_errors, norm);
  };
  return {error_in(VectorTools::L2_norm), error_in(VectorTools::H1_seminorm)};
}

template <int dim>
void flag_cells(Mesh<dim> &mesh, const Solution<dim> &solution, const RefinementSettings &settings)
{
  // The estimator sums squares in single precision, so the jumps are scaled to a solution near 1.
  int exponent = 0;
  std::frexp(solution.values.linfty_norm(), &exponent);
  ComponentMask of_u(solution.dof_handler.get_fe().n_components(), false);
  for (unsigned int component = 0; component < n_components_of_u(solution); ++component)
    of_u.set(component, true);
  const Functions::ConstantFunction<dim> scale(std::ldexp(1., -exponent));
  Vector<float> indicators(mesh.n_active_cells());
  KellyErrorEstimator<dim>::estimate(solution.mapping, solution.dof_handler,
                                     QGauss<dim - 1>(solution.dof_handler.get_fe().degree + 1), {},
                                     solution.values, indicators, of_u, &scale);
  // deal.II rounds the number of cells down, perhaps to none.
  const double one_cell =
      std::min(1.5 / mesh.n_global_active_cells(), 1 - settings.coarsen_fraction);
  parallel::distributed::GridRefinement::refine_and_coarsen_fixed_number(
      mesh, indicators,
      settings.refine_fraction > 0 ? std::max(settings.refine_fraction, one_cell) : 0,
      settings.coarsen_fraction);
  if (settings.refine_fraction > 0)
    flag_cells_if_none_is(mesh, indicators, settings.refine_fraction);
  constexpr int finest_level = dim == 2 ? P4EST_QMAXLEVEL : P8EST_QMAXLEVEL;
  for (const auto &cell : mesh.active_cell_iterators())
    if (cell->level() >= finest_level)
      cell->clear_refine_flag();
}

template Integrals integrate(const Solution<2> &);
template Integrals integrate(const Solution<3> &);
template ErrorNorms measure_errors(const Solution<2> &, const Formula<2> &);
template ErrorNorms measure_errors(const Solution<3> &, const Formula<3> &);
template void flag_cells(Mesh<2> &, const Solution<2> &, const RefinementSettings &);
template void flag_cells(Mesh<3> &, const Solution<3> &, const RefinementSettings &);
} // namespace solve
