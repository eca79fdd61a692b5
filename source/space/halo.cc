#include "space/halo.h"

#include "backend/elementwise/constraint_entries.h"
#include "backend/loops.h"

namespace lobatto::internal
{
ElementRange range_of(const Batch &batch, const Part part, const Index alignment)
{
  if (part == Part::whole)
    return {0, batch.count};
  if (batch.touches_halo || part == Part::between)
    return {0, batch.touches_halo && part == Part::between ? batch.count : 0};
  const Index half = std::min(batch.count, (batch.count / 2 / alignment + 1) * alignment);
  return part == Part::during_import ? ElementRange{0, half}
                                     : ElementRange{half, batch.count - half};
}

template <typename Number>
Halo<Number>::Halo(const Restriction &restriction)
    : restriction(restriction), backend(restriction.layout->backend()),
      exchange(backend, restriction.layout->communicator, restriction.ghost_plan),
      values(backend, restriction.ghost_plan.n_ghosts + restriction.general.size()),
      partial_sums(Buffer<Number>::zeros(backend, values.size()))
{
}

template <typename Number>
void Halo<Number>::fill_slots(const Number *owned)
{
  for_each(backend, restriction.general.size(),
           FillSlots<Number>{restriction.general.rows(), source(owned),
                             values.data() + restriction.ghost_plan.n_ghosts});
}

template <typename Number>
void Halo<Number>::drain_slots(Number *owned)
{
  for_each(backend, restriction.general.size(),
           DrainSlots<Number>{restriction.general.rows(), sums(owned),
                              partial_sums.data() + restriction.ghost_plan.n_ghosts});
}

template <typename Number>
void Halo<Number>::import_from(const Number *owned)
{
  exchange.start_import(owned);
  exchange.finish_import(values.data());
  fill_slots(owned);
}

template <typename Number>
void Halo<Number>::export_to(Number *owned)
{
  drain_slots(owned);
  exchange.start_export(partial_sums.data());
  exchange.finish_export(owned);
}

template <typename Number>
void Halo<Number>::collect(Number *owned,
                           const std::function<void(const LocalVector<Number> &)> &work)
{
  try {
    restriction.layout->communicator.agree([&] { work(sums(owned)); });
  } catch (...) {
    partial_sums.set_zero();
    throw;
  }
  export_to(owned);
}

template <typename Number>
void Halo<Number>::overlap(const Number *owned_source, Number *owned_sums,
                           const std::function<void(Part)> &work)
{
  if (!restriction.ghost_plan.has_neighbours()) {
    fill_slots(owned_source);
    work(Part::whole);
    drain_slots(owned_sums);
    return;
  }
  exchange.start_import(owned_source);
  work(Part::during_import);
  exchange.finish_import(values.data());
  fill_slots(owned_source);
  work(Part::between);
  drain_slots(owned_sums);
  exchange.start_export(partial_sums.data());
  work(Part::during_export);
  exchange.finish_export(owned_sums);
}

template class Halo<float>;
template class Halo<double>;
} // namespace lobatto::internal
