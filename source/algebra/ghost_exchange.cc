#include "algebra/ghost_exchange.h"

#include "backend/elementwise/ghost_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/mpi_gpu_support.h"

namespace lobatto::internal
{
namespace
{
Memory message_memory(Backend &backend)
{
  return backend.gpu() != nullptr && mpi_takes_gpu_memory() ? Memory::device : Memory::host_visible;
}
} // namespace

std::vector<Index> entries_at(Backend &backend, const Index *array,
                              const std::vector<Index> &indices)
{
  std::vector<Index> entries(indices.size());
  const OnDevice<Index> result(backend, entries.data(), entries.size(), false);
  for_each(backend, entries.size(),
           Gather<Index>{result.data(), array, OnDevice(backend, indices).data()});
  result.download();
  return entries;
}

GhostPlan::GhostPlan(Backend &backend, const std::vector<Index> &n_ghosts_from,
                     const std::vector<std::vector<Index>> &requested_by,
                     const Buffer<Index> *positions)
{
  std::vector<Index> shared;
  for (int rank = 0; rank < static_cast<int>(requested_by.size()); ++rank) {
    if (n_ghosts_from[rank] > 0)
      owners.push_back({rank, n_ghosts_from[rank]});
    n_ghosts += n_ghosts_from[rank];
    if (!requested_by[rank].empty())
      readers.push_back({rank, static_cast<Index>(requested_by[rank].size())});
    shared.insert(shared.end(), requested_by[rank].begin(), requested_by[rank].end());
  }
  if (positions != nullptr)
    shared = entries_at(backend, positions->data(), shared);
  shared_positions = Buffer<Index>(backend, shared);
  if (!shared.empty())
    lowest_shared_position = *std::min_element(shared.begin(), shared.end());
}

GhostPlan plan_ghosts(Backend &backend, const DofTable &dofs, const Buffer<Index> *positions,
                      std::vector<Index> &ghost_positions)
{
  const DofTable::ByRank ghosts = dofs.ghosts_by_owner(), requested = dofs.request(ghosts);
  return dofs.communicator().agree_on([&] {
    ghost_positions.resize(dofs.size() - dofs.n_owned());
    Index next = dofs.n_owned();
    std::vector<Index> n_ghosts_from;
    for (const auto &of_rank : ghosts) {
      n_ghosts_from.push_back(static_cast<Index>(of_rank.size()));
      for (const Index ghost : of_rank)
        ghost_positions[ghost - dofs.n_owned()] = next++;
    }
    return GhostPlan(backend, n_ghosts_from, requested, positions);
  });
}

template <typename Number>
GhostExchange<Number>::GhostExchange(Backend &backend, Communicator communicator,
                                     const GhostPlan &plan)
    : backend(backend), communicator(std::move(communicator)), plan(plan),
      shared_entries(backend, plan.shared_positions.size(), message_memory(backend)),
      ghost_entries(backend, plan.n_ghosts, message_memory(backend))
{
}

template <typename Number>
void GhostExchange<Number>::start_import(const Number *owned)
{
  for_each(backend, shared_entries.size(),
           Gather<Number>{shared_entries.data(), owned, plan.shared_positions.data()});
  start(Direction::to_readers);
}

template <typename Number>
void GhostExchange<Number>::finish_import(Number *ghosts)
{
  finish(Direction::to_readers);
  backend.copy(ghosts, ghost_entries.data(), sizeof(Number) * ghost_entries.size());
}

template <typename Number>
void GhostExchange<Number>::start_export(Number *ghosts)
{
  for_each(backend, ghost_entries.size(), Drain<Number>{ghost_entries.data(), ghosts});
  start(Direction::to_owners);
}

template <typename Number>
void GhostExchange<Number>::finish_export(Number *owned, const Merge merge)
{
  finish(Direction::to_owners);
  const Index *positions = plan.shared_positions.data();
  if (merge == Merge::add)
    for_each(backend, shared_entries.size(),
             ScatterAdd<Number>{owned, shared_entries.data(), positions});
  else
    for_each(backend, shared_entries.size(),
             ScatterMaxima<Number>{owned, shared_entries.data(), positions});
}

// A GPU has only queued the packing. Its messages are posted in `finish`, once the caller has
// queued more work to keep it busy; by then all earlier reads of the receiving buffer are done too.
template <typename Number>
void GhostExchange<Number>::start(const Direction direction)
{
  if (!plan.has_neighbours())
    return;
  if (backend.gpu() != nullptr)
    backend.mark();
  else
    post(direction);
}

template <typename Number>
void GhostExchange<Number>::finish(const Direction direction)
{
  if (!plan.has_neighbours())
    return;
  backend.run_in_context([&] {
    if (backend.gpu() != nullptr) {
      backend.wait_for_mark();
      post(direction);
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  });
  requests.clear();
}

template <typename Number>
void GhostExchange<Number>::post(const Direction direction)
{
  MPI_Datatype type = std::is_same_v<Number, float> ? MPI_FLOAT : MPI_DOUBLE;
  const int tag = 1 + static_cast<int>(direction);
  const auto post_all = [&](const auto &call, const auto &neighbours, Number *entries) {
    for (const auto &[rank, count] : neighbours) {
      call(entries, static_cast<int>(count), type, rank, tag, communicator.get(),
           &requests.emplace_back());
      entries += count;
    }
  };
  if (direction == Direction::to_readers) {
    post_all(MPI_Irecv, plan.owners, ghost_entries.data());
    post_all(MPI_Isend, plan.readers, shared_entries.data());
  } else {
    post_all(MPI_Irecv, plan.readers, shared_entries.data());
    post_all(MPI_Isend, plan.owners, ghost_entries.data());
  }
}

template class GhostExchange<float>;
template class GhostExchange<double>;
} // namespace lobatto::internal
