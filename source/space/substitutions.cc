#include "space/substitutions.h"

#include "base/fail.h"

#include <algorithm>
#include <cmath>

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
  combination.shrink_to_fit();
}

void Substitutions::set(const Index dof, Combination combination)
{
  const Index page = dof / page_size;
  if (page >= pages.size()) {
    present.resize(page + 1);
    pages.resize(page + 1, no_index);
  }
  if (pages[page] == no_index) {
    pages[page] = static_cast<Index>(numbers.size());
    numbers.resize(numbers.size() + page_size, no_index);
  }
  Index &number = numbers[pages[page] + dof % page_size];
  if (number == no_index) {
    number = static_cast<Index>(combinations.size());
    combinations.emplace_back();
  }
  present[page] |= bit_of(dof);
  combinations[number] = std::move(combination);
}

void Substitutions::erase(const Index dof)
{
  if (has(dof))
    present[dof / page_size] &= ~bit_of(dof);
}

std::vector<Index> Substitutions::dofs() const
{
  std::vector<Index> result;
  for (Index page = 0; page < present.size(); ++page)
    for (std::uint64_t bits = present[page]; bits != 0; bits &= bits - 1)
      result.push_back(page * page_size + __builtin_ctzll(bits));
  return result;
}

Combination Substitutions::substitute(const Combination &combination) const
{
  Combination result;
  for (const Summand &summand : combination)
    if (const Combination *inner = find(summand.dof))
      for (const Summand &inner_summand : *inner)
        result.push_back({inner_summand.dof, summand.weight * inner_summand.weight});
    else
      result.push_back(summand);
  simplify(result, 1e-14);
  return result;
}

Substitutions::Mail Substitutions::send(const DofTable &table, const DofTable::ByRank &recipients,
                                        const std::function<int(int)> &new_owner) const
{
  Mail outgoing(recipients.size());
  for (std::size_t rank = 0; rank < recipients.size(); ++rank)
    for (const Index dof : recipients[rank])
      if (const Combination *combination = find(dof)) {
        outgoing[rank].push_back({table.name(dof), 0, 0, static_cast<int>(combination->size())});
        for (const auto &[master, weight] : *combination) {
          const int owner = table.owner(master);
          outgoing[rank].push_back(
              {table.name(master), weight, new_owner ? new_owner(owner) : owner, 0});
        }
      }
  return table.communicator().exchange(outgoing);
}

void Substitutions::receive(DofTable &table, const Mail &mail)
{
  for (const auto &records : mail)
    for (auto head = records.begin(); head != records.end(); head += 1 + head->n_summands) {
      const Index dof = table.find(head->name);
      if (has(dof))
        continue;
      Combination combination;
      for (auto summand = head + 1; summand <= head + head->n_summands; ++summand)
        combination.push_back({table.find_or_add(summand->name, summand->owner), summand->weight});
      set(dof, std::move(combination));
    }
}

void Substitutions::pull_from_owners(DofTable &table)
{
  for (Index ghost = table.n_owned(); ghost < table.size(); ++ghost)
    erase(ghost);
  receive(table, send(table, table.request(table.ghosts_by_owner())));
}

void Substitutions::push_to_owners(DofTable &table)
{
  receive(table, send(table, table.ghosts_by_owner()));
}

bool Substitutions::resolve(const Index dof)
{
  Combination combination = *find(dof);
  if (std::none_of(combination.begin(), combination.end(),
                   [&](const Summand &summand) { return has(summand.dof); }))
    return false;

  // A combination that names its own DoF is solved for it. If nothing is left, it constrained
  // nothing.
  erase(dof);
  combination = substitute(combination);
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
  set(dof, std::move(combination));
  return true;
}

void Substitutions::close(DofTable &table)
{
  constexpr int max_rounds = 200;
  for (int round = 0; round < max_rounds; ++round) {
    pull_from_owners(table);
    bool changed = false;
    for (const Index dof : dofs())
      if (dof < table.n_owned() && resolve(dof))
        changed = true;
    if (!table.communicator().any(changed))
      return;
  }
  fail("The constraints form a cycle across ranks.");
}
} // namespace lobatto::internal
