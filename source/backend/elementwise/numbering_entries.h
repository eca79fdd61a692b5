#pragma once

// Passes over the lists of cells that put DoFs in order, or pick some of them.

#include "backend/portable/dof_set_view.h"
#include "backend/portable/list_view.h"
#include "backend/portable/random.h"
#include "backend/portable/reduction.h"

namespace lobatto::internal
{
/// Gives the owned DoFs that have no position the next ones, in the order in which the rows reach
/// them. Each item is a piece of a row. The lowest item that names a DoF claims it; then all count
/// their claims, and after a scan of the counts they number them.
struct NumberFirstTouches
{
  enum class Pass { claim, count, number };

  static constexpr Index piece_size = 128;

  Pass pass;
  ListView rows;
  Index n_pieces;
  /// Until it has its position, a DoF holds a claim, which is larger than any.
  Index *positions;
  Index n_owned;
  /// For each item: its count, and then its first position.
  Index *counts;
  /// Lowered to the least position that the rows name already.
  Index *lowest_known;

  void operator()(const Size item) const
  {
    const ListView::Row row = rows[item / n_pieces];
    const Index first = item % n_pieces * piece_size;
    const Index last = first + piece_size < rows.width ? first + piece_size : rows.width;
    const Index claim = 1U << 31U | Index(item) << 1U, counted = claim + 1;
    Index next = pass == Pass::number ? counts[item] : 0, lowest = no_index;
    for (Index column = first; column < last; ++column) {
      const Index dof = row[column];
      if (dof >= n_owned)
        continue;
      const Index held = positions[dof];
      if (pass == Pass::claim) {
        lowest = held < lowest ? held : lowest;
        lower_atomically(positions + dof, claim);
      } else if (held == (pass == Pass::count ? claim : counted)) {
        positions[dof] = pass == Pass::count ? counted : next;
        ++next;
      }
    }
    if (pass == Pass::claim)
      lower_atomically(lowest_known, lowest);
    else
      counts[item] = next;
  }
};

/// Three hashes of where the runs of consecutive positions start. All are zero if entry k is stored
/// at k. Their terms are so small that the sums are exact, in any order.
struct HashPositions : Sum
{
  static constexpr int n_results = 3;
  const Index *positions;

  void operator()(const Size k, double *terms) const
  {
    const Index shift = positions[k] - Index(k);
    const bool starts_run = shift != 0 && (k == 0 || positions[k] != positions[k - 1] + 1);
    const unsigned long long hash = starts_run ? scramble(k << 32U | shift) : 0;
    for (int part = 0; part < n_results; ++part)
      terms[part] = double(int(hash >> (21 * part) & 0x1fffff));
  }
};

struct CopyRows
{
  ListView rows;
  Index *result;

  void operator()(const Size r, const Columns columns) const
  {
    const ListView::Row row = rows[r];
    for (Index i = columns.first; i < rows.width; i += columns.step)
      result[r * rows.width + i] = row.list != nullptr ? row[i] : no_index;
  }
};

/// Adds the DoFs of the rows to a set.
struct MarkDofs
{
  ListView rows;
  Page *set;

  void operator()(const Size r, const Columns columns) const
  {
    const ListView::Row row = rows[r];
    for (Index i = columns.first; i < rows.width; i += columns.step)
      if (row[i] != no_index)
        set_bit_atomically(set, row[i], true);
  }
};

/// Flags one row for each DoF of a set that some row names, and takes the DoF out.
struct CoverDofs
{
  ListView rows;
  Page *set;
  unsigned char *flags;

  void operator()(const Size r, const Columns columns) const
  {
    const ListView::Row row = rows[r];
    for (Index i = columns.first; i < rows.width; i += columns.step)
      if (set_bit_atomically(set, row[i], false))
        flags[r] = 1;
  }
};

struct RenumberDofs
{
  Index *lists;
  DofSetView kept;

  void operator()(const Size i) const
  {
    lists[i] = lists[i] != no_index ? kept.number(lists[i]) : no_index;
  }
};

/// For the owned DoFs that a subspace keeps: where each of its entries is in a whole vector.
struct MatchPositions
{
  DofSetView kept;
  const Index *whole_positions, *part_positions;
  Index *result;

  void operator()(const Size dof) const
  {
    if (kept.contains(Index(dof)))
      result[part_positions[kept.number(Index(dof))]] = whole_positions[dof];
  }
};

/// The lists of a lower degree, in the fine DoFs that its nodes are named after.
struct NameCoarseNodes
{
  const Index *fine;
  Index n_fine_nodes, n_nodes, n_components;
  /// [coarse node][n_candidates] fine nodes. They lie on one entity, and so have one owner.
  const Index *candidates;
  Index n_candidates;
  Index n_owned;
  const unsigned long long *ghost_names;
  Index *coarse;

  /// The candidate with the lowest name, which all cells and ranks agree on.
  Index namesake(const Index *list, const Index node) const
  {
    const auto key = [&](const Index fine_node) -> unsigned long long {
      const Index dof = list[fine_node];
      return dof < n_owned ? dof : ghost_names[dof - n_owned];
    };
    Index best = candidates[node * n_candidates];
    for (Index k = 1; k < n_candidates; ++k)
      if (const Index other = candidates[node * n_candidates + k]; key(other) < key(best))
        best = other;
    return best;
  }

  void operator()(const Size cell, const Columns columns) const
  {
    const Index *list = fine + cell * n_components * n_fine_nodes;
    for (Index node = columns.first; node < n_nodes; node += columns.step) {
      const Index fine_node = namesake(list, node);
      for (Index c = 0; c < n_components; ++c)
        coarse[(cell * n_components + c) * n_nodes + node] = list[c * n_fine_nodes + fine_node];
    }
  }
};

/// Adds to a set the coarse DoFs that are not fixed, but whose functions reach a fine DoF that is.
/// A row is a component of a cell.
struct MarkOverlappingDofs
{
  const Index *fine_lists, *coarse_lists;
  int dim;
  // Nodes along an axis.
  Index n_fine, n_coarse;
  /// For each fine node on an axis, the coarse one in its place, or `no_index`.
  const Index *only_nodes;
  DofSetView fixed;
  Page *set;

  void operator()(const Size row, const Columns columns) const
  {
    const Index fine_width = power(int(n_fine), dim), coarse_width = power(int(n_coarse), dim);
    for (Index i = columns.first; i < fine_width; i += columns.step)
      if (fixed.contains(fine_lists[row * fine_width + i]))
        mark_around(i, coarse_lists + row * coarse_width);
  }

private:
  void mark_around(Index fine_node, const Index *list) const
  {
    Index first[3] = {}, end[3] = {1, 1, 1};
    for (int d = 0; d < dim; ++d, fine_node /= n_fine) {
      const Index only = only_nodes[fine_node % n_fine];
      first[d] = only != no_index ? only : 0;
      end[d] = only != no_index ? only + 1 : n_coarse;
    }
    for (Index z = first[2]; z < end[2]; ++z)
      for (Index y = first[1]; y < end[1]; ++y)
        for (Index x = first[0]; x < end[0]; ++x)
          if (const Index dof = list[x + n_coarse * (y + n_coarse * z)]; !fixed.contains(dof))
            set_bit_atomically(set, dof, true);
  }
};
} // namespace lobatto::internal
