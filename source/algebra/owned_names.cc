#include "algebra/owned_names.h"

#include "base/fail.h"

namespace lobatto::internal
{
OwnedNames::OwnedNames(const std::vector<NameRange> &ranges)
{
  constexpr GlobalIndex limit = GlobalIndex(1) << 31U;
  GlobalIndex total = 0;
  for (const auto &[begin, end] : ranges)
    total += end - begin;
  require(total < limit, "A rank, or the ranks that share a device, own ", total,
          " DoFs, but the limit is ", limit, ". Use more ranks or devices.");

  std::vector<Run> joined;
  for (const auto &[begin, end] : ranges) {
    if (begin == end)
      continue;
    if (joined.empty() || joined.back().name + joined.back().count != begin)
      joined.push_back({begin, count, 0});
    joined.back().count += end - begin;
    count += end - begin;
  }
  first = joined.empty() ? 0 : joined[0].name;
  if (joined.size() <= 1)
    return;
  Runs both{joined, joined};
  std::sort(both.by_name.begin(), both.by_name.end(),
            [](const Run &a, const Run &b) { return a.name < b.name; });
  runs = std::make_shared<const Runs>(std::move(both));
}

std::vector<NameRange> OwnedNames::ranges() const
{
  std::vector<NameRange> result;
  if (runs)
    for (const Run &run : runs->by_number)
      result.push_back({run.name, run.name + run.count});
  else if (count > 0)
    result.push_back({first, first + count});
  return result;
}

GlobalIndex OwnedNames::name_in_runs(const Index k) const
{
  const Run &run = *std::partition_point(runs->by_number.begin(), runs->by_number.end(),
                                         [&](const Run &r) { return r.number + r.count <= k; });
  return run.name + (k - run.number);
}

const OwnedNames::Run *OwnedNames::run_of(const GlobalIndex name) const
{
  const auto run = std::partition_point(runs->by_name.begin(), runs->by_name.end(),
                                        [&](const Run &r) { return r.name + r.count <= name; });
  return run != runs->by_name.end() && run->name <= name ? &*run : nullptr;
}

Index OwnedNames::find_in_runs(const GlobalIndex name) const
{
  const Run *run = run_of(name);
  return run != nullptr ? run->number + static_cast<Index>(name - run->name) : no_index;
}
} // namespace lobatto::internal
