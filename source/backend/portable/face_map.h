#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// How a face's own coordinates run over the face of a cell, whose axes are the cell's other ones
/// in ascending order.
struct FaceMap
{
  /// An axis of the face runs over the whole of one of the cell's, over its lower half, or over its
  /// upper half; forward for the even numbers.
  static constexpr int n_pieces = 6;

  /// On the cell's axis.
  static constexpr double coordinate(const int piece, const double x)
  {
    const double along = piece % 2 == 0 ? x : 1 - x;
    return piece < 2 ? along : (along + (piece < 4 ? 0 : 1)) / 2;
  }

  /// Of the cell's face, along which this axis of the face runs.
  LOBATTO_INLINE int cell_axis(const int axis) const { return swapped ? 1 - axis : axis; }

  LOBATTO_INLINE bool is_whole() const { return pieces[0] < 2 && pieces[1] < 2; }
  LOBATTO_INLINE int key() const { return (pieces[1] * n_pieces + pieces[0]) * 2 + int(swapped); }
  LOBATTO_INLINE bool is_identity() const { return key() == 0; }

  /// For a whole face with n mirrored nodes a side: the face's number for the cell's node (a, b) is
  /// `first + a * steps[0] + b * steps[1]`.
  struct Numbers
  {
    int first, steps[2];
  };

  LOBATTO_INLINE Numbers numbers(const int n) const
  {
    const int first = pieces[0] != 0 ? -1 : 1, second = pieces[1] != 0 ? -n : n;
    return {(n - 1) * (pieces[0] + n * pieces[1]),
            {swapped ? second : first, swapped ? first : second}};
  }

  bool swapped = false;
  /// By the face's axis.
  unsigned char pieces[2] = {0, 0};
};
} // namespace lobatto::internal
