#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
struct Sum
{
  static double combine(const double a, const double b) { return a + b; }
};

/// Of numbers that are not negative. A NaN wins.
struct Maximum
{
  static double combine(const double a, const double b) { return a > b || a != a ? a : b; }
};

constexpr int max_reduction_results = 16;

/// The part of a row that one call of a body does: every `step`-th column from `first` on.
struct Columns
{
  Index first, step;
};

/// On a GPU a warp shares a row, so that it reads neighbouring entries.
constexpr Index threads_per_row = 32;

template <typename Body>
struct Loop
{
  Body body;
  Size n;
  /// Reductions only: [block][result].
  double *partial_results;
  /// `for_each` only.
  Index entries_per_thread = 1;
};
} // namespace lobatto::internal
