#pragma once

// Constraints, applied to a whole field.

#include "backend/elementwise/constraint_entries.h"

namespace lobatto::internal
{
struct DofValue
{
  Index dof;
  double value;
};

template <typename Number>
struct AddDofValues
{
  const DofValue *values;
  const Index *positions;
  Number *field;
  double factor;

  void operator()(const Size i) const
  {
    field[positions[values[i].dof]] += static_cast<Number>(factor * values[i].value);
  }
};

/// Row i gives `field[entries[i]]`. Without `masters` that is zero.
template <typename Number>
struct SetFromMasters
{
  ConstraintRows rows;
  const Index *entries;
  LocalVector<const Number> masters;
  Number *field;

  void operator()(const Size i) const
  {
    if (masters.owned == nullptr)
      field[entries[i]] = 0;
    else
      FillSlots<Number>{
          {rows.starts + i, rows.positions, rows.weights}, masters, field + entries[i]}(0);
  }
};

/// Gives each owned entry that a cell's plain lists name the number of its component.
template <typename Number>
struct WriteComponents
{
  const Index *indices;
  Index n_nodes, n_components, n_owned;
  Number *field;

  void operator()(const Size i) const
  {
    if (indices[i] < n_owned)
      field[indices[i]] = static_cast<Number>(i / n_nodes % n_components);
  }
};

/// Sets the entry of each element's first node to 1, if it is owned.
template <typename Number>
struct SetFirstModes
{
  const Index *indices;
  Index width, n_owned;
  Number *field;

  void operator()(const Size place) const
  {
    if (const Index index = indices[place * width]; index < n_owned)
      field[index] = 1;
  }
};

/// Counts the rows that name a master of another component than their own.
template <typename Number>
struct CountCoupledRows : Sum
{
  static constexpr int n_results = 1;
  ConstraintRows rows;
  const Index *entries;
  LocalVector<const Number> components;

  void operator()(const Size i, double *terms) const
  {
    terms[0] = 0;
    for (Size k = rows.starts[i]; k < rows.starts[i + 1]; ++k)
      if (components[rows.positions[k]] != components[entries[i]] &&
          magnitude(rows.weights[k]) > 1e-10)
        terms[0] = 1;
  }
};
} // namespace lobatto::internal
