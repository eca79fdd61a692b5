#include "support/discretization.h"

#include "support/functions.h"

#include "deal_ii/versions.h"

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/dofs/dof_renumbering.h>
#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_dgp.h>
#include <deal.II/fe/fe_dgq.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/fe/mapping_fe_field.h>
#include <deal.II/fe/mapping_q.h>
#include <deal.II/fe/mapping_q_eulerian.h>

#include <deal.II/numerics/vector_tools_boundary.h>
#include <deal.II/numerics/vector_tools_constraints.h>

namespace lobatto::testing
{
namespace
{
using namespace dealii;

/// The rule after the substitution x -> x + x (1 - x) / 4, which keeps the end points.
Quadrature<1> skewed(const Quadrature<1> &rule)
{
  std::vector<Point<1>> points = rule.get_points();
  std::vector<double> weights = rule.get_weights();
  for (unsigned int q = 0; q < rule.size(); ++q) {
    const double x = points[q][0];
    points[q][0] += x * (1 - x) / 4;
    weights[q] *= 1 + (1 - 2 * x) / 4;
  }
  return {points, weights};
}

Quadrature<1> rule_named_by(const Settings &settings, const std::string &parameter,
                            const unsigned int n_points)
{
  if (settings.is(parameter, "gauss"))
    return QGauss<1>(n_points);
  if (settings.is(parameter, "lobatto"))
    return QGaussLobatto<1>(n_points);
  if (settings.is(parameter, "equidistant"))
    return QIterated<1>(QTrapezoid<1>(), n_points - 1);
  if (settings.is(parameter, "skewed"))
    return skewed(QGaussLobatto<1>(n_points));
  settings.reject(parameter);
}

/// `n` copies of `scalar`, and then the further fields.
template <int dim>
FESystem<dim> mixed_element(const FiniteElement<dim> &scalar, const unsigned int n,
                            const Settings &settings)
{
  const bool is_nested = settings.is("system", "nested");
  std::vector<std::unique_ptr<FiniteElement<dim>>> elements;
  elements.push_back(is_nested ? FESystem<dim>(scalar, n).clone() : scalar.clone());
  for (const std::string &name : settings.list("further fields")) {
    const unsigned int degree = name.back() - '0';
    elements.push_back(name[0] == 'Q'   ? FE_Q<dim>(degree).clone()
                       : name[2] == 'P' ? FE_DGP<dim>(degree).clone()
                                        : FE_DGQ<dim>(degree).clone());
  }
  std::vector<const FiniteElement<dim> *> pointers;
  for (const auto &element : elements)
    pointers.push_back(element.get());
  std::vector<unsigned int> copies(elements.size(), 1);
  copies[0] = is_nested ? 1 : n;
  return {pointers, copies};
}

template <int dim>
std::unique_ptr<FiniteElement<dim>> scalar_element(const Settings &settings)
{
  const unsigned int degree = settings.integer("degree");
  if (settings.is("element", "Q"))
    return std::make_unique<FE_Q<dim>>(rule_named_by(settings, "nodes", degree + 1));
  if (settings.is("element", "Hermite"))
    return std::make_unique<FE_DGQHermite<dim>>(degree);
  if (settings.is("element", "Legendre"))
    return std::make_unique<FE_DGQLegendre<dim>>(degree);
  if (!settings.is("element", "DGQ"))
    settings.reject("element");
  if (degree == 0 || settings.is("nodes", "lobatto"))
    return std::make_unique<FE_DGQ<dim>>(degree);
  return std::make_unique<FE_DGQArbitraryNodes<dim>>(rule_named_by(settings, "nodes", degree + 1));
}

template <int dim>
void distribute_dofs(DoFHandler<dim> &dof_handler, const Settings &settings)
{
  const auto element = scalar_element<dim>(settings);
  const FiniteElement<dim> &scalar = *element;
  const int n = settings.is("components", "dimension") ? dim : settings.integer("components");
  if (!settings.is("further fields", ""))
    dof_handler.distribute_dofs(mixed_element(scalar, n, settings));
  else if (n == 1)
    dof_handler.distribute_dofs(scalar);
  else if (settings.is("system", "nested"))
    dof_handler.distribute_dofs(FESystem<dim>(FESystem<dim>(scalar, n - 1), 1, scalar, 1));
  else
    dof_handler.distribute_dofs(FESystem<dim>(scalar, n));

  if (settings.is("numbering", "cuthill mckee"))
    DoFRenumbering::Cuthill_McKee(dof_handler);
  else if (settings.is("numbering", "by component"))
    DoFRenumbering::component_wise(dof_handler);
  else if (settings.is("numbering", "scattered")) {
    // Multiplying by a large prime permutes the numbers, and leaves no rank a contiguous range.
    std::vector<types::global_dof_index> numbers;
    for (const std::uint64_t i : dof_handler.locally_owned_dofs())
      numbers.push_back(i * 1000003 % dof_handler.n_dofs());
    dof_handler.renumber_dofs(numbers);
  } else if (!settings.is("numbering", "none"))
    settings.reject("numbering");
}

template <int dim>
HostVector interpolate_on(const DoFHandler<dim> &dof_handler, const Function<dim> &function)
{
  const auto &fe = dof_handler.get_fe();
  FEValues<dim> nodes(fe, Quadrature<dim>(fe.get_unit_support_points()), update_quadrature_points);
  std::vector<types::global_dof_index> dofs(fe.n_dofs_per_cell());
  HostVector result(dof_handler.n_dofs());
  for (const auto &cell : dof_handler.active_cell_iterators())
    if (cell->is_locally_owned()) {
      nodes.reinit(cell);
      cell->get_dof_indices(dofs);
      for (unsigned int i = 0; i < dofs.size(); ++i)
        if (dof_handler.locally_owned_dofs().is_element(dofs[i]))
          result[dofs[i]] =
              function.value(nodes.quadrature_point(i), fe.system_to_component_index(i).first);
    }
  sum_over_ranks(result, lobatto::internal::communicator_of(dof_handler.get_triangulation()));
  return result;
}

/// Curves the cells that reach beyond x = 3/4, and leaves the others exactly as they are.
template <int dim>
class Displacement : public Function<dim>
{
public:
  explicit Displacement(const double amplitude) : Function<dim>(dim), wave(dim, amplitude) {}

  double value(const Point<dim> &x, const unsigned int component) const override
  {
    return std::max(0., std::min(x[0], 1.) - 0.75) * wave.value(x, component);
  }

private:
  Wave<dim> wave;
};

/// Ties one in seven vertices to a single free one, which most ranks do not otherwise know.
template <int dim>
void tie_vertices(const DoFHandler<dim> &dof_handler, AffineConstraints<double> &constraints)
{
  std::map<types::global_dof_index, std::uint64_t> keys;
  for (const auto &cell : dof_handler.active_cell_iterators())
    if (!cell->is_artificial())
      for (const unsigned int v : cell->vertex_indices())
        if (!constraints.is_constrained(cell->vertex_dof_index(v, 0)))
          keys[cell->vertex_dof_index(v, 0)] = hash(0, cell->vertex(v));

  std::pair<std::uint64_t, types::global_dof_index> anchor = {0, 0};
  for (const auto &[dof, key] : keys)
    if (dof_handler.locally_owned_dofs().is_element(dof))
      anchor = std::max(anchor, {key, dof});
  const auto communicator = lobatto::internal::communicator_of(dof_handler.get_triangulation());
  for (const auto &candidate : Utilities::MPI::all_gather(communicator, anchor))
    anchor = std::max(anchor, candidate);

  for (const auto &[dof, key] : keys)
    if (key % 7 == 0 && dof != anchor.second) {
      constraints.add_line(dof);
      constraints.add_entry(dof, anchor.second, 0.75);
      constraints.set_inhomogeneity(dof, 0.125);
    }
}

/// Constrains an interior DoF in a third of the cells: to a vertex and a second interior DoF, or to
/// a number.
template <int dim>
void tie_interiors(const DoFHandler<dim> &dof_handler, const bool in_first_cell_only,
                   AffineConstraints<double> &constraints)
{
  const unsigned int n_interior = dof_handler.get_fe().template n_dofs_per_object<dim>();
  std::vector<types::global_dof_index> dofs(dof_handler.get_fe().n_dofs_per_cell());
  for (const auto &cell : dof_handler.active_cell_iterators()) {
    if (cell->is_artificial())
      continue;
    const auto key = hash(0, cell->id().to_string());
    const CellId id = cell->id();
    const auto path = id.get_child_indices();
    const bool is_first =
        id.get_coarse_cell_id() == 0 &&
        std::all_of(path.begin(), path.end(), [](auto child) { return child == 0; });
    if (n_interior == 0 || (in_first_cell_only ? !is_first : key % 3 != 0))
      continue;
    cell->get_dof_indices(dofs);
    constraints.add_line(dofs.back());
    constraints.set_inhomogeneity(dofs.back(), 0.25);
    if (key % 4 != 0)
      constraints.add_entry(dofs.back(), dofs.front(), 0.5);
    if (key % 4 != 0 && n_interior > 1)
      constraints.add_entry(dofs.back(), dofs[dofs.size() - 2], -0.25);
  }
}

/// A DoF amid a face of the last cell equals an inner one of the first cell. For a serial mesh.
template <int dim>
void tie_face_to_interior(const DoFHandler<dim> &dof_handler,
                          AffineConstraints<double> &constraints)
{
  const FiniteElement<dim> &fe = dof_handler.get_fe();
  std::vector<types::global_dof_index> first(fe.n_dofs_per_cell()), last(first.size());
  dof_handler.begin_active()->get_dof_indices(first);
  for (const auto &cell : dof_handler.active_cell_iterators())
    cell->get_dof_indices(last);
  const auto dof = last[fe.face_to_cell_index(fe.n_dofs_per_face() - 1, 2)];
  constraints.add_line(dof);
  constraints.add_entry(dof, first.back(), 1);
}

/// Seven upright plates, each the middle half of the cells that start at or hold x = k/8.
template <int dim>
void fix_fins(const DoFHandler<dim> &dof_handler, AffineConstraints<double> &constraints)
{
  const std::vector<Point<dim>> &nodes = dof_handler.get_fe().get_unit_support_points();
  std::vector<types::global_dof_index> dofs(nodes.size());
  for (const auto &cell : dof_handler.active_cell_iterators()) {
    const double start = std::ceil(8 * cell->vertex(0)[0] - 1e-9);
    if (cell->is_artificial() || start == 0 || start > 8 * cell->vertex(1)[0] - 1e-9)
      continue;
    cell->get_dof_indices(dofs);
    for (unsigned int i = 0; i < dofs.size(); ++i)
      if (std::abs(nodes[i][0] - 0.5) <= 0.25 && !constraints.is_constrained(dofs[i]) &&
          cell->vertex(0)[dim - 1] + nodes[i][dim - 1] * cell->extent_in_direction(dim - 1) < 0.7)
        constraints.add_line(dofs[i]);
  }
}

/// The component's first DoF in the cell at the origin is zero.
template <int dim>
void pin(const DoFHandler<dim> &dof_handler, const unsigned int component,
         AffineConstraints<double> &constraints)
{
  std::vector<types::global_dof_index> dofs(dof_handler.get_fe().n_dofs_per_cell());
  for (const auto &cell : dof_handler.active_cell_iterators())
    if (!cell->is_artificial() && cell->vertex(0).norm() < 1e-12) {
      cell->get_dof_indices(dofs);
      constraints.add_line(dofs[dof_handler.get_fe().component_to_system_index(component, 0)]);
    }
}

/// The values on the boundary add up to zero.
template <int dim>
void tie_mean_value(const DoFHandler<dim> &dof_handler, AffineConstraints<double> &constraints)
{
  HostVector on_boundary(dof_handler.n_dofs());
  for (const auto dof :
       DoFTools::extract_boundary_dofs(dof_handler) & dof_handler.locally_owned_dofs())
    on_boundary[dof] = 1;
  sum_over_ranks(on_boundary, lobatto::internal::communicator_of(dof_handler));
  std::vector<std::pair<types::global_dof_index, double>> masters;
  for (types::global_dof_index dof = 0; dof < on_boundary.size(); ++dof)
    if (on_boundary[dof] != 0)
      masters.emplace_back(dof, -1.);
  const auto first = masters.front().first;
  constraints.add_line(first);
  constraints.add_entries(first, {masters.begin() + 1, masters.end()});
}
} // namespace

void sum_over_ranks(HostVector &vector, MPI_Comm communicator)
{
  MPI_Allreduce(MPI_IN_PLACE, vector.begin(), static_cast<int>(vector.size()), MPI_DOUBLE, MPI_SUM,
                communicator);
}

template <int dim>
Discretization<dim>::Discretization(const Settings &settings)
    : settings(settings), mesh(make_mesh<dim>(settings)),
      communicator(lobatto::internal::communicator_of(*mesh)), dof_handler(*mesh),
      quadrature(rule_named_by(settings, "quadrature",
                               settings.integer("degree") + 1 + settings.integer("extra points"))),
      displacement_dofs(*mesh)
{
  distribute_dofs(dof_handler, settings);
  relevant_dofs = DoFTools::extract_locally_relevant_dofs(dof_handler);

  const int mapping_degree = settings.integer("mapping degree");
  if (const double amplitude = settings.number("displacement"); amplitude != 0) {
    displacement_dofs.distribute_dofs(FESystem<dim>(FE_Q<dim>(mapping_degree), dim));
    displacement = interpolate_on(displacement_dofs, Displacement<dim>(amplitude));
    if (settings.is("mapping", "field")) {
      displacement += interpolate_on(displacement_dofs, Functions::IdentityFunction<dim>());
      mapping = std::make_unique<MappingFEField<dim>>(displacement_dofs, displacement);
    } else
      mapping =
          std::make_unique<MappingQEulerian<dim>>(mapping_degree, displacement_dofs, displacement);
  } else
    mapping = std::make_unique<MappingQ<dim>>(mapping_degree);

  make_constraints(Wave<dim>(dof_handler.get_fe().n_components()), constraints);
}

template <int dim>
void Discretization<dim>::make_constraints(const Function<dim> &boundary_values,
                                           AffineConstraints<double> &result) const
{
  const bool ties_vertices =
      settings.is("own lines", "vertices") || settings.is("own lines", "both");
  const bool ties_mean_value = settings.is("own lines", "mean value");
  lobatto::internal::reinit_constraints(
      result, dof_handler.locally_owned_dofs(),
      ties_vertices || ties_mean_value ? complete_index_set(dof_handler.n_dofs()) : relevant_dofs);
  if (!settings.is("element", "Q"))
    return result.close();
  if (settings.is("hanging nodes", "constrained"))
    DoFTools::make_hanging_node_constraints(dof_handler, result);
  for (const unsigned int d : settings.integers("periodic"))
    DoFTools::make_periodicity_constraints(dof_handler, 2 * d, 2 * d + 1, d, result);

  std::map<types::boundary_id, const Function<dim> *> dirichlet;
  const std::vector<unsigned int> all_ids = {0, 1, 2, 3, 4, 5};
  for (const auto id : settings.is("dirichlet", "all") ? all_ids : settings.integers("dirichlet"))
    dirichlet[id] = &boundary_values;
  ComponentMask mask(boundary_values.n_components, settings.is("dirichlet component", "all"));
  if (!settings.is("dirichlet component", "all"))
    mask.set(settings.integer("dirichlet component"), true);
  const unsigned int first_further = mask.size() - settings.list("further fields").size();
  for (unsigned int c = first_further; c < mask.size(); ++c)
    mask.set(c, false);
  VectorTools::interpolate_boundary_values(*mapping, dof_handler, dirichlet, result, mask);

  if constexpr (dim > 1)
    if (const auto ids = settings.integers("slip"); !ids.empty())
      VectorTools::compute_no_normal_flux_constraints(
          dof_handler, 0, std::set<types::boundary_id>(ids.begin(), ids.end()), result, *mapping);

  if (ties_vertices)
    tie_vertices(dof_handler, result);
  if (settings.is("own lines", "interiors") || settings.is("own lines", "both") ||
      settings.is("own lines", "one interior"))
    tie_interiors(dof_handler, settings.is("own lines", "one interior"), result);
  if (settings.is("own lines", "foreign interior"))
    tie_face_to_interior(dof_handler, result);
  if (settings.is("own lines", "fins"))
    fix_fins(dof_handler, result);
  if (settings.is("own lines", "pinned"))
    pin(dof_handler, first_further, result);
  if (ties_mean_value)
    tie_mean_value(dof_handler, result);
  result.close();
}

template <int dim>
HostVector Discretization<dim>::interpolate(const Function<dim> &function) const
{
  return interpolate_on(dof_handler, function);
}

template class Discretization<1>;
template class Discretization<2>;
template class Discretization<3>;
} // namespace lobatto::testing
