#pragma once

#include "backend/portable/dof_set_view.h"

namespace lobatto::internal
{
struct Summand
{
  Index dof;
  double weight;
};

/// A combination that is stored elsewhere.
struct Summands
{
  struct Iterator
  {
    const Index *dof;
    const double *weight;

    LOBATTO_INLINE Summand operator*() const { return {*dof, *weight}; }
    LOBATTO_INLINE bool operator!=(const Iterator &other) const { return dof != other.dof; }
    LOBATTO_INLINE void operator++()
    {
      ++dof;
      ++weight;
    }
  };

  const Index *dofs;
  const double *weights;
  Index count;

  LOBATTO_INLINE Iterator begin() const { return {dofs, weights}; }
  LOBATTO_INLINE Iterator end() const { return {dofs + count, weights + count}; }
  LOBATTO_INLINE Size size() const { return count; }
  LOBATTO_INLINE Summand operator[](const Size k) const { return {dofs[k], weights[k]}; }
};

struct StoredRow
{
  Size first_dof;
  Index first_weight, count;
};

/// What `direct_index` gives for a DoF that no index can stand for.
constexpr Index needs_combination = no_index - 1;

/// The arrays of `Substitutions`, on either side.
struct SubstitutionsView
{
  DofSetView present;
  /// Those that are not just zero. Only these have a row.
  DofSetView combined;
  /// Where each page starts in `row_numbers`.
  const Index *page_starts;
  const Index *row_numbers;
  const StoredRow *rows;
  const Index *dofs;
  const double *weights;

  /// Empty for a DoF that is zero, and for one that is free.
  LOBATTO_INLINE Summands of(const Index dof) const
  {
    if (!combined.contains(dof))
      return {nullptr, nullptr, 0};
    const StoredRow &row = rows[row_numbers[page_starts[dof / page_size] + dof % page_size]];
    return {dofs + row.first_dof, weights + row.first_weight, row.count};
  }

  /// What a DoF is to an index list: itself, the one DoF that it equals, or `no_index` for zero.
  LOBATTO_INLINE Index direct_index(const Index dof) const
  {
    if (!present.contains(dof))
      return dof;
    const Summands masters = of(dof);
    if (masters.size() == 0)
      return no_index;
    return masters.size() == 1 && magnitude(masters[0].weight - 1) < 1e-14 ? masters[0].dof
                                                                           : needs_combination;
  }
};
} // namespace lobatto::internal
