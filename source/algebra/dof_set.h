#pragma once

#include "backend/mirrors.h"
#include "backend/portable/dof_set_view.h"

#include <algorithm>
#include <vector>

namespace lobatto::internal
{
/// Some of a rank's DoFs, as bits, which stay in the cache and are cheap to hand to a device.
class DofSet
{
public:
  DofSet() = default;

  /// Empty, with room for this many. `insert` makes more room, at the price of copies.
  explicit DofSet(const Index n_dofs) : pages(n_dofs / page_size + 1, 0) {}

  bool contains(const Index dof) const { return view().contains(dof); }
  bool empty() const
  {
    return std::all_of(pages.begin(), pages.end(), [](const Page page) { return page == 0; });
  }

  void make_room(const Index n_dofs)
  {
    if (n_dofs / page_size >= pages.size())
      pages.resize(n_dofs / page_size + 1, 0);
  }

  void insert(const Index dof)
  {
    make_room(dof);
    pages[dof / page_size] |= bit_of(dof);
  }

  void erase(const Index dof)
  {
    if (contains(dof))
      pages[dof / page_size] &= ~bit_of(dof);
  }

  void erase_from(const Index first)
  {
    if (first / page_size >= pages.size())
      return;
    pages[first / page_size] &= bit_of(first) - 1;
    std::fill(pages.begin() + first / page_size + 1, pages.end(), 0);
  }

  /// Ascending.
  template <typename Visit>
  void for_each(const Visit &visit) const
  {
    for (Index page = 0; page < pages.size(); ++page)
      for (Page bits = pages[page]; bits != 0; bits &= bits - 1)
        visit(page * page_size + __builtin_ctzll(bits));
  }

  std::vector<Index> all() const
  {
    std::vector<Index> dofs;
    for_each([&](const Index dof) { dofs.push_back(dof); });
    return dofs;
  }

  Index count_below(const Index end) const
  {
    Index n = 0;
    for (Size page = 0; page < pages.size() && page <= end / page_size; ++page)
      n += count_bits(page < end / page_size ? pages[page] : pages[page] & (bit_of(end) - 1));
    return n;
  }

  /// Makes `number` valid, until the set changes.
  void count()
  {
    counts.resize(pages.size());
    Index n_before = 0;
    for (Size page = 0; page < pages.size(); ++page) {
      counts[page] = n_before;
      n_before += count_bits(pages[page]);
    }
  }

  DofSetView view() const
  {
    return {pages.data(), static_cast<Index>(pages.size()), counts.data()};
  }

  HostArray<Page> pages;
  HostArray<Index> counts;
};

/// The set must outlive the object.
class DeviceDofSet
{
public:
  DeviceDofSet(Backend &backend, const DofSet &set)
      : pages(backend, set.pages),
        counts(backend, set.counts), view{pages.data(), static_cast<Index>(set.pages.size()),
                                          counts.data()}
  {
  }

private:
  OnDevice<const Page> pages;
  OnDevice<const Index> counts;

public:
  const DofSetView view;
};
} // namespace lobatto::internal
