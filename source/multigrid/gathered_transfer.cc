#include "multigrid/transfers.h"

namespace lobatto::internal
{
namespace
{
/// Spreads a gathered level's vector over the ranks that it came from, then applies another
/// transfer. The entries travel as the ghosts of their host would.
template <typename Number>
class GatheredTransfer final : public Transfer<Number>
{
public:
  GatheredTransfer(std::unique_ptr<Transfer<Number>> inner, const Level &level)
      : inner(std::move(inner)), gathered(*level.space),
        spread_entries(level.spread->layout()->allocate<Number>())
  {
    const FunctionSpace &spread = *level.spread;
    const Gathering &gathering = level.gathering.value();
    const Communicator &ranks = spread.communicator();
    const OnHost positions(spread.backend(), spread.restriction.positions());
    std::vector<Index> by_position(spread.n_owned());
    for (Index dof = 0; dof < spread.n_owned(); ++dof)
      by_position[positions[dof]] = dof;
    const std::vector<Size> first_dofs = gathering.starts(spread.n_owned());
    std::vector<std::vector<Index>> dofs = gathering.send_to_host(std::move(by_position));
    for (Size rank = 0; rank < dofs.size(); ++rank)
      for (Index &dof : dofs[rank])
        dof += first_dofs[rank];
    std::vector<Index> n_entries_from(ranks.size());
    n_entries_from[gathering.host_of(ranks.rank())] = spread.n_owned();

    ranks.agree([&] {
      plan = GhostPlan(spread.backend(), n_entries_from, dofs, &gathered.restriction.positions());
      exchange = std::make_unique<GhostExchange<Number>>(spread.backend(), ranks, plan);
    });
  }

  void add_to_fine(Number *fine, const Number *coarse) override
  {
    exchange->start_import(coarse);
    exchange->finish_import(spread_entries.data());
    inner->add_to_fine(fine, spread_entries.data());
  }

  void to_coarse(Number *coarse, const Number *fine) override
  {
    inner->to_coarse(spread_entries.data(), fine);
    exchange->start_export(spread_entries.data());
    gathered.backend().set_zero(coarse, sizeof(Number) * gathered.n_owned());
    exchange->finish_export(coarse);
  }

private:
  std::unique_ptr<Transfer<Number>> inner;
  const FunctionSpace &gathered;
  Buffer<Number> spread_entries;
  GhostPlan plan;
  std::unique_ptr<GhostExchange<Number>> exchange;
};
} // namespace

template <typename Number>
std::unique_ptr<Transfer<Number>> make_transfer(const FunctionSpace &fine, const Level &coarse)
{
  std::unique_ptr<Transfer<Number>> transfer = make_cell_transfer<Number>(fine, coarse);
  if (coarse.gathering)
    return std::make_unique<GatheredTransfer<Number>>(std::move(transfer), coarse);
  return transfer;
}

template std::unique_ptr<Transfer<float>> make_transfer(const FunctionSpace &, const Level &);
template std::unique_ptr<Transfer<double>> make_transfer(const FunctionSpace &, const Level &);
} // namespace lobatto::internal
