#pragma once

// Any integrand, by `FEValues`.

#include "support/discretization.h"

#include <deal.II/fe/fe_values.h>

#include <functional>
#include <map>

namespace lobatto::testing
{
/// A field at a point, or what is tested against one. Components that it lacks are zero.
template <int dim>
struct FieldSample
{
  std::array<double, dim + 2> value{};
  std::array<dealii::Tensor<1, dim>, dim + 2> gradient{};

  // Of the first `dim` components.
  dealii::Tensor<1, dim> vector() const
  {
    return dealii::Tensor<1, dim>(dealii::make_array_view(value.begin(), value.begin() + dim));
  }

  dealii::Tensor<2, dim> matrix() const
  {
    dealii::Tensor<2, dim> result;
    for (unsigned int c = 0; c < dim; ++c)
      result[c] = gradient[c];
    return result;
  }

  static FieldSample of(const dealii::Tensor<1, dim> &vector, const dealii::Tensor<2, dim> &matrix)
  {
    FieldSample result;
    for (unsigned int c = 0; c < dim; ++c) {
      result.value[c] = vector[c];
      result.gradient[c] = matrix[c];
    }
    return result;
  }
};

template <int dim>
struct Place
{
  dealii::Point<dim> x;
  dealii::Tensor<1, dim> normal;
  /// Among this rank's points in cells.
  std::size_t number;
};

template <int dim>
using Integrand = std::function<FieldSample<dim>(const FieldSample<dim> &, const Place<dim> &)>;

/// For a whole field, condensed. Gradients on faces are those in the cell.
template <int dim>
HostVector integrate_by_cells(const Discretization<dim> &input, const HostVector &field,
                              const Integrand<dim> &in_cells,
                              const std::map<unsigned int, Integrand<dim>> &on_faces = {})
{
  using namespace dealii;
  const FiniteElement<dim> &element = input.dof_handler.get_fe();
  const UpdateFlags flags =
      update_values | update_gradients | update_JxW_values | update_quadrature_points;
  FEValues<dim> in_cell(*input.mapping, element, Quadrature<dim>(input.quadrature), flags);
  FEFaceValues<dim> on_face(*input.mapping, element, Quadrature<dim - 1>(input.quadrature),
                            flags | update_normal_vectors);
  std::vector<types::global_dof_index> dofs(element.n_dofs_per_cell());
  HostVector result(field.size()), local(dofs.size());
  std::size_t n_points = 0;
  const auto add = [&](const FEValuesBase<dim> &shapes, const Integrand<dim> &integrand) {
    const bool is_face = &shapes == &on_face;
    for (const unsigned int q : shapes.quadrature_point_indices()) {
      FieldSample<dim> u;
      for (unsigned int i = 0; i < dofs.size(); ++i) {
        const unsigned int c = element.system_to_component_index(i).first;
        u.value[c] += field[dofs[i]] * shapes.shape_value(i, q);
        u.gradient[c] += field[dofs[i]] * shapes.shape_grad(i, q);
      }
      const FieldSample<dim> flux = integrand(
          u, {shapes.quadrature_point(q), is_face ? shapes.normal_vector(q) : Tensor<1, dim>(),
              is_face ? 0 : n_points++});
      for (unsigned int i = 0; i < dofs.size(); ++i) {
        const unsigned int c = element.system_to_component_index(i).first;
        local[i] += shapes.JxW(q) * (flux.value[c] * shapes.shape_value(i, q) +
                                     flux.gradient[c] * shapes.shape_grad(i, q));
      }
    }
  };
  for (const auto &cell : input.dof_handler.active_cell_iterators()) {
    if (!cell->is_locally_owned())
      continue;
    cell->get_dof_indices(dofs);
    local = 0;
    in_cell.reinit(cell);
    add(in_cell, in_cells);
    for (const unsigned int f : cell->face_indices())
      if (cell->at_boundary(f) && on_faces.count(cell->face(f)->boundary_id()) > 0) {
        on_face.reinit(cell, f);
        add(on_face, on_faces.at(cell->face(f)->boundary_id()));
      }
    input.constraints.distribute_local_to_global(local, dofs, result);
  }
  sum_over_ranks(result, input.communicator);
  return result;
}
} // namespace lobatto::testing
