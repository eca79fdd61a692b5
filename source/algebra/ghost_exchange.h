#pragma once

#include "algebra/dof_table.h"
#include "backend/buffer.h"

#include <vector>

namespace lobatto::internal
{
/// Who sends which entries to whom. A rank's ghosts are grouped by owner, in ascending rank.
struct GhostPlan
{
  struct Neighbour
  {
    int rank;
    Index count;
  };

  GhostPlan() = default;

  /// `n_ghosts_from[r]` ghosts belong to rank r, and `requested_by[r]` has the owned DoFs that are
  /// ghosts there, in their order there. They are at `positions`, unless that is null. Not
  /// collective.
  GhostPlan(Backend &backend, const std::vector<Index> &n_ghosts_from,
            const std::vector<std::vector<Index>> &requested_by,
            const Buffer<Index> *positions = nullptr);

  bool has_neighbours() const { return !owners.empty() || !readers.empty(); }

  std::vector<Neighbour> owners;
  std::vector<Neighbour> readers;
  Index n_ghosts = 0;
  /// Reader by reader.
  Buffer<Index> shared_positions;
  Index lowest_shared_position = no_index;
};

/// The entries of a device's array at `indices`.
std::vector<Index> entries_at(Backend &backend, const Index *array,
                              const std::vector<Index> &indices);

/// The plan for a table's ghosts, whose positions follow the owned ones: `ghost_positions` gets
/// them. The owned DoFs are at `positions`, or in their own order if that is null. Collective.
GhostPlan plan_ghosts(Backend &backend, const DofTable &dofs, const Buffer<Index> *positions,
                      std::vector<Index> &ghost_positions);

/// How an owner takes in the ghosts that other ranks send.
enum class Merge {
  add,
  /// Of numbers that are not negative.
  keep_largest
};

/// Moves ghost entries between ranks. Work that is queued between a start and its finish overlaps
/// the messages. One exchange at a time is under way on a back end.
template <typename Number>
class GhostExchange
{
public:
  /// `plan` must outlive the object. Not collective.
  GhostExchange(Backend &backend, Communicator communicator, const GhostPlan &plan);

  void start_import(const Number *owned);
  void finish_import(Number *ghosts);

  /// Sends `ghosts` to their owners and leaves them zero.
  void start_export(Number *ghosts);

  void finish_export(Number *owned, Merge merge = Merge::add);

private:
  enum class Direction { to_readers, to_owners };

  void start(Direction direction);
  void finish(Direction direction);
  void post(Direction direction);

  Backend &backend;
  Communicator communicator;
  const GhostPlan &plan;
  Buffer<Number> shared_entries, ghost_entries;
  std::vector<MPI_Request> requests;
};
} // namespace lobatto::internal
