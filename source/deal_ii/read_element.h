#pragma once

#include "backend/portable/kernel_arguments.h"
#include "base/basis.h"
#include "base/fail.h"
#include "mesh/grid_index.h"

#include <deal.II/dofs/dof_handler.h>

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/fe/fe_dgp.h>
#include <deal.II/fe/fe_dgq.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/fe_tools.h>

#include <algorithm>

namespace lobatto::internal
{
/// A user's element, checked and in tensor-product terms.
struct ElementDescription
{
  Fields fields;
  unsigned int n_dofs_per_cell;
  /// deal.II's number in the cell for each [component][node].
  std::vector<unsigned int> cell_dof_numbers = {};
  /// The entries of that for which the element has no function. They are 0 there.
  std::vector<Index> absent = {};
};

/// The element that a component comes from, however deeply systems are nested.
template <int dim>
const dealii::FiniteElement<dim> &scalar_element(const dealii::FiniteElement<dim> &element,
                                                 const unsigned int component)
{
  if (dynamic_cast<const dealii::FESystem<dim> *>(&element) == nullptr)
    return element;
  unsigned int base = 0, first = 0;
  const auto n_components = [&] { return element.base_element(base).n_components(); };
  while (component >= first + element.element_multiplicity(base) * n_components()) {
    first += element.element_multiplicity(base) * n_components();
    ++base;
  }
  return scalar_element(element.base_element(base), (component - first) % n_components());
}

/// The one element that has DoFs. An hp collection may hold `FE_Nothing` beside it.
template <int dim>
const dealii::FiniteElement<dim> &element_with_dofs(const dealii::DoFHandler<dim> &dof_handler)
{
  const auto &collection = dof_handler.get_fe_collection();
  std::vector<unsigned int> found;
  for (unsigned int k = 0; k < collection.size(); ++k)
    if (collection[k].n_dofs_per_cell() > 0)
      found.push_back(k);
  if (found.size() > 1)
    fail(
        "hp elements are not supported, but for one element beside FE_Nothing. The DoFHandler has ",
        collection[found[0]].get_name(), " and ", collection[found[1]].get_name(), ".");
  return collection[found.at(0)];
}

inline Rule read_rule(const dealii::Quadrature<1> &quadrature)
{
  require(quadrature.size() >= 1 && quadrature.size() <= max_points_1d, "The quadrature has ",
          quadrature.size(), " points, but must have 1 to ", max_points_1d, ".");
  Rule rule{{}, quadrature.get_weights()};
  for (const dealii::Point<1> &point : quadrature.get_points())
    rule.points.push_back(point[0]);
  return rule;
}

/// Sets `numbers` to deal.II's for each node, or to `no_index`.
template <int dim>
Field read_scalar_element(const dealii::FiniteElement<dim> &scalar, const Rule &rule,
                          std::vector<unsigned int> &numbers)
{
  const int degree = static_cast<int>(scalar.degree);
  const bool is_continuous = dynamic_cast<const dealii::FE_Q<dim> *>(&scalar) != nullptr;
  const bool is_modal = dynamic_cast<const dealii::FE_DGP<dim> *>(&scalar) != nullptr;
  numbers.clear();
  if (is_continuous)
    numbers = dealii::FETools::lexicographic_to_hierarchic_numbering<dim>(degree);
  for (int node = 0, next = 0; !is_continuous && node < power(degree + 1, dim); ++node) {
    const GridPoint mode = grid_point(node, degree + 1);
    numbers.push_back(is_modal && mode[0] + mode[1] + mode[2] > degree ? no_index : next++);
  }
  if (is_modal)
    return {Basis::legendre(degree, rule), 1, false};
  std::vector<double> nodes;
  for (int i = 0; i <= degree; ++i)
    nodes.push_back(scalar.unit_support_point(numbers[i])[0]);
  return {Basis(std::move(nodes), rule), 1, is_continuous};
}

template <int dim>
void require_supported(const dealii::FiniteElement<dim> &element)
{
  require(element.reference_cell().is_hyper_cube(), "The element ", element.get_name(),
          " is not supported: Lobatto needs quadrilaterals or hexahedra, not simplices.");
  for (unsigned int c = 0; c < element.n_components(); ++c) {
    const dealii::FiniteElement<dim> *scalar = &scalar_element(element, c);
    const bool is_discontinuous = dynamic_cast<const dealii::FE_DGP<dim> *>(scalar) != nullptr ||
                                  (dynamic_cast<const dealii::FE_DGQ<dim> *>(scalar) != nullptr &&
                                   scalar->has_support_points());
    require(dynamic_cast<const dealii::FE_Q<dim> *>(scalar) != nullptr ||
                (is_discontinuous && c > 0),
            "The element ", element.get_name(),
            " is not supported: Lobatto needs the continuous FE_Q, or an FESystem that starts with "
            "one and goes on with FE_Q, FE_DGQ or FE_DGP.");
    require(scalar->degree < max_nodes_1d, "The element has degree ", scalar->degree,
            ", but the largest supported degree is ", max_nodes_1d - 1, ".");
  }
}

/// Without a `quadrature` it takes Gauss's, of one point more than the highest degree.
template <int dim>
ElementDescription read_element(const dealii::DoFHandler<dim> &dof_handler,
                                const dealii::Quadrature<1> *quadrature = nullptr)
{
  require(dof_handler.n_dofs() > 0, "The DoFHandler has no DoFs. Call distribute_dofs first.");
  const dealii::FiniteElement<dim> &element = element_with_dofs(dof_handler);
  require_supported(element);
  const Rule rule =
      read_rule(quadrature != nullptr ? *quadrature : dealii::QGauss<1>(element.degree + 1));

  ElementDescription result{{}, element.n_dofs_per_cell()};
  Fields &fields = result.fields;
  std::vector<unsigned int> numbers;
  Size n_matrix_entries = 0;
  for (unsigned int c = 0; c < element.n_components(); ++c) {
    Field field = read_scalar_element(scalar_element(element, c), rule, numbers);
    if (c > 0 && field.is_continuous == fields.back().is_continuous &&
        field.basis.is_modal == fields.back().basis.is_modal &&
        field.basis.nodes == fields.back().basis.nodes)
      ++fields.back().n_components;
    else
      n_matrix_entries += fields.emplace_back(std::move(field)).basis.shape.entries.size();
    for (const unsigned int number : numbers) {
      if (number == no_index)
        result.absent.push_back(static_cast<Index>(result.cell_dof_numbers.size()));
      result.cell_dof_numbers.push_back(
          number != no_index ? element.component_to_system_index(c, number) : 0);
    }
  }
  require(fields.size() <= max_fields && n_matrix_entries <= max_matrix_entries, "The element ",
          element.get_name(), " is too large: it may have ", max_fields,
          " fields, whose nodes along an axis, times the points, add up to at most ",
          max_matrix_entries, ". That allows the degrees 8 and 7.");
  return result;
}
} // namespace lobatto::internal
