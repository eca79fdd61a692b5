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

/// Half-open.
struct NameRange
{
  GlobalIndex begin, end;
};

/// The names of the entries that a rank owns, in the order of their local numbers. Those of a
/// user's rank ascend; a rank that stores for several has theirs one after the other. Copies share
/// their memory.
class OwnedNames
{
public:
  OwnedNames() = default;
  OwnedNames(const GlobalIndex first, const Index count) : first(first), count(count) {}

  /// Throws if they are too many for a rank.
  explicit OwnedNames(const std::vector<NameRange> &ranges);

  Index size() const { return count; }
  GlobalIndex operator[](const Index k) const { return runs ? name_in_runs(k) : first + k; }

  /// `no_index` if the name is not among them.
  Index find(const GlobalIndex name) const
  {
    if (runs)
      return find_in_runs(name);
    return name - first < count ? static_cast<Index>(name - first) : no_index;
  }

  /// Owned names with consecutive numbers, among which is `name` if that is owned. May be empty.
  NameRange range_around(const GlobalIndex name) const
  {
    const Run *run = runs ? run_of(name) : nullptr;
    return run != nullptr ? NameRange{run->name, run->name + run->count}
                          : NameRange{first, runs ? first : first + count};
  }

  std::vector<NameRange> ranges() const;

  /// All of them, as integers of the caller's type.
  template <typename Integer = GlobalIndex>
  std::vector<Integer> all() const
  {
    std::vector<Integer> result;
    result.reserve(count);
    for (const auto &[begin, end] : ranges())
      for (GlobalIndex name = begin; name < end; ++name)
        result.push_back(static_cast<Integer>(name));
    return result;
  }

private:
  struct Run
  {
    GlobalIndex name;
    Index number, count;
  };
  struct Runs
  {
    std::vector<Run> by_number, by_name;
  };

  GlobalIndex name_in_runs(Index k) const;
  const Run *run_of(GlobalIndex name) const;
  Index find_in_runs(GlobalIndex name) const;

  GlobalIndex first = 0;
  Index count = 0;
  /// Null for one range, the usual case.
  std::shared_ptr<const Runs> runs;
};
} // namespace lobatto::internal
