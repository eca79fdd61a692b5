#include "setup/lines.h"

#include "base/fail.h"

#include <algorithm>
#include <cmath>

namespace lobatto::internal
{
void simplify(Line &line, const double negligible)
{
  std::sort(line.begin(), line.end(), [](const Term &a, const Term &b) { return a.dof < b.dof; });
  auto kept = line.begin();
  for (auto term = line.begin(); term != line.end();) {
    Term sum{term->dof, 0};
    for (; term != line.end() && term->dof == sum.dof; ++term)
      sum.weight += term->weight;
    if (std::abs(sum.weight) > negligible)
      *kept++ = sum;
  }
  line.erase(kept, line.end());
  line.shrink_to_fit();
}

void Lines::set(const Index dof, Line line)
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
    number = static_cast<Index>(lines.size());
    lines.emplace_back();
  }
  present[page] |= bit_of(dof);
  lines[number] = std::move(line);
}

void Lines::erase(const Index dof)
{
  if (has(dof))
    present[dof / page_size] &= ~bit_of(dof);
}

std::vector<Index> Lines::dofs() const
{
  std::vector<Index> result;
  for (Index page = 0; page < present.size(); ++page)
    for (std::uint64_t bits = present[page]; bits != 0; bits &= bits - 1)
      result.push_back(page * page_size + __builtin_ctzll(bits));
  return result;
}

Line Lines::substitute(const Line &line) const
{
  Line result;
  for (const Term &term : line)
    if (const Line *inner = find(term.dof))
      for (const Term &inner_term : *inner)
        result.push_back({inner_term.dof, term.weight * inner_term.weight});
    else
      result.push_back(term);
  simplify(result, 1e-14);
  return result;
}

Lines::Mail Lines::send(const DofTable &table, const DofTable::ByRank &recipients,
                        const std::function<int(int)> &new_owner) const
{
  Mail outgoing(recipients.size());
  for (std::size_t rank = 0; rank < recipients.size(); ++rank)
    for (const Index dof : recipients[rank])
      if (const Line *line = find(dof)) {
        outgoing[rank].push_back({table.name(dof), 0, 0, static_cast<int>(line->size())});
        for (const auto &[master, weight] : *line) {
          const int owner = table.owner(master);
          outgoing[rank].push_back(
              {table.name(master), weight, new_owner ? new_owner(owner) : owner, 0});
        }
      }
  return table.communicator().exchange(outgoing);
}

void Lines::receive(DofTable &table, const Mail &mail)
{
  for (const auto &records : mail)
    for (auto head = records.begin(); head != records.end(); head += 1 + head->n_terms) {
      const Index dof = table.find(head->name);
      if (has(dof))
        continue;
      Line line;
      for (auto term = head + 1; term <= head + head->n_terms; ++term)
        line.push_back({table.find_or_add(term->name, term->owner), term->weight});
      set(dof, std::move(line));
    }
}

void Lines::pull_from_owners(DofTable &table)
{
  for (Index ghost = table.n_owned(); ghost < table.size(); ++ghost)
    erase(ghost);
  receive(table, send(table, table.request(table.ghosts_by_owner())));
}

void Lines::push_to_owners(DofTable &table)
{
  receive(table, send(table, table.ghosts_by_owner()));
}

bool Lines::resolve(const Index dof)
{
  Line line = *find(dof);
  if (std::none_of(line.begin(), line.end(), [&](const Term &term) { return has(term.dof); }))
    return false;

  // A line that names its own DoF is solved for it. If nothing is left, it constrained nothing.
  erase(dof);
  line = substitute(line);
  const auto own =
      std::find_if(line.begin(), line.end(), [&](const Term &t) { return t.dof == dof; });
  if (own != line.end()) {
    const double remainder = 1 - own->weight;
    if (std::abs(remainder) < 1e-8)
      return true;
    line.erase(own);
    for (Term &term : line)
      term.weight /= remainder;
  }
  set(dof, std::move(line));
  return true;
}

void Lines::close(DofTable &table)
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
