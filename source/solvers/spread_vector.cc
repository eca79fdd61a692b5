#include "solvers/spread_vector.h"

namespace lobatto::internal
{
template <typename Number>
SpreadVector<Number>::SpreadVector(const Level &spread, const Gathering &gathering,
                                   const Level &gathered)
    : backend(spread.backend()), n_gathered(gathered.n_owned())
{
  const Communicator &ranks = spread.communicator();
  std::vector<GlobalIndex> names(spread.n_owned());
  for (Index dof = 0; dof < spread.n_owned(); ++dof)
    names[spread.positions[dof]] = spread.space.dofs.name(dof);
  std::vector<std::vector<Index>> positions;
  for (const auto &of_rank : gathering.send_to_host(std::move(names))) {
    positions.emplace_back();
    for (const GlobalIndex name : of_rank)
      positions.back().push_back(gathered.positions[gathered.space.dofs.find(name)]);
  }
  std::vector<Index> n_entries_from(ranks.size());
  n_entries_from[gathering.host_of(ranks.rank())] = spread.n_owned();

  ranks.agree([&] {
    entries = Buffer<Number>(backend, spread.n_owned());
    plan = GhostPlan(backend, n_entries_from, positions);
    exchange = std::make_unique<GhostExchange<Number>>(backend, ranks, plan);
  });
}

template <typename Number>
void SpreadVector<Number>::gather_into(Number *gathered)
{
  exchange->start_export(data());
  backend.set_zero(gathered, sizeof(Number) * n_gathered);
  exchange->finish_export(gathered);
}

template <typename Number>
const Number *SpreadVector<Number>::spread_from(const Number *gathered)
{
  exchange->start_import(gathered);
  exchange->finish_import(data());
  return data();
}

template class SpreadVector<float>;
template class SpreadVector<double>;
} // namespace lobatto::internal
