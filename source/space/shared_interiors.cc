#include "space/shared_interiors.h"

#include "backend/loops.h"

namespace lobatto::internal
{
SharedInteriors::SharedInteriors(const Numbering &numbering, const SubstitutionsView &constraints,
                                 Restriction &restriction)
{
  Backend &backend = *numbering.backend;
  const DofOrder &order = restriction.order;
  const auto n_single = static_cast<Index>(order.single_cells.size());

  // The single cells, then each group.
  InteriorFlags interiors{};
  Index n_flags = 0;
  end_of_order = 0;
  for (Size run = 0; run <= order.bricks.size(); ++run) {
    const Index end =
        run == order.bricks.size() ? order.end_of_brick_interiors : order.bricks[run].first_inner;
    const auto count = run == 0 ? n_single : Index(order.bricks[run - 1].first_cells.size());
    // A run with a repeated DoF may have no positions at all.
    if (order.lowest_repeated < std::max(end, end_of_order + 1))
      break;
    interiors.runs[run] = {end_of_order, end, count > 0 ? (end - end_of_order) / count : 0,
                           n_flags};
    n_flags += count;
    end_of_order = end;
  }

  std::vector<unsigned char> flags(n_flags + 1);
  const OnDevice device_flags(backend, flags);
  interiors.flags = device_flags.data();
  restriction.is_constrained = Buffer<unsigned char>::zeros(backend, restriction.n_owned());
  for_each(backend, numbering.constraints.present().pages.size(),
           MarkConstrained{constraints, restriction.positions().data(), restriction.n_owned(),
                           restriction.is_constrained.data(), interiors, end_of_order,
                           device_flags.data() + n_flags});
  if (const GhostPlan &plan = restriction.ghost_plan; plan.lowest_shared_position < end_of_order)
    for_each(backend, plan.shared_positions.size(),
             FlagInteriors{interiors, plan.shared_positions.data()});
  device_flags.download();

  // Kernels know an interior by its positions alone, so none is exclusive if others may name them.
  const Index end_of_cells = interiors.runs[0].end, size = interiors.runs[0].size;
  restriction.end_of_exclusive = flags.back() != 0 ? 0 : end_of_cells;
  if (restriction.end_of_exclusive < end_of_cells)
    ranges.emplace_back(0, end_of_cells);
  for (Index k = 0; restriction.end_of_exclusive > 0 && k < n_single; ++k)
    if (flags[k] != 0) {
      cells.push_back(order.single_cells[k]);
      ranges.emplace_back(k * size, (k + 1) * size);
    }
  Index flag = n_single;
  for (const BrickGroup &group : order.bricks)
    for (auto &&is_intact : intact.emplace_back(group.first_cells.size())) {
      is_intact = flag < n_flags && flags[flag] == 0;
      ++flag;
    }
  if (end_of_order < order.end_of_brick_interiors)
    ranges.emplace_back(end_of_order, order.end_of_brick_interiors);
}
} // namespace lobatto::internal
