#pragma once

#include "backend/portable/kernel_arguments.h"
#include "base/basis.h"
#include "base/fail.h"

#include <deal.II/dofs/dof_handler.h>

#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/fe_tools.h>

#include <algorithm>

namespace lobatto::internal
{
/// A user's element, checked and in tensor-product terms.
struct ElementDescription
{
  std::vector<double> nodes;
  Index n_components;
  /// deal.II's number in the cell for each [component][node].
  std::vector<unsigned int> cell_dof_numbers;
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

template <int dim>
ElementDescription read_element(const dealii::DoFHandler<dim> &dof_handler)
{
  require(dof_handler.n_dofs() > 0, "The DoFHandler has no DoFs. Call distribute_dofs first.");
  const dealii::FiniteElement<dim> &element = element_with_dofs(dof_handler);
  require(element.reference_cell().is_hyper_cube(), "The element ", element.get_name(),
          " is not supported: Lobatto needs quadrilaterals or hexahedra, not simplices.");

  const dealii::FiniteElement<dim> &base = scalar_element(element, 0);
  bool supported = true;
  for (unsigned int c = 0; supported && c < element.n_components(); ++c) {
    const auto *scalar = dynamic_cast<const dealii::FE_Q<dim> *>(&scalar_element(element, c));
    supported =
        scalar != nullptr && scalar->get_unit_support_points() == base.get_unit_support_points();
  }
  require(supported, "The element ", element.get_name(),
          " is not supported: Lobatto needs the continuous FE_Q, or an FESystem of copies of one.");
  require(base.degree < max_nodes_1d, "The element has degree ", base.degree,
          ", but the largest supported degree is ", max_nodes_1d - 1, ".");

  ElementDescription description{{}, element.n_components(), {}};
  const auto numbers = dealii::FETools::lexicographic_to_hierarchic_numbering<dim>(base.degree);
  for (unsigned int i = 0; i <= base.degree; ++i)
    description.nodes.push_back(base.unit_support_point(numbers[i])[0]);
  for (unsigned int c = 0; c < element.n_components(); ++c)
    for (const unsigned int number : numbers)
      description.cell_dof_numbers.push_back(element.component_to_system_index(c, number));
  return description;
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
} // namespace lobatto::internal
