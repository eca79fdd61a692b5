#pragma once

#include "backend/portable/point_layout.h"
#include "backend/portable/reduction.h"

namespace lobatto::internal
{
/// Carries numbers at points to another set of elements, as weighted averages. A target element
/// draws on one source element, or on the 2^dim of a family.
template <typename Number, typename Source>
struct AveragePoints
{
  Number *target;
  PointLayout target_layout;
  const Source *source;
  PointLayout source_layout;
  int dim;
  /// By the target's place: its first source element, and their number.
  const Index *first_sources, *n_sources;
  const Index *source_places;
  /// [target point][source point] along an axis: for one element, and for a family.
  const double *single_weights, *family_weights;

  void operator()(const Size i) const
  {
    const Size place = i / target_layout.n_points;
    const Index point = i % target_layout.n_points;
    const Index n_target = target_layout.n_points_1d, n_source = source_layout.n_points_1d;
    const Index n = n_sources[place] > 1 ? 2 * n_source : n_source;
    const double *weights = n_sources[place] > 1 ? family_weights : single_weights;
    const auto weight = [&](const int axis, const Index j) {
      return axis < dim ? weights[point / power(int(n_target), axis) % n_target * n + j] : 1;
    };

    double sum = 0;
    for (Index z = 0; n_sources[place] > 0 && z < (dim > 2 ? n : 1); ++z)
      for (Index y = 0; weight(2, z) != 0 && y < (dim > 1 ? n : 1); ++y) {
        const double line_weight = weight(2, z) * weight(1, y);
        for (Index x = 0; line_weight != 0 && x < n; ++x)
          if (const double x_weight = weight(0, x); x_weight != 0) {
            const Index child = x / n_source + 2 * (y / n_source) + 4 * (z / n_source);
            sum += line_weight * x_weight *
                   source[source_layout.position(
                       source_places[first_sources[place] + child],
                       x % n_source + n_source * (y % n_source + n_source * (z % n_source)))];
          }
      }
    target[target_layout.position(place, point)] = static_cast<Number>(sum);
  }
};

/// Between a back end's arrays and rows of [point][entry], one for each element at `places`.
template <typename Number>
struct CopyPoints
{
  Number *arrays;
  PointLayout layout;
  Size stride;
  Index n_entries;
  const Index *places;
  double *rows;
  bool to_rows;

  void operator()(const Size r, const Columns columns) const
  {
    Number *first = arrays + layout.position(places[r], 0);
    for (Index point = columns.first; point < layout.n_points; point += columns.step) {
      Number *entries = first + Size(layout.order(point)) * layout.lanes;
      double *row = rows + (r * layout.n_points + point) * n_entries;
      for (Index k = 0; k < n_entries; ++k)
        if (to_rows)
          row[k] = entries[k * stride];
        else
          entries[k * stride] = static_cast<Number>(row[k]);
    }
  }
};

/// From rows that start with a number for each point. Counts those that are not positive.
template <typename Number>
struct InvertIntoPoints : Sum
{
  static constexpr int n_results = 1;
  const Number *rows;
  Index width;
  /// By place.
  const Index *elements;
  PointLayout layout;
  Number *inverses;

  void operator()(const Size i, double *terms) const
  {
    const Size place = i / layout.n_points;
    const Index point = i % layout.n_points, element = elements[place];
    const Number value = element != no_index ? rows[Size(element) * width + point] : 1;
    inverses[layout.position(place, point)] = 1 / value;
    terms[0] = value > 0 ? 0 : 1;
  }
};

template <typename Number>
struct LargestDifference : Maximum
{
  static constexpr int n_results = 1;
  const Number *x;
  const Number *y;

  void operator()(const Size i, double *terms) const { terms[0] = magnitude(x[i] - y[i]); }
};
} // namespace lobatto::internal
