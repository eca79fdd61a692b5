#pragma once

// Passes that turn the DoFs of cells, bricks and transfers into index lists.

#include "backend/portable/list_view.h"
#include "backend/portable/reduction.h"
#include "backend/portable/substitutions_view.h"

namespace lobatto::internal
{
/// What the constraints and the partition mean for a cell.
struct CellFlags
{
  /// Some DoF has no `direct_index`.
  bool combined : 1;
  /// Of the others.
  bool names_ghost : 1;
  bool names_dof_twice : 1;
  /// At degree 1: two opposite vertices are one DoF.
  bool wraps_around : 1;
};

struct FlagCells
{
  const Index *lists;
  Index n_nodes, width;
  /// Coarse cells of degree 1 name periodic images by one DoF, with no constraint to show it.
  bool has_images;
  SubstitutionsView constraints;
  Index n_owned;
  CellFlags *flags;

  void operator()(const Size cell) const
  {
    const Index *list = lists + cell * width;
    bool combined = false, names_ghost = false, twice = false, wraps = false;
    for (Index i = 0; i < width; ++i) {
      const Index index = constraints.direct_index(list[i]);
      combined = combined || index == needs_combination;
      if (index >= needs_combination)
        continue;
      names_ghost = names_ghost || index >= n_owned;
      for (Index j = 0; has_images && j < i; ++j)
        twice = twice || list[j] == list[i];
      for (Index j = 0; index != list[i] && !combined && !twice && j < width; ++j)
        twice = j != i && constraints.direct_index(list[j]) == index;
    }
    for (Index first = 0; has_images && first < width; first += n_nodes)
      if (const Index index = constraints.direct_index(list[first]); index < needs_combination)
        wraps = wraps || index == constraints.direct_index(list[first + n_nodes - 1]);
    flags[cell] = {combined, names_ghost, twice, wraps};
  }
};

/// Adds the DoFs of the rows that need a combination to a set.
struct MarkSlots
{
  ListView rows;
  SubstitutionsView constraints;
  Page *set;

  void operator()(const Size r, const Columns columns) const
  {
    const ListView::Row row = rows[r];
    for (Index i = columns.first; i < rows.width; i += columns.step)
      if (constraints.direct_index(row[i]) == needs_combination)
        set_bit_atomically(set, row[i], true);
  }
};

/// Gives each DoF its position, that of its one master, its slot, or `no_index` for zero.
struct WriteLists
{
  ListView rows;
  /// By cell: which of the `replacements` stands for its list, or `no_index`. May be null.
  const Index *replaced;
  const Index *replacements;
  SubstitutionsView constraints;
  DofSetView slots;
  Index first_slot;
  const Index *positions;
  Index *result;

  void operator()(const Size r, const Columns columns) const
  {
    ListView::Row row = rows[r];
    if (row.list != nullptr && replaced != nullptr && replaced[rows.cell(r)] != no_index)
      row.list = replacements + replaced[rows.cell(r)] * rows.stride;
    for (Index i = columns.first; i < rows.width; i += columns.step) {
      const Index dof = row.list != nullptr ? row[i] : no_index;
      const Index direct = constraints.direct_index(dof);
      const Index index = direct < needs_combination ? positions[direct]
                          : direct == no_index       ? no_index
                                                     : first_slot + slots.number(dof);
      result[r * rows.width + i] = index;
    }
  }
};

/// A flag for the interior of each single cell, and of each brick.
struct InteriorFlags
{
  /// Consecutive interiors of one size.
  struct Run
  {
    Index first_position, end, size, first_flag;
  };

  void set(const Index position) const
  {
    for (const Run &run : runs)
      if (position >= run.first_position && position < run.end)
        flags[run.first_flag + (position - run.first_position) / run.size] = 1;
  }

  Run runs[4];
  unsigned char *flags;
};

struct FlagInteriors
{
  InteriorFlags interiors;
  const Index *positions;

  void operator()(const Size i) const { interiors.set(positions[i]); }
};

/// For a page of DoFs: flags the owned positions that are constrained, and the interiors that a
/// constraint names on either side.
struct MarkConstrained
{
  SubstitutionsView constraints;
  const Index *positions;
  Index n_owned;
  unsigned char *is_constrained;
  InteriorFlags interiors;
  Index end_of_interiors;
  /// Set if a DoF outside the first run depends on one inside it.
  unsigned char *reaches_into_cells;

  void operator()(const Size page) const
  {
    const auto flag = [&](const Index dof) {
      if (positions[dof] < end_of_interiors)
        interiors.set(positions[dof]);
    };
    for (Page bits = constraints.present.pages[page]; bits != 0; bits &= bits - 1) {
      const Index dof = Index(page) * page_size + count_bits(~bits & (bits - 1));
      if (dof < n_owned)
        is_constrained[positions[dof]] = 1;
      flag(dof);
      for (const Summand summand : constraints.of(dof)) {
        flag(summand.dof);
        if (const Index end = interiors.runs[0].end;
            positions[summand.dof] < end && positions[dof] >= end)
          *reaches_into_cells = 1;
      }
    }
  }
};

/// The fine side of a transfer. The first entry of all rows that names a free, owned DoF claims it
/// in one pass, and gets its position in the next. The others get `no_index`.
struct ClaimFineDofs
{
  ListView rows;
  /// Above the claims of earlier launches.
  Index first_claim;
  DofSetView constrained;
  Index n_owned;
  Index *claims;
  const Index *positions;
  /// Null in the first pass.
  Index *result;
  /// Whether a row may name a DoF twice. Long rows make a claim for each entry instead.
  bool has_images, claims_by_entry;

  void operator()(const Size r, const Columns columns) const
  {
    const ListView::Row row = rows[r];
    for (Index i = columns.first; i < rows.width; i += columns.step) {
      const Index dof = row[i],
                  claim = first_claim + Index(claims_by_entry ? r * rows.width + i : r);
      if (result == nullptr) {
        if (dof < n_owned)
          lower_atomically(claims + dof, claim);
        continue;
      }
      bool has_it = dof < n_owned && claims[dof] == claim && !constrained.contains(dof);
      for (Index j = 0; has_images && has_it && j < i; ++j)
        has_it = row[j] != dof;
      result[r * rows.width + i] = has_it ? positions[dof] : no_index;
    }
  }
};
} // namespace lobatto::internal
