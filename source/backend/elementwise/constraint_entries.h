#pragma once

#include "backend/portable/local_vector.h"
#include "backend/portable/random.h"
#include "backend/portable/reduction.h"
#include "backend/portable/update.h"

namespace lobatto::internal
{
struct ConstraintRows
{
  const Size *starts;
  const Index *positions;
  const double *weights;
};

/// slots = C x
template <typename Number>
struct FillSlots
{
  ConstraintRows rows;
  LocalVector<const Number> x;
  Number *slots;

  void operator()(const Size i) const
  {
    double sum = 0;
    for (Size k = rows.starts[i]; k < rows.starts[i + 1]; ++k)
      sum += rows.weights[k] * x[rows.positions[k]];
    slots[i] = static_cast<Number>(sum);
  }
};

/// y += Cᵀ slots, which are left zero.
template <typename Number>
struct DrainSlots
{
  ConstraintRows rows;
  LocalVector<Number> y;
  Number *slots;

  void operator()(const Size i) const
  {
    const double value = slots[i];
    slots[i] = 0;
    for (Size k = rows.starts[i]; k < rows.starts[i + 1]; ++k)
      atomic_add(&y[rows.positions[k]], static_cast<Number>(rows.weights[k] * value));
  }
};

/// The two above, where row i stands for `x[entries[i]]`.
template <typename Number>
struct FollowRows
{
  ConstraintRows rows;
  const Index *entries;
  Number *x;
  bool to_masters;

  void operator()(const Size i) const
  {
    const ConstraintRows row{rows.starts + i, rows.positions, rows.weights};
    if (to_masters)
      DrainSlots<Number>{row, {x, nullptr, no_index}, x + entries[i]}(0);
    else
      FillSlots<Number>{row, {x, nullptr, no_index}, x + entries[i]}(0);
  }
};

/// The positions whose entries a product sums: some that are listed, then all from `first_of_rest`.
struct SummedView
{
  const Index *listed;
  Index n_listed, first_of_rest;

  Size operator[](const Size k) const
  {
    return k < n_listed ? listed[k] : first_of_rest + (k - n_listed);
  }
};

/// Readies `sums` for a product: zero, but the identity on constrained DoFs.
template <typename Number>
struct StartSums
{
  SummedView positions;
  Number *sums;
  const Number *x;
  const unsigned char *is_constrained;

  void operator()(const Size k) const
  {
    const Size i = positions[k];
    sums[i] = is_constrained[i] != 0 ? x[i] : 0;
  }
};

/// Hands the sums to `update`, and leaves them zero.
template <typename Number>
struct FinishSums
{
  SummedView positions;
  Update<Number> update;
  Number *sums;
  const Number *x;
  const unsigned char *is_constrained;

  void operator()(const Size k) const
  {
    const Size i = positions[k];
    const Number x_i = x[i], sum = sums[i];
    update.out[i] = update.result(i, x_i, is_constrained[i] != 0 ? x_i : sum);
    sums[i] = 0;
  }
};

template <typename Number>
struct SetConstrained
{
  Number *y;
  const unsigned char *is_constrained;
  Number value;

  void operator()(const Size i) const
  {
    if (is_constrained[i] != 0)
      y[i] = value;
  }
};

/// Adds a pseudo-random number for each entry of each cell's lists.
template <typename Number>
struct AddCellNoise
{
  LocalVector<Number> y;
  // By place.
  const Index *indices, *cells;
  const unsigned long long *cell_seeds;
  Index width;

  void operator()(const Size place, const Columns columns) const
  {
    if (cells[place] == no_index)
      return;
    const unsigned long long seed = cell_seeds[cells[place]];
    for (Index i = columns.first; i < width; i += columns.step)
      if (const Index index = indices[place * width + i]; index != no_index)
        atomic_add(&y[index], static_cast<Number>(noise(seed + i)));
  }
};

struct CountUp
{
  Index *numbers;

  void operator()(const Size i) const { numbers[i] = Index(i); }
};

/// Each row becomes the unit vector of `node`.
template <typename Number>
struct SetUnitVectors
{
  Number *rows;
  Index width, node;

  void operator()(const Size row, const Columns columns) const
  {
    for (Index i = columns.first; i < width; i += columns.step)
      rows[row * width + i] = i == node ? 1 : 0;
  }
};

/// For elements with no slots: takes the last product, if there was one, and sets up the next. That
/// is with the unit vector of the DoF at `node`, which the element may have at other nodes too.
template <typename Number>
struct ProbeNode
{
  const Index *indices;
  Index width, node;
  Number *in, *out;
  LocalVector<Number> diagonal;

  void operator()(const Size element, const Columns columns) const
  {
    const Size first = element * width;
    const Index probed = node < width ? indices[first + node] : no_index;
    for (Index i = columns.first; i < width; i += columns.step) {
      const Index index = indices[first + i];
      if (i + 1 == node && index != no_index)
        atomic_add(&diagonal[index], out[first + i]);
      in[first + i] = index == probed && index != no_index ? 1 : 0;
      out[first + i] = 0;
    }
  }
};

/// An entry of the element vector that a unit vector of the space expands to.
struct ProbeEntry
{
  Index local;
  Index position;
  double weight;
};

template <typename Number>
struct SetProbes
{
  const ProbeEntry *entries;
  Number *element_vectors;

  void operator()(const Size i) const
  {
    element_vectors[entries[i].local] = static_cast<Number>(entries[i].weight);
  }
};

template <typename Number>
struct AddProbedDiagonal
{
  const ProbeEntry *entries;
  const Number *element_products;
  LocalVector<Number> diagonal;

  void operator()(const Size i) const
  {
    atomic_add(&diagonal[entries[i].position],
               static_cast<Number>(entries[i].weight * element_products[entries[i].local]));
  }
};
} // namespace lobatto::internal
