#pragma once

// What Lobatto's results are compared with: plain loops over FEValues.

#include "support/equation.h"
#include "support/problem.h"

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/lac/dynamic_sparsity_pattern.h>
#include <deal.II/lac/full_matrix.h>

#include <numeric>

namespace lobatto::testing
{
template <int dim>
class Reference
{
public:
  Reference(const Discretization<dim> &discretization, const Equation<dim> &equation)
      : discretization(discretization), equation(equation), fe(discretization.dof_handler.get_fe()),
        values(*discretization.mapping, fe, dealii::Quadrature<dim>(discretization.quadrature),
               flags() | dealii::update_gradients),
        face_values(*discretization.mapping, fe, face_quadrature(), flags()),
        dofs(fe.n_dofs_per_cell())
  {
  }

  /// The matrix, and the right-hand side for a source and for a flux on the Neumann boundaries.
  std::unique_ptr<AssembledSystem> assemble(const dealii::AffineConstraints<double> &constraints,
                                            const dealii::Function<dim> &source,
                                            const dealii::Function<dim> &boundary_flux)
  {
    const auto n_dofs = discretization.dof_handler.n_dofs();
    dealii::DynamicSparsityPattern pattern(n_dofs);
    dealii::DoFTools::make_sparsity_pattern(discretization.dof_handler, pattern, constraints,
                                            false);
    auto system = std::make_unique<AssembledSystem>();
    system->pattern.copy_from(pattern);
    system->matrix.reinit(system->pattern);
    system->right_hand_side.reinit(n_dofs);

    for_each_cell([&](const Cell &cell) {
      auto matrix = cell_matrix(cell);
      for_each_face(cell, "robin", [&] { add_robin_matrix(cell, matrix); });
      HostVector load(dofs.size());
      add_load(values, source, load);
      for_each_face(cell, "neumann", [&] { add_load(face_values, boundary_flux, load); });
      constraints.distribute_local_to_global(matrix, load, dofs, system->matrix,
                                             system->right_hand_side);
    });
    sum_over_ranks(system->right_hand_side, discretization.communicator);
    return system;
  }

  HostVector residual(const HostVector &field)
  {
    HostVector result(field.size());
    for_each_cell([&](const Cell &cell) {
      HostVector local(dofs.size());
      const auto data = equation.data_on(cell, values);
      for (const unsigned int q : values.quadrature_point_indices())
        add_tested(equation.flux(data[q], evaluate(field, q)), q, values.JxW(q), local);
      for_each_face(cell, "robin", [&] {
        dealii::FullMatrix<double> matrix(dofs.size());
        add_robin_matrix(cell, matrix);
        HostVector local_field(dofs.size());
        cell->get_dof_values(field, local_field);
        matrix.vmult_add(local, local_field);
      });
      discretization.constraints.distribute_local_to_global(local, dofs, result);
    });
    sum_over_ranks(result, discretization.communicator);
    return result;
  }

  std::vector<double> to_points(const HostVector &field, const PointMapKind kind)
  {
    std::vector<double> result;
    for_each_cell([&](const Cell &) {
      for (const unsigned int q : values.quadrature_point_indices()) {
        Jet<dim> jet = evaluate(field, q);
        for (const double *entry : entries_of(jet, kind))
          result.push_back(*entry * (kind.weighted ? values.JxW(q) : 1));
      }
    });
    return result;
  }

  HostVector from_points(const std::vector<double> &numbers, const PointMapKind kind)
  {
    HostVector result(discretization.dof_handler.n_dofs());
    auto next = numbers.begin();
    for_each_cell([&](const Cell &) {
      HostVector local(dofs.size());
      for (const unsigned int q : values.quadrature_point_indices()) {
        Jet<dim> jet;
        for (double *entry : entries_of(jet, kind))
          *entry = *next++;
        add_tested(jet, q, kind.weighted ? values.JxW(q) : 1, local);
      }
      result.add(dofs, local);
    });
    sum_over_ranks(result, discretization.communicator);
    return result;
  }

private:
  using Cell = typename Equation<dim>::Cell;

  static dealii::UpdateFlags flags()
  {
    return dealii::update_values | dealii::update_quadrature_points | dealii::update_JxW_values;
  }

  dealii::Quadrature<dim - 1> face_quadrature() const
  {
    if constexpr (dim == 1)
      return dealii::QGauss<0>(1);
    else
      return dealii::Quadrature<dim - 1>(discretization.quadrature);
  }

  unsigned int component(const unsigned int i) const
  {
    return fe.system_to_component_index(i).first;
  }

  template <typename Work>
  void for_each_cell(const Work &work)
  {
    for (const auto &cell : discretization.dof_handler.active_cell_iterators())
      if (cell->is_locally_owned()) {
        values.reinit(cell);
        cell->get_dof_indices(dofs);
        work(cell);
      }
  }

  /// Visits the faces whose boundary ids a parameter lists.
  template <typename Work>
  void for_each_face(const Cell &cell, const std::string &parameter, const Work &work)
  {
    for (const unsigned int id : discretization.settings.integers(parameter))
      for (const unsigned int f : cell->face_indices())
        if (cell->at_boundary(f) && cell->face(f)->boundary_id() == id) {
          face_values.reinit(cell, f);
          work();
        }
  }

  std::vector<double *> entries_of(Jet<dim> &jet, const PointMapKind kind) const
  {
    std::vector<double *> entries;
    for (unsigned int c = 0; c < fe.n_components(); ++c)
      for (unsigned int d = 0; d < (kind.gradient ? dim : 1); ++d)
        entries.push_back(kind.gradient ? &jet.gradient[c][d] : &jet.value[c]);
    return entries;
  }

  Jet<dim> evaluate(const HostVector &field, const unsigned int q) const
  {
    Jet<dim> jet;
    for (unsigned int i = 0; i < dofs.size(); ++i) {
      jet.value[component(i)] += field[dofs[i]] * values.shape_value(i, q);
      jet.gradient[component(i)] += field[dofs[i]] * values.shape_grad(i, q);
    }
    return jet;
  }

  void add_tested(const Jet<dim> &jet, const unsigned int q, const double weight,
                  HostVector &local) const
  {
    for (unsigned int i = 0; i < dofs.size(); ++i)
      local[i] += weight * (jet.value[component(i)] * values.shape_value(i, q) +
                            jet.gradient[component(i)] * values.shape_grad(i, q));
  }

  /// Tabulates each shape function and its flux first, which makes high degrees affordable.
  dealii::FullMatrix<double> cell_matrix(const Cell &cell) const
  {
    const auto data = equation.data_on(cell, values);
    using Row = std::vector<double>;
    const auto append = [](Row &row, const Jet<dim> &jet, const unsigned int c,
                           const double factor) {
      row.push_back(factor * jet.value[c]);
      for (unsigned int d = 0; d < dim; ++d)
        row.push_back(factor * jet.gradient[c][d]);
    };
    std::vector<Row> shapes(dofs.size());
    std::vector<std::array<Row, Jet<dim>::max_components>> fluxes(dofs.size());
    for (unsigned int i = 0; i < dofs.size(); ++i)
      for (unsigned int q = 0; q < data.size(); ++q) {
        Jet<dim> shape;
        shape.value[component(i)] = values.shape_value(i, q);
        shape.gradient[component(i)] = values.shape_grad(i, q);
        append(shapes[i], shape, component(i), 1);
        const Jet<dim> flux = equation.flux(data[q], shape);
        for (unsigned int c = 0; c < fe.n_components(); ++c)
          append(fluxes[i][c], flux, c, values.JxW(q));
      }

    dealii::FullMatrix<double> matrix(dofs.size());
    for (unsigned int i = 0; i < dofs.size(); ++i)
      for (unsigned int j = 0; j < dofs.size(); ++j)
        matrix(i, j) = std::transform_reduce(shapes[i].begin(), shapes[i].end(),
                                             fluxes[j][component(i)].begin(), 0.);
    return matrix;
  }

  void add_robin_matrix(const Cell &cell, dealii::FullMatrix<double> &matrix) const
  {
    for (const unsigned int q : face_values.quadrature_point_indices()) {
      const double weight =
          equation.scalar_at(cell, face_values.quadrature_point(q)) * face_values.JxW(q);
      for (unsigned int i = 0; i < dofs.size(); ++i)
        for (unsigned int j = 0; j < dofs.size(); ++j)
          if (component(i) == component(j))
            matrix(i, j) += weight * face_values.shape_value(i, q) * face_values.shape_value(j, q);
    }
  }

  void add_load(const dealii::FEValuesBase<dim> &points, const dealii::Function<dim> &function,
                HostVector &load) const
  {
    HostVector value(fe.n_components());
    for (const unsigned int q : points.quadrature_point_indices()) {
      function.vector_value(points.quadrature_point(q), value);
      for (unsigned int i = 0; i < dofs.size(); ++i)
        load[i] += value[component(i)] * points.shape_value(i, q) * points.JxW(q);
    }
  }

  const Discretization<dim> &discretization;
  const Equation<dim> &equation;
  const dealii::FiniteElement<dim> &fe;
  dealii::FEValues<dim> values;
  dealii::FEFaceValues<dim> face_values;
  std::vector<dealii::types::global_dof_index> dofs;
};
} // namespace lobatto::testing
