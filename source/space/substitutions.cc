#include "space/substitutions.h"

#include "base/fail.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace lobatto::internal
{
void simplify(Combination &combination, const double negligible)
{
  std::sort(combination.begin(), combination.end(),
            [](const Summand &a, const Summand &b) { return a.dof < b.dof; });
  auto kept = combination.begin();
  for (auto summand = combination.begin(); summand != combination.end();) {
    Summand sum{summand->dof, 0};
    for (; summand != combination.end() && summand->dof == sum.dof; ++summand)
      sum.weight += summand->weight;
    if (std::abs(sum.weight) > negligible)
      *kept++ = sum;
  }
  combination.erase(kept, combination.end());
}

Substitutions Substitutions::zeros() const
{
  Substitutions result;
  result.with_any = with_any;
  for (Size page = 0; page < with_row.pages.size(); ++page)
    result.with_any.pages[page] &= ~with_row.pages[page];
  return result;
}

void Substitutions::reserve(const Index n_dofs, const Size n_rows, const Size n_summands)
{
  with_any.pages.reserve(n_dofs / page_size + 1);
  if (n_rows == 0)
    return;
  with_row.pages.reserve(n_dofs / page_size + 1);
  page_starts.reserve(n_dofs / page_size + 1);
  row_numbers.reserve(row_numbers.size() + std::min<Size>(n_dofs, 8 * n_rows));
  rows.reserve(rows.size() + n_rows);
  masters.reserve(masters.size() + n_summands);
}

Index Substitutions::store_new_weights()
{
  constexpr unsigned int n_bits = 13;
  std::uint64_t hash = 0;
  for (const double &weight : new_weights) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &weight, sizeof(bits));
    hash = (hash >> 7U | hash << 57U) + bits;
  }
  recent_weights.resize(1U << n_bits);
  Index &first = recent_weights[scramble(hash) >> (64 - n_bits)];
  if (first + new_weights.size() > weights.size() ||
      !std::equal(new_weights.begin(), new_weights.end(), &weights[first])) {
    require(weights.size() + new_weights.size() < no_index, "The constraints have too many terms.");
    first = static_cast<Index>(weights.size());
    weights.insert(weights.end(), new_weights.begin(), new_weights.end());
  }
  return first;
}

void Substitutions::assign(const Index dof, const StoredRow &row)
{
  with_any.insert(dof);
  if (row.count == 0)
    return with_row.erase(dof);
  with_row.insert(dof);
  const Index page = dof / page_size;
  if (page >= page_starts.size())
    page_starts.resize(page + 1, no_index);
  if (page_starts[page] == no_index) {
    page_starts[page] = static_cast<Index>(row_numbers.size());
    row_numbers.resize(row_numbers.size() + page_size);
  }
  row_numbers[page_starts[page] + dof % page_size] = static_cast<Index>(rows.size());
  rows.push_back(row);
}

void Substitutions::erase(const Index dof)
{
  with_any.erase(dof);
  with_row.erase(dof);
}

Substitutions Substitutions::renumbered(const DofSet &kept) const
{
  const DofSetView numbers = kept.view();
  Substitutions result;
  result.reserve_like(*this, kept.count_below(no_index));
  result.weights = weights;
  with_any.for_each([&](const Index dof) {
    if (!numbers.contains(dof))
      return;
    const Summands row = of(dof);
    result.assign(numbers.number(dof), {result.masters.size(), start_of_weights(row), row.count});
    for (Index k = 0; k < row.count; ++k)
      result.masters.push_back(numbers.number(row.dofs[k]));
  });
  return result;
}

Substitutions Substitutions::gather(const Gathering &gathering, const GatheredDofs &numbers,
                                    const Index n_owned) const
{
  struct Head
  {
    Index dof, first_weight, count;
  };
  HostArray<Head> heads, all_heads;
  HostArray<Index> own_masters;
  own_masters.reserve(masters.size());
  with_any.for_each([&](const Index dof) {
    if (dof >= n_owned)
      return;
    const Summands row = of(dof);
    heads.push_back({numbers(dof), start_of_weights(row), row.count});
    std::transform(row.dofs, row.dofs + row.count, std::back_inserter(own_masters),
                   std::cref(numbers));
  });

  Substitutions gathered;
  gathering.concatenate(heads, all_heads);
  gathering.concatenate(own_masters, gathered.masters);
  gathering.concatenate(weights, gathered.weights);
  const std::vector<Size> first_heads = gathering.starts(heads.size()),
                          first_weights = gathering.starts(weights.size());
  gathering.communicator().agree([&] {
    require(gathered.weights.size() < no_index, "The constraints have too many terms.");
    gathered.reserve(numbers.n_on_host(), gathered.masters.empty() ? 0 : all_heads.size(), 0);
    Size first_dof = 0;
    for (Size rank = 0; rank + 1 < first_heads.size(); ++rank)
      for (Size k = first_heads[rank]; k < first_heads[rank + 1]; first_dof += all_heads[k++].count)
        gathered.assign(all_heads[k].dof,
                        {first_dof, Index(first_weights[rank] + all_heads[k].first_weight),
                         all_heads[k].count});
  });
  return gathered;
}

void Substitutions::send(DofTable &table, const DofTable::ByRank &recipients)
{
  // A combination travels as a record that names its DoF, then one record for each summand.
  struct Record
  {
    GlobalIndex name;
    double weight;
    int owner;
    int n_summands;
  };
  std::vector<std::vector<Record>> outgoing(recipients.size());
  for (std::size_t rank = 0; rank < recipients.size(); ++rank)
    for (const Index dof : recipients[rank])
      if (has(dof)) {
        outgoing[rank].push_back({table.name(dof), 0, 0, static_cast<int>(of(dof).size())});
        for (const auto [master, weight] : of(dof))
          outgoing[rank].push_back({table.name(master), weight, table.owner(master), 0});
      }

  for (const auto &records : table.communicator().exchange(outgoing))
    for (auto head = records.begin(); head != records.end(); head += 1 + head->n_summands)
      if (const Index dof = table.find(head->name); !has(dof))
        set(dof, head->n_summands, [&](const Size k) {
          const Record &record = (&*head)[1 + k];
          return Summand{table.find_or_add(record.name, record.owner), record.weight};
        });
}

void Substitutions::pull_from_owners(DofTable &table)
{
  with_any.erase_from(table.n_owned());
  with_row.erase_from(table.n_owned());
  send(table, table.request(table.ghosts_by_owner()));
}

void Substitutions::push_to_owners(DofTable &table)
{
  send(table, table.ghosts_by_owner(&with_any));
}

bool Substitutions::resolve(const Index dof)
{
  const Summands before = of(dof);
  if (std::none_of(before.dofs, before.dofs + before.count,
                   [&](const Index master) { return has(master); }))
    return false;

  // A combination that names its own DoF is solved for it. If nothing is left, it constrained
  // nothing.
  erase(dof);
  Combination combination;
  substitute(before, 1e-14, combination);
  const auto own = std::find_if(combination.begin(), combination.end(),
                                [&](const Summand &t) { return t.dof == dof; });
  if (own != combination.end()) {
    const double remainder = 1 - own->weight;
    if (std::abs(remainder) < 1e-8)
      return true;
    combination.erase(own);
    for (Summand &summand : combination)
      summand.weight /= remainder;
  }
  set(dof, combination);
  return true;
}

void Substitutions::close(DofTable &table)
{
  constexpr int max_rounds = 200;
  for (int round = 0; round < max_rounds; ++round) {
    pull_from_owners(table);
    bool changed = false;
    for (const Index dof : with_row.all())
      if (dof < table.n_owned() && resolve(dof))
        changed = true;
    if (!table.communicator().any(changed))
      return;
  }
  fail("The constraints form a cycle across ranks.");
}
} // namespace lobatto::internal
