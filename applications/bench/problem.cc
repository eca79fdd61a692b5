#include "problem.h"

#include "noise.h"
#include "timing.h"

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_dgq.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/lac/affine_constraints.h>

#include <algorithm>
#include <optional>

namespace bench
{
using namespace dealii;

namespace
{
template <int dim>
class Bump : public Function<dim>
{
public:
  double value(const Point<dim> &p, unsigned int /*component*/) const override
  {
    return 1 / (0.05 + 2 * p.square());
  }
};

template <int dim>
class Inclusions : public Function<dim>
{
public:
  double value(const Point<dim> &p, unsigned int /*component*/) const override
  {
    double square = 0;
    for (int d = 0; d < dim; ++d)
      square += std::pow(std::remainder(p[d] - 0.5 - 0.011 * (d + 1), 1. / 3), 2);
    return square < 0.01 ? 1e6 : 1;
  }
};

/// 0 in four balls of radius 0.05, and soon 1 around them.
template <int dim>
double outside_sinkers(const Point<dim> &p)
{
  constexpr double centres[4][3] = {
      {0.25, 0.3, 0.7}, {0.7, 0.2, 0.35}, {0.35, 0.75, 0.25}, {0.8, 0.65, 0.6}};
  double product = 1;
  for (const auto &centre : centres) {
    const double distance = (p - Tensor<1, dim>(make_array_view(centre, centre + dim))).norm();
    product *= 1 - std::exp(-200 * std::pow(std::max(0., distance - 0.05), 2));
  }
  return product;
}

template <int dim>
class ProblemIn final : public Problem
{
public:
  ProblemIn(const MeshChoice &mesh_choice, const std::shared_ptr<const Triangulation<dim>> &mesh,
            const double seconds_for_mesh, const unsigned int n_components,
            const bool is_continuous = true)
      : mesh(mesh), mapping(mesh_choice.name == "shell" ? 3 : 1),
        scalar_element(mesh_choice.degree), dof_handler(*mesh)
  {
    choice = mesh_choice;
    dof_seconds = Stopwatch(lobatto::Device::cpu()).once([&] {
      if (is_continuous)
        distribute(n_components);
      else
        dof_handler.distribute_dofs(FESystem<dim>(FE_DGQ<dim>(choice.degree), n_components));
      constraints.close();
    });
    mesh_seconds = seconds_for_mesh;
    n_cells = mesh->n_global_active_cells();
    n_dofs = dof_handler.n_dofs();
    // `FEValues` takes time by the square of a cell's DoFs.
    const double n_samples =
        std::clamp(4e6 / std::pow(scalar_element.n_dofs_per_cell(), 2), 24., 1e3);
    sample_spacing = static_cast<types::global_dof_index>(double(n_dofs) / n_samples) | 1U;
  }

  Problem &vector_valued() override
  {
    if (!with_components)
      with_components = std::make_unique<ProblemIn>(choice, mesh, mesh_seconds, dim);
    return *with_components;
  }

  Problem &with_pressure() override
  {
    if (choice.degree < 2)
      throw std::runtime_error("A flow needs a degree of 2 or more.");
    if (!flow)
      flow = std::make_unique<ProblemIn>(choice, mesh, mesh_seconds, dim + 1);
    return *flow;
  }

  std::unique_ptr<Problem> discontinuous(const unsigned int n_components) const override
  {
    return std::make_unique<ProblemIn>(choice, mesh, mesh_seconds, n_components, false);
  }

  std::set<unsigned int> boundary_ids() const override
  {
    const std::vector<types::boundary_id> own = mesh->get_boundary_ids();
    return Utilities::MPI::compute_set_union(std::set<unsigned int>(own.begin(), own.end()),
                                             MPI_COMM_WORLD);
  }

  lobatto::Space make_space(const lobatto::Device &device,
                            const Quadrature<1> &quadrature) const override
  {
    return {device, mapping, dof_handler, constraints, quadrature};
  }

  lobatto::Coefficient varying_coefficient() const override { return bump; }

  lobatto::Coefficient coefficient(const Material material) const override
  {
    if (material == Material::uniform)
      return 1.;
    if (material == Material::inclusions_by_point)
      return inclusions;
    if (material == Material::inclusions_by_cell || material == Material::bump_by_cell ||
        material == Material::sinkers) {
      std::vector<double> values;
      for (const auto &cell : mesh->active_cell_iterators())
        values.push_back(
            material == Material::sinkers        ? 100 - 99.99 * outside_sinkers(cell->center())
            : material == Material::bump_by_cell ? bump.value(cell->center(), 0)
                                                 : inclusions.value(cell->center(), 0));
      return values;
    }
    Tensor<1, dim> axis;
    for (int d = 0; d < dim; ++d)
      axis[d] = d == 0 ? 1 : material == Material::strong_and_skew ? 0.58 / d : 0;
    return Tensor<2, dim>(unit_symmetric_tensor<dim>()) +
           (1e4 - 1) / axis.norm_square() * outer_product(axis, axis);
  }

  lobatto::Coefficient source() const override
  {
    if (dof_handler.get_fe().n_components() == 1)
      return bump;
    Tensor<1, dim> force;
    for (int d = 0; d < dim; ++d)
      force[d] = 1 + d;
    return force;
  }

  lobatto::Coefficient force(const Material material) const override
  {
    const auto upward = [material](const Point<dim> &p) {
      return material == Material::sinkers ? 10 * (outside_sinkers(p) - 1)
                                           : Bump<dim>().value(p, 0);
    };
    return VectorFunctionFromScalarFunctionObject<dim>(upward, dim - 1, dim + 1);
  }

  lobatto::Coefficient ramp(const std::vector<double> &offsets,
                            const std::vector<double> &slopes) const override
  {
    std::vector<std::function<double(const Point<dim> &)>> components;
    for (std::size_t c = 0; c < offsets.size(); ++c)
      components.emplace_back([offset = offsets[c], slope = slopes[c]](const Point<dim> &p) {
        return offset + slope * (p[0] + p[1] + (dim == 3 ? p[dim - 1] : 0));
      });
    return FunctionFromFunctionObjects<dim>(components);
  }

  HostVector vector(const Field field) const override
  {
    const IndexSet &owned = dof_handler.locally_owned_dofs();
    HostVector result(owned, MPI_COMM_WORLD);
    double *next = result.begin();
    for (const types::global_dof_index i : owned)
      *next++ = entry(field, i);
    return result;
  }

  HostVector positions() const override
  {
    const FiniteElement<dim> &element = dof_handler.get_fe();
    FEValues<dim> nodes(mapping, scalar_element,
                        Quadrature<dim>(scalar_element.get_unit_support_points()),
                        update_quadrature_points);
    HostVector result(dof_handler.locally_owned_dofs(), MPI_COMM_WORLD);
    std::vector<types::global_dof_index> indices(element.n_dofs_per_cell());
    for (const Cell &cell : dof_handler.active_cell_iterators())
      if (cell->is_locally_owned()) {
        nodes.reinit(typename Triangulation<dim>::cell_iterator(cell));
        cell->get_dof_indices(indices);
        for (unsigned int k = 0; k < indices.size(); ++k)
          if (const auto [component, node] = element.system_to_component_index(k);
              result.in_local_range(indices[k]))
            result[indices[k]] = nodes.quadrature_point(node)[component];
      }
    return result;
  }

  double energy(const Form &form, const Quadrature<1> &quadrature, const bool constrained) override
  {
    FEValues<dim> shapes(mapping, scalar_element, Quadrature<dim>(quadrature),
                         update_values | update_gradients | update_JxW_values |
                             update_quadrature_points);
    const FiniteElement<dim> &element = dof_handler.get_fe();
    FEValues<dim> pressure(mapping, element.base_element(element.n_base_elements() - 1),
                           Quadrature<dim>(quadrature), update_values);
    std::vector<types::global_dof_index> indices(element.n_dofs_per_cell());
    double sum = 0;
    for (const Cell &cell : probed_cells()) {
      shapes.reinit(typename Triangulation<dim>::cell_iterator(cell));
      pressure.reinit(typename Triangulation<dim>::cell_iterator(cell));
      cell->get_dof_indices(indices);
      const double at_centre = bump.value(cell->center(), 0);
      const auto u = evaluate(Field::input, constrained, indices, shapes, pressure);
      const auto v = evaluate(Field::probe, constrained, indices, shapes, pressure);
      for (const unsigned int q : shapes.quadrature_point_indices())
        sum +=
            form(u[q], v[q], {shapes.JxW(q), bump.value(shapes.quadrature_point(q), 0), at_centre});
    }
    return sum_over_ranks(sum);
  }

private:
  using Cell = typename DoFHandler<dim>::active_cell_iterator;

  void distribute(const unsigned int n_components)
  {
    if (n_components == 1)
      dof_handler.distribute_dofs(scalar_element);
    else if (n_components == dim)
      dof_handler.distribute_dofs(FESystem<dim>(scalar_element, dim));
    else
      dof_handler.distribute_dofs(
          FESystem<dim>(scalar_element, dim, FE_Q<dim>(choice.degree - 1), 1));
    std::vector<bool> is_fixed(dim, true);
    is_fixed.resize(n_components, false);
    if (mesh->has_hanging_nodes())
      DoFTools::make_hanging_node_constraints(dof_handler, constraints);
    if (choice.fixed == MeshChoice::Fixed::left_side)
      DoFTools::make_zero_boundary_constraints(dof_handler, 0, constraints,
                                               ComponentMask(is_fixed));
    else
      DoFTools::make_zero_boundary_constraints(dof_handler, constraints, ComponentMask(is_fixed));
    if (choice.fixed == MeshChoice::Fixed::boundary_and_fins)
      fix_fins();
    if (choice.name == "pinned")
      fix_three_inner_dofs();
  }

  /// The last DoF of three cells, which from degree 2 on is inside the cell.
  void fix_three_inner_dofs()
  {
    std::vector<types::global_dof_index> indices(dof_handler.get_fe().n_dofs_per_cell());
    const auto holds = [](const Cell &cell, const double t) {
      for (int d = 0; d < dim; ++d)
        if (t < cell->vertex(0)[d] || t >= cell->vertex((1 << dim) - 1)[d])
          return false;
      return true;
    };
    for (const Cell &cell : dof_handler.active_cell_iterators())
      if (!cell->is_artificial() &&
          (holds(cell, 0.213) || holds(cell, 0.537) || holds(cell, 0.791))) {
        cell->get_dof_indices(indices);
        constraints.add_line(indices.back());
      }
  }

  /// Seven upright plates, each the middle half of the cells that start at or hold x = k/8.
  void fix_fins()
  {
    const std::vector<Point<dim>> &nodes = dof_handler.get_fe().get_unit_support_points();
    std::vector<types::global_dof_index> indices(nodes.size());
    for (const Cell &cell : dof_handler.active_cell_iterators()) {
      const double start = std::ceil(8 * cell->vertex(0)[0] - 1e-9);
      if (cell->is_artificial() || start == 0 || start > 8 * cell->vertex(1)[0] - 1e-9)
        continue;
      cell->get_dof_indices(indices);
      for (std::size_t i = 0; i < nodes.size(); ++i)
        if (std::abs(nodes[i][0] - 0.5) <= 0.25 &&
            mapping.transform_unit_to_real_cell(cell, nodes[i])[dim - 1] < 0.7)
          constraints.add_line(indices[i]);
    }
  }

  double entry(const Field field, const types::global_dof_index i) const
  {
    if (field == Field::input)
      return noise(i);
    if (field == Field::probe && i % sample_spacing != 0)
      return 0;
    return constraints.is_constrained(i) ? 0 : noise(i, 1);
  }

  double constrained_entry(const Field field, const types::global_dof_index i) const
  {
    if (!constraints.is_constrained(i))
      return entry(field, i);
    double sum = 0;
    for (const auto &[master, weight] : *constraints.get_constraint_entries(i))
      sum += weight * entry(field, master);
    return sum;
  }

  const std::vector<Cell> &probed_cells()
  {
    if (support)
      return *support;
    std::vector<Cell> &cells = support.emplace();
    std::vector<types::global_dof_index> indices(dof_handler.get_fe().n_dofs_per_cell());
    for (const Cell &cell : dof_handler.active_cell_iterators())
      if (cell->is_locally_owned()) {
        cell->get_dof_indices(indices);
        if (std::any_of(indices.begin(), indices.end(),
                        [&](const auto i) { return constrained_entry(Field::probe, i) != 0; }))
          cells.push_back(cell);
      }
    return cells;
  }

  std::vector<Sample> evaluate(const Field field, const bool constrained,
                               const std::vector<types::global_dof_index> &indices,
                               const FEValues<dim> &shapes, const FEValues<dim> &pressure) const
  {
    std::vector<Sample> samples(shapes.n_quadrature_points);
    for (unsigned int k = 0; k < indices.size(); ++k) {
      const double value =
          constrained ? constrained_entry(field, indices[k]) : entry(field, indices[k]);
      const auto [component, shape] = dof_handler.get_fe().system_to_component_index(k);
      for (unsigned int q = 0; value != 0 && q < samples.size(); ++q) {
        if (component == dim) {
          samples[q].pressure += value * pressure.shape_value(shape, q);
          continue;
        }
        samples[q].value[component] += value * shapes.shape_value(shape, q);
        for (int d = 0; d < dim; ++d)
          samples[q].gradient[component][d] += value * shapes.shape_grad(shape, q)[d];
      }
    }
    return samples;
  }

  std::shared_ptr<const Triangulation<dim>> mesh;
  MappingQ<dim> mapping;
  FE_Q<dim> scalar_element;
  DoFHandler<dim> dof_handler;
  AffineConstraints<double> constraints;
  Bump<dim> bump;
  Inclusions<dim> inclusions;
  types::global_dof_index sample_spacing = 1;
  std::optional<std::vector<Cell>> support;
  std::unique_ptr<Problem> with_components, flow;
};

template <int dim>
std::unique_ptr<Problem> make_problem(const MeshChoice &choice)
{
  std::shared_ptr<const Triangulation<dim>> mesh;
  const double seconds =
      Stopwatch(lobatto::Device::cpu()).once([&] { mesh = make_mesh<dim>(choice); });
  return std::make_unique<ProblemIn<dim>>(choice, mesh, seconds, 1);
}
} // namespace

lobatto::Physics Problem::interior_penalty() const
{
  lobatto::Physics physics = lobatto::Laplace();
  for (const unsigned int id : boundary_ids())
    physics = physics.with_dirichlet(id);
  return physics;
}

void Problem::require_straight_cells(const lobatto::Space &space, const std::string &kernel)
{
  if (sum_over_ranks(double(space.cell_counts().curved)) > 0)
    throw std::runtime_error("The check of " + kernel + " needs a mesh without curved cells.");
}

std::unique_ptr<Problem> Problem::make(const MeshChoice &choice)
{
  return choice.dimension == 2 ? make_problem<2>(choice) : make_problem<3>(choice);
}
} // namespace bench
