#pragma once

#include "backend/portable/local_vector.h"

namespace lobatto::internal
{
/// A GPU block's share of a sparse matrix: consecutive values that are whole rows, or a piece of a
/// row that is too long for that. Tiles hold about equally many values, however long the rows are.
struct alignas(16) SparseTile
{
  /// Threads start at the last multiple of this at or before `first_value`.
  static constexpr unsigned int alignment = 16;
  static constexpr unsigned int n_threads = 256;
  static constexpr unsigned int values_per_thread = 4;
  static constexpr unsigned int capacity = n_threads * values_per_thread;

  Size first_value;
  /// Among the stored rows.
  Index first_row;
  unsigned short n_values;
  /// Zero for a piece of a row.
  unsigned short n_whole_rows;
};

/// A rank's part of a pattern in block CSR. Rows and columns count blocks. Empty rows are left out,
/// so that they cost nothing.
struct SparseView
{
  unsigned int height, width;
  Index n_stored_rows;
  /// One more than there are stored rows.
  const Size *starts;
  /// The row that each stored row is, or null if no row is empty.
  const Index *rows;
  /// Owned columns come first, then those of other ranks.
  const Index *columns;
  const SparseTile *tiles;

  Index row(const Index stored_row) const
  {
    return rows != nullptr ? rows[stored_row] : stored_row;
  }
};

/// y = A x. Rows that are empty or in pieces must be zero in `y` beforehand.
template <typename Number>
struct SparseProduct
{
  SparseView pattern;
  const Number *values;
  LocalVector<const Number> x;
  Number *y;
};

/// Calls `body(row, column, value)` for each entry, in any order, and stores what it returns in
/// `results` if `Body::has_result`. It gets the row only if `Body::uses_row`, and so the column.
template <typename Number, typename Body>
struct EntryLoop
{
  SparseView pattern;
  const Number *values;
  Number *results;
  Body body;
};
} // namespace lobatto::internal
