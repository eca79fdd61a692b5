#pragma once

#include "algebra/dof_table.h"
#include "backend/portable/kernel_arguments.h"
#include "base/basis.h"
#include "base/fail.h"
#include "base/gauss.h"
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

/// For a tensor product with no support points, such as `FE_DGQHermite`.
template <int dim>
Basis read_polynomials(const dealii::FiniteElement<dim> &scalar, const Rule &rule)
{
  const int n = static_cast<int>(scalar.degree) + 1;
  const std::vector<double> nodes = n > 1 ? standard_basis(n - 1).nodes : std::vector{0.5};
  const double across = std::pow(scalar.shape_value(0, {}), (dim - 1.) / dim);
  Matrix at_nodes(n, n);
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      at_nodes(i, j) =
          scalar.shape_value(j, nodes[i] * dealii::Point<dim>::unit_vector(0)) / across;
  return {nodes, rule, at_nodes};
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
  if (!scalar.has_support_points())
    return {read_polynomials(scalar, rule), 1, false};
  std::vector<double> nodes;
  for (int i = 0; i <= degree; ++i)
    nodes.push_back(scalar.unit_support_point(numbers[i])[0]);
  return {Basis(std::move(nodes), rule), 1, is_continuous};
}

template <int dim>
bool is_dgq(const dealii::FiniteElement<dim> &scalar)
{
  return dynamic_cast<const dealii::FE_DGQ<dim> *>(&scalar) != nullptr;
}

template <int dim>
void require_supported(const dealii::FiniteElement<dim> &element)
{
  require(element.reference_cell().is_hyper_cube(), "The element ", element.get_name(),
          " is not supported: Lobatto needs quadrilaterals or hexahedra, not simplices.");
  const dealii::FiniteElement<dim> &first = scalar_element(element, 0);
  for (unsigned int c = 0; c < element.n_components(); ++c) {
    const dealii::FiniteElement<dim> *scalar = &scalar_element(element, c);
    const bool is_pressure = dynamic_cast<const dealii::FE_DGP<dim> *>(scalar) != nullptr ||
                             (is_dgq(*scalar) && scalar->has_support_points());
    require(is_dgq(first) ? scalar->get_name() == first.get_name()
                          : dynamic_cast<const dealii::FE_Q<dim> *>(scalar) != nullptr ||
                                (is_pressure && c > 0),
            "The element ", element.get_name(),
            " is not supported: Lobatto needs the continuous FE_Q, an FESystem that starts with "
            "one and goes on with FE_Q, FE_DGQ or FE_DGP, or copies of one FE_DGQ.");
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

/// The list of a cell, which has these `names` in deal.II's order.
inline void write_cell_dofs(const ElementDescription &element,
                            const std::vector<dealii::types::global_dof_index> &names,
                            const GlobalIndex n_dofs, DofTable &dofs, Index *list)
{
  // Most cells have only owned DoFs of one range. One loop finds that out, and has their list.
  const NameRange range = dofs.owned().range_around(names.back());
  const Index first = dofs.owned().find(range.begin);
  const unsigned int *numbers = element.cell_dof_numbers.data();
  GlobalIndex highest = 0;
  for (Size i = 0, n = element.cell_dof_numbers.size(); i < n; ++i) {
    const GlobalIndex offset = names[numbers[i]] - range.begin;
    highest = std::max(highest, offset);
    list[i] = first + static_cast<Index>(offset);
  }
  for (Size i = 0; highest >= range.end - range.begin && i < element.cell_dof_numbers.size(); ++i) {
    if (names[numbers[i]] >= n_dofs)
      fail("The DoFHandler does not fit its mesh. Call distribute_dofs after refining.");
    list[i] = dofs.find_or_add(names[numbers[i]]);
  }
  for (const Index i : element.absent)
    list[i] = no_index;
}
} // namespace lobatto::internal
