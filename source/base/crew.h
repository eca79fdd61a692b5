#pragma once

#include "base/row_stream.h"

#include <mpi.h>

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

namespace lobatto::internal
{
/// The ranks that share a device. The first, their leader, stores and computes for all. Rows pass
/// through a window of shared memory whose size is fixed, so that the followers copy side by side
/// and the leader only uploads. A crew lasts until MPI ends.
class Crew
{
public:
  /// The ranks of `all` that have the same `leader`, the lowest of them, and are on one node.
  /// Collective over `all`.
  Crew(MPI_Comm all, int leader);
  Crew(const Crew &) = delete;
  Crew &operator=(const Crew &) = delete;
  ~Crew() = default;

  /// Why there is no window, or empty.
  const std::string &obstacle() const { return failure; }

  bool leads() const { return member == 0; }

  /// Whether it has the same ranks in the same order as the one that was divided into crews.
  bool divides(MPI_Comm communicator) const;

  /// For each rank of that.
  const std::vector<int> &leaders() const { return leader_of_rank; }

  void *window() const { return slots; }
  std::size_t window_bytes() const { return std::size_t(n_members) * n_slots * slot_bytes; }

  /// Comes before each collective call. MPI would have the followers poll for as long as the leader
  /// works, also on a core that it needs.
  void wait_for_leader();

  // Both run to their end on all members, and return what `fill` or `take` has thrown here. The
  // next call must not start before all members have left the last.
  std::exception_ptr collect(const RowStream &stream) { return pass(stream, true); }
  std::exception_ptr distribute(const RowStream &stream) { return pass(stream, false); }

  // The leader's device.
  std::string device_name;
  bool device_is_gpu = false;

private:
  struct Counters;
  class Passage;

  std::exception_ptr pass(const RowStream &stream, bool to_leader);

  static constexpr std::size_t n_slots = 2;

  MPI_Comm whole = MPI_COMM_NULL, members = MPI_COMM_NULL;
  int member = 0, n_members = 1;
  std::vector<int> leader_of_rank;
  std::string failure;

  /// For each member. The leader's count its collective calls.
  Counters *counters = nullptr;
  /// [member][slot]
  char *slots = nullptr;
  std::size_t slot_bytes = 0;
  std::uint32_t n_calls = 0;
};
} // namespace lobatto::internal
