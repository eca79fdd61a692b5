#pragma once

#include "backend/portable/basics.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

namespace lobatto::internal
{
/// A number that means the same DoF on all ranks.
using GlobalIndex = std::uint64_t;

constexpr GlobalIndex no_name = ~GlobalIndex(0);

/// The ascending names of the entries that a rank owns. One range, the usual case, takes no memory,
/// and copies share the others.
class OwnedNames
{
public:
  OwnedNames() = default;
  OwnedNames(const GlobalIndex first, const Index count) : first(first), count(count) {}

  OwnedNames(std::vector<GlobalIndex> names)
      : first(names.empty() ? 0 : names.front()), count(static_cast<Index>(names.size()))
  {
    if (count > 0 && names.back() - first + 1 != count)
      list = std::make_shared<const std::vector<GlobalIndex>>(std::move(names));
  }

  Index size() const { return count; }
  GlobalIndex operator[](const Index k) const { return list ? (*list)[k] : first + k; }

  /// Whether the names are one range that holds `low` and `high`.
  bool spans(const GlobalIndex low, const GlobalIndex high) const
  {
    return !list && low >= first && high - first < count;
  }

  /// All of them, as integers of the caller's type.
  template <typename Integer = GlobalIndex>
  std::vector<Integer> all() const
  {
    std::vector<Integer> result(count);
    for (Index k = 0; k < count; ++k)
      result[k] = static_cast<Integer>((*this)[k]);
    return result;
  }

  /// Half-open.
  std::vector<std::pair<GlobalIndex, GlobalIndex>> ranges() const
  {
    std::vector<std::pair<GlobalIndex, GlobalIndex>> result;
    if (list)
      for (const GlobalIndex name : *list) {
        if (result.empty() || result.back().second != name)
          result.emplace_back(name, name);
        ++result.back().second;
      }
    else if (count > 0)
      result.emplace_back(first, first + count);
    return result;
  }

  /// `no_index` if the name is not among them.
  Index find(const GlobalIndex name) const
  {
    if (!list)
      return name - first < count ? static_cast<Index>(name - first) : no_index;
    const auto place = std::lower_bound(list->begin(), list->end(), name);
    return place != list->end() && *place == name ? static_cast<Index>(place - list->begin())
                                                  : no_index;
  }

private:
  GlobalIndex first = 0;
  Index count = 0;
  std::shared_ptr<const std::vector<GlobalIndex>> list;
};
} // namespace lobatto::internal
