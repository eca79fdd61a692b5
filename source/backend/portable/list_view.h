#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// Rows that are picked from the lists of cells: some nodes of each cell, or of each brick, family
/// or face.
struct ListView
{
  const Index *lists;
  /// The length of a cell's list.
  Size stride;
  /// For each row its first cell, or `no_index` for none. Null if row r is cell r.
  const Index *cells;
  Index width;
  /// For each column, where it is from the start of that cell's list. Null for the list itself.
  const Index *offsets;
  /// For each row, which of several such tables it takes. May be null.
  const Index *tables;

  struct Row
  {
    /// Null for a row with no cell.
    const Index *list;
    const Index *offsets;

    LOBATTO_INLINE Index operator[](const Index column) const
    {
      return list[offsets != nullptr ? offsets[column] : column];
    }
  };

  LOBATTO_INLINE Index cell(const Size row) const
  {
    return cells != nullptr ? cells[row] : Index(row);
  }

  LOBATTO_INLINE Row operator[](const Size row) const
  {
    return {cell(row) != no_index ? lists + cell(row) * stride : nullptr,
            tables != nullptr ? offsets + tables[row] * width : offsets};
  }
};
} // namespace lobatto::internal
