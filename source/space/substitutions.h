#pragma once

#include "algebra/gathering.h"
#include "backend/portable/substitutions_view.h"

#include <array>
#include <vector>

namespace lobatto::internal
{
/// A linear combination of DoFs.
using Combination = std::vector<Summand>;

/// Sorts by DoF, merges repeated ones, and drops weights of at most `negligible`.
void simplify(Combination &combination, double negligible);

/// A combination of other DoFs for some of the DoFs of a `DofTable`: homogeneous constraints, or
/// rows of an interpolation. It is a few flat arrays, in which a DoF that is zero takes one bit.
/// Rows share their weights where they can, as the many rows of hanging nodes do.
class Substitutions
{
public:
  /// Valid until the next change, like all `Summands` from here.
  SubstitutionsView view() const
  {
    return {with_any.view(), with_row.view(), page_starts.data(), row_numbers.data(),
            rows.data(),     masters.data(),  weights.data()};
  }

  bool has(const Index dof) const { return with_any.contains(dof); }
  Summands of(const Index dof) const { return view().of(dof); }
  Index direct_index(const Index dof) const { return view().direct_index(dof); }

  /// The DoFs that have a combination, and those of them that are not just zero.
  const DofSet &present() const { return with_any; }
  const DofSet &combined() const { return with_row; }

  /// Only the DoFs that are zero.
  Substitutions zeros() const;

  /// `summand(k)` gives each of `count`. It must not read this object.
  template <typename Get>
  void set(const Index dof, const Size count, const Get &summand)
  {
    const Size first = masters.size();
    masters.resize(first + count);
    new_weights.resize(count);
    for (Size k = 0; k < count; ++k) {
      const Summand next = summand(k);
      masters[first + k] = next.dof;
      new_weights[k] = next.weight;
    }
    assign(dof, {first, count > 0 ? store_new_weights() : 0, static_cast<Index>(count)});
  }

  /// From a `Combination`, or the `Summands` of another object.
  template <typename Row>
  void set(const Index dof, const Row &row)
  {
    set(dof, row.size(), [&](const Size k) { return row[k]; });
  }

  void erase(Index dof);

  /// Saves copies while so many more rows and summands are set, for DoFs below `n_dofs`.
  void reserve(Index n_dofs, Size n_rows, Size n_summands);
  void reserve_like(const Substitutions &other, const Index n_dofs)
  {
    reserve(n_dofs, other.rows.size(), other.masters.size());
  }

  /// `row`, with each DoF that has a combination replaced by that. Simplified.
  template <typename Row>
  void substitute(const Row &row, const double negligible, Combination &result) const
  {
    result.clear();
    // A small table finds most repeated DoFs at once, which leaves little to sort.
    std::array<unsigned char, 128> places{};
    const auto add = [&](const Index dof, const double weight) {
      unsigned char &place = places[dof * 0x9e3779b9U >> 25U];
      if (place < result.size() && result[place].dof == dof)
        result[place].weight += weight;
      else {
        place = static_cast<unsigned char>(result.size());
        result.push_back({dof, weight});
      }
    };
    const SubstitutionsView all = view();
    for (const Summand summand : row) {
      const Summands inner = all.of(summand.dof);
      if (inner.count == 0 && !has(summand.dof))
        add(summand.dof, summand.weight);
      for (const auto [dof, weight] : inner)
        add(dof, summand.weight * weight);
    }
    simplify(result, negligible);
  }

  /// Those of the `kept` DoFs, by their numbers in that set, which is counted and has their
  /// masters.
  Substitutions renumbered(const DofSet &kept) const;

  /// The owned DoFs' combinations, on the hosts and in their `numbers`. Collective.
  Substitutions gather(const Gathering &gathering, const GatheredDofs &numbers,
                       Index n_owned) const;

  /// Gives each ghost its owner's combination, or none. May add ghosts to `table`. Collective.
  void pull_from_owners(DofTable &table);

  /// Gives each owned DoF that has no combination one from a rank that has it as a ghost.
  /// Collective.
  void push_to_owners(DofTable &table);

  /// Substitutes until no combination names a DoF that has one, on any rank. Collective.
  void close(DofTable &table);

private:
  friend class DeviceSubstitutions;

  void assign(Index dof, const StoredRow &row);

  /// Returns where they start in `weights`.
  Index store_new_weights();

  Index start_of_weights(const Summands &row) const
  {
    return row.count > 0 ? static_cast<Index>(row.weights - weights.data()) : 0;
  }

  /// Sends the combinations of `recipients[r]` to rank r, which takes those that it lacks.
  void send(DofTable &table, const DofTable::ByRank &recipients);

  /// One substitution in the combination of `dof`. Returns whether it changed.
  bool resolve(Index dof);

  DofSet with_any, with_row;
  // Most pages have no row, and take no room in `row_numbers`.
  HostArray<Index> page_starts, row_numbers;
  // Rows that are replaced stay here.
  HostArray<StoredRow> rows;
  HostArray<Index> masters;
  HostArray<double> weights;

  /// By a hash of a row's weights: where the last such row has them.
  std::vector<Index> recent_weights;
  std::vector<double> new_weights;
};

/// For kernels. The substitutions must outlive the object, unchanged.
class DeviceSubstitutions
{
public:
  DeviceSubstitutions(Backend &backend, const Substitutions &host)
      : present(backend, host.with_any), combined(backend, host.with_row),
        page_starts(backend, host.page_starts), row_numbers(backend, host.row_numbers),
        rows(backend, host.rows), masters(backend, host.masters), weights(backend, host.weights)
  {
  }

  SubstitutionsView view() const
  {
    return {present.view, combined.view,  page_starts.data(), row_numbers.data(),
            rows.data(),  masters.data(), weights.data()};
  }

private:
  DeviceDofSet present, combined;
  OnDevice<const Index> page_starts, row_numbers;
  OnDevice<const StoredRow> rows;
  OnDevice<const Index> masters;
  OnDevice<const double> weights;
};
} // namespace lobatto::internal
