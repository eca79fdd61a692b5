#pragma once

// Any integrand on cells and faces of a discontinuous space, by `FEInterfaceValues`.

#include "nonlinear/integrals.h"

#include <deal.II/fe/fe_interface_values.h>

namespace lobatto::testing
{
/// One cell at a point.
template <int dim>
struct CellPoint
{
  dealii::Point<dim> x, centre;
  /// Row d is the gradient of the cell's coordinate d.
  dealii::Tensor<2, dim> slopes;
  /// On a face: its number, and the normal out of the inside.
  unsigned int face = 0;
  dealii::Tensor<1, dim> normal = {};
};

template <int dim>
struct InterfaceForm
{
  using Pair = std::array<FieldSample<dim>, 2>;

  std::function<FieldSample<dim>(const FieldSample<dim> &, const CellPoint<dim> &)> in_cells;
  std::function<Pair(const Pair &, const std::array<CellPoint<dim>, 2> &)> on_faces;
  std::function<FieldSample<dim>(const FieldSample<dim> &, const CellPoint<dim> &, unsigned int id)>
      on_boundary;
};

template <int dim>
class InterfaceIntegrals
{
  using Cell = typename dealii::DoFHandler<dim>::cell_iterator;
  using Pair = typename InterfaceForm<dim>::Pair;
  using Points = std::array<CellPoint<dim>, 2>;

public:
  explicit InterfaceIntegrals(const Discretization<dim> &input)
      : input(input), element(input.dof_handler.get_fe()),
        in_cell(*input.mapping, element, dealii::Quadrature<dim>(input.quadrature), flags()),
        interface(*input.mapping, element, dealii::Quadrature<dim - 1>(input.quadrature),
                  flags() | dealii::update_normal_vectors)
  {
  }

  /// With a null `field` it gives the diagonal.
  HostVector integrate(const InterfaceForm<dim> &form, const HostVector *field)
  {
    given = field;
    result.reinit(input.dof_handler.n_dofs());
    for (const auto &cell : input.dof_handler.active_cell_iterators()) {
      if (!cell->is_locally_owned())
        continue;
      in_cell.reinit(cell);
      add({{cell, &in_cell, 0}}, [&](const Pair &u, const Points &at) {
        return Pair{{form.in_cells(u[0], at[0]), {}}};
      });
      for (const unsigned int f : cell->face_indices())
        add_face(form, cell, f);
    }
    sum_over_ranks(result, input.communicator);
    return result;
  }

private:
  struct Side
  {
    Cell cell;
    const dealii::FEValuesBase<dim> *values;
    unsigned int face;
  };

  static dealii::UpdateFlags flags()
  {
    using namespace dealii;
    return update_values | update_gradients | update_JxW_values | update_quadrature_points |
           update_inverse_jacobians;
  }

  void add_face(const InterfaceForm<dim> &form, const Cell &cell, const unsigned int f)
  {
    const bool is_periodic = cell->at_boundary(f) && cell->has_periodic_neighbor(f);
    if (cell->at_boundary(f) && !is_periodic) {
      interface.reinit(cell, f);
      return add({{cell, &interface.get_fe_face_values(0), f}},
                 [&](const Pair &u, const Points &at) {
                   return Pair{{form.on_boundary(u[0], at[0], cell->face(f)->boundary_id()), {}}};
                 });
    }
    constexpr unsigned int whole = dealii::numbers::invalid_unsigned_int;
    Cell other = cell->neighbor_or_periodic_neighbor(f);
    std::pair<unsigned int, unsigned int> part = {f ^ 1U, whole};
    if (dim == 1)
      while (other->has_children())
        other = other->child(part.first);
    else if (is_periodic ? other->has_children() : cell->face(f)->has_children())
      return;
    else if (is_periodic && cell->periodic_neighbor_is_coarser(f))
      part = cell->periodic_neighbor_of_coarser_periodic_neighbor(f);
    else if (!is_periodic && cell->neighbor_is_coarser(f))
      part = cell->neighbor_of_coarser_neighbor(f);
    else if (!is_periodic)
      part.first = cell->neighbor_of_neighbor(f);
    if (part.second == whole && std::pair(other->id(), part.first) < std::pair(cell->id(), f))
      return;
    interface.reinit(cell, f, whole, other, part.first, part.second);
    add({{cell, &interface.get_fe_face_values(0), f},
         {other, &interface.get_fe_face_values(1), part.first}},
        form.on_faces);
  }

  template <typename Integrand>
  void add(const std::vector<Side> &sides, const Integrand &integrand)
  {
    const unsigned int n = element.n_dofs_per_cell();
    std::array<std::vector<dealii::types::global_dof_index>, 2> dofs;
    Points at;
    for (unsigned int s = 0; s < sides.size(); ++s) {
      dofs[s].resize(n);
      sides[s].cell->get_dof_indices(dofs[s]);
      at[s].centre = sides[s].cell->center();
      at[s].face = sides[s].face;
    }
    for (const unsigned int q : sides[0].values->quadrature_point_indices()) {
      for (unsigned int s = 0; s < sides.size(); ++s) {
        at[s].x = sides[s].values->quadrature_point(q);
        at[s].slopes = sides[s].values->inverse_jacobian(q);
        if (sides[0].values != &in_cell)
          at[s].normal = sides[0].values->normal_vector(q);
      }
      const auto add_shape = [&](Pair &u, const unsigned int s, const unsigned int i,
                                 const double factor) {
        const unsigned int c = element.system_to_component_index(i).first;
        u[s].value[c] += factor * sides[s].values->shape_value(i, q);
        u[s].gradient[c] += factor * sides[s].values->shape_grad(i, q);
      };
      Pair u{};
      for (unsigned int k = 0; given != nullptr && k < n * sides.size(); ++k)
        add_shape(u, k / n, k % n, (*given)[dofs[k / n][k % n]]);
      Pair flux = integrand(u, at);
      for (unsigned int k = 0; k < n * sides.size(); ++k) {
        const unsigned int s = k / n, i = k % n, c = element.system_to_component_index(i).first;
        if (given == nullptr) {
          u = {};
          for (unsigned int t = 0; t < sides.size(); ++t)
            add_shape(u, t, i, dofs[t][i] == dofs[s][i] ? 1 : 0);
          flux = integrand(u, at);
        }
        result[dofs[s][i]] +=
            sides[0].values->JxW(q) * (flux[s].value[c] * sides[s].values->shape_value(i, q) +
                                       flux[s].gradient[c] * sides[s].values->shape_grad(i, q));
      }
    }
  }

  const Discretization<dim> &input;
  const dealii::FiniteElement<dim> &element;
  dealii::FEValues<dim> in_cell;
  dealii::FEInterfaceValues<dim> interface;
  const HostVector *given = nullptr;
  HostVector result;
};
} // namespace lobatto::testing
