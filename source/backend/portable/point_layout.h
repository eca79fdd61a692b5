#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// Where a back end keeps one number for each point of each element. The CPU interleaves as many
/// elements as it has lanes. On a GPU a thread owns a line along x, so x runs slowest.
struct PointLayout
{
  Index lanes;
  Index n_points_1d;
  Index n_points;
  bool x_slowest;

  /// `point` is lexicographic, x fastest.
  Index order(const Index point) const
  {
    return x_slowest ? point % n_points_1d * (n_points / n_points_1d) + point / n_points_1d : point;
  }

  /// Item `item` of an element that has `n_items`.
  Size interleave(const Size element, const Size item, const Size n_items) const
  {
    return (element / lanes * n_items + item) * lanes + element % lanes;
  }

  Size position(const Size element, const Index point) const
  {
    return interleave(element, order(point), n_points);
  }
};
} // namespace lobatto::internal
