#include "algebra/gathering.h"

#include "base/fail.h"

namespace lobatto::internal
{
Gathering::Gathering(Communicator communicator)
    : ranks(std::move(communicator)), hosts(ranks.leaders()), is_by_crew(true)
{
}

Gathering::Gathering(Communicator ranks, std::vector<int> hosts)
    : ranks(std::move(ranks)), hosts(std::move(hosts)), is_by_crew(false)
{
}

std::vector<Size> Gathering::starts(const Size n_items) const
{
  std::vector<Size> result = {0};
  for (const std::vector<Size> &count : send_to_host(std::vector<Size>{n_items}))
    result.push_back(result.back() + (count.empty() ? 0 : count[0]));
  return result;
}

void Gathering::collect(const RowStream &stream) const
{
  if (is_by_crew)
    return ranks.collect(stream);
  // Words, so that a message of more than 2 GB still has a count that MPI takes.
  std::vector<std::uint64_t> words;
  ranks.agree([&] {
    words.resize((stream.n_rows * stream.row_bytes + 7) / 8);
    if (!words.empty())
      stream.fill(0, stream.n_rows, words.data());
  });
  const std::vector<Size> first_rows = starts(stream.n_rows);
  const auto incoming = send_to_host(std::move(words));
  ranks.agree([&] {
    for (int rank = 0; rank < ranks.size(); ++rank)
      if (!incoming[rank].empty())
        stream.take(first_rows[rank], first_rows[rank + 1] - first_rows[rank],
                    incoming[rank].data());
  });
}

OwnedNames Gathering::names_on_host(const OwnedNames &own) const
{
  std::vector<NameRange> joined;
  for (const auto &ranges : send_to_host(own.ranges()))
    joined.insert(joined.end(), ranges.begin(), ranges.end());
  std::vector<std::vector<NameRange>> replies(ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank)
    if (host_of(rank) == ranks.rank())
      replies[rank] = joined;
  joined = reply(replies);
  return ranks.agree_on([&] { return OwnedNames(joined); });
}

// Each rank finds its ghosts among the host's own. Only the others need the host's answer.
GatheredDofs::GatheredDofs(const Gathering &gathering, const DofTable &spread)
    : n_owned(spread.n_owned())
{
  const OwnedNames names = gathering.names_on_host(spread.owned());
  first_owned = n_owned > 0 ? names.find(spread.name(0)) : 0;
  table = DofTable(spread.communicator(), gathering.is_host() ? names : OwnedNames());

  struct Foreigner
  {
    GlobalIndex name;
    std::int64_t host;
  };
  std::vector<Foreigner> foreigners;
  for (Index dof = n_owned; dof < spread.size(); ++dof)
    if (ghosts.emplace_back(names.find(spread.name(dof))) == no_index)
      foreigners.push_back({spread.name(dof), gathering.host_of(spread.owner(dof))});
  std::vector<std::vector<Index>> numbers;
  for (const auto &of_rank : gathering.send_to_host(std::move(foreigners))) {
    numbers.emplace_back();
    for (const auto &[name, host] : of_rank)
      numbers.back().push_back(table.find_or_add(name, static_cast<int>(host)));
  }
  n_all = table.size();
  const std::vector<Index> answers = gathering.reply(numbers);
  auto next = answers.begin();
  for (Index &number : ghosts)
    if (number == no_index)
      number = *next++;
}
} // namespace lobatto::internal
