#include "base/crew.h"

#include "base/fail.h"
#include "base/phases.h"
#include "base/shared_counter.h"
#include "base/shared_memory.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace lobatto::internal
{
namespace
{
// How long a rank polls before it sleeps. The short waits within a solve or a copy should not pay
// for waking. While the leader sets up, its followers give way sooner.
constexpr std::chrono::microseconds long_patience(5000), short_patience(100);

std::chrono::microseconds patience_with_leader()
{
  const Phase phase = current_phase();
  return phase == Phase::none || phase == Phase::eigenvalues ? long_patience : short_patience;
}
} // namespace

/// Of the slots that have passed between a member and the leader.
struct Crew::Counters
{
  SharedCounter filled, emptied;
};

/// One stream, as one member sees it.
class Crew::Passage
{
public:
  Passage(const Crew &crew, const RowStream &stream, const std::size_t row_bytes)
      : crew(crew), stream(stream), row_bytes(row_bytes),
        rows_per_piece(std::max<std::size_t>(1, crew.slot_bytes / row_bytes)),
        long_row(row_bytes > crew.slot_bytes ? row_bytes : 0)
  {
  }

  void send(const int other, const std::size_t first, const std::size_t count)
  {
    Counters &counters = crew.counters[other];
    if (!long_row.empty())
      guarded([&] { stream.fill(first, count, long_row.data()); });
    for (std::size_t done = 0; done < count * row_bytes; done += crew.slot_bytes) {
      counters.emptied.wait_for(counters.filled.value() + 1 - n_slots, long_patience, crew.members);
      char *to = slot(other, counters.filled.value());
      if (long_row.empty())
        guarded([&] { stream.fill(first, count, to); });
      else
        std::memcpy(to, &long_row[done], std::min(crew.slot_bytes, row_bytes - done));
      counters.filled.raise();
    }
  }

  void receive(const int other, const std::size_t first, const std::size_t count)
  {
    Counters &counters = crew.counters[other];
    for (std::size_t done = 0; done < count * row_bytes; done += crew.slot_bytes) {
      counters.filled.wait_for(counters.emptied.value() + 1, long_patience, crew.members);
      const char *from = slot(other, counters.emptied.value());
      if (long_row.empty())
        guarded([&] { stream.take(first, count, from); });
      else
        std::memcpy(&long_row[done], from, std::min(crew.slot_bytes, row_bytes - done));
      counters.emptied.raise();
    }
    if (!long_row.empty())
      guarded([&] { stream.take(first, count, long_row.data()); });
  }

  /// The leader's own rows, which it counts alike on both sides.
  void keep(const std::size_t first, const std::size_t count)
  {
    char *rows = long_row.empty() ? slot(0, 0) : long_row.data();
    guarded([&] {
      stream.fill(first, count, rows);
      stream.take(first, count, rows);
    });
  }

  /// After an error the pieces still pass, so that no other member is left waiting.
  template <typename Work>
  void guarded(const Work &work)
  {
    try {
      if (!error)
        work();
    } catch (...) {
      error = std::current_exception();
    }
  }

  const Crew &crew;
  const RowStream &stream;
  const std::size_t row_bytes, rows_per_piece;
  std::exception_ptr error;

private:
  char *slot(const int owner, const std::uint64_t turn) const
  {
    return crew.slots + (owner * n_slots + turn % n_slots) * crew.slot_bytes;
  }

  /// A row that no slot holds passes in parts, through this.
  std::vector<char> long_row;
};

Crew::Crew(MPI_Comm all, const int leader)
{
  int rank = 0, n_ranks = 1;
  MPI_Comm_dup(all, &whole);
  MPI_Comm_rank(whole, &rank);
  MPI_Comm_size(whole, &n_ranks);
  leader_of_rank.resize(n_ranks);
  MPI_Allgather(&leader, 1, MPI_INT, leader_of_rank.data(), 1, MPI_INT, whole);
  MPI_Comm_split(whole, leader, rank, &members);
  MPI_Comm_rank(members, &member);
  MPI_Comm_size(members, &n_members);

  // Several crews fit the 64 MB of /dev/shm that a container has by default, beside MPI's own.
  constexpr std::size_t page = 4096, largest_slot = 128 * page, largest_window = 4096 * page;
  slot_bytes = std::clamp(largest_window / n_slots / n_members / page * page, page, largest_slot);
  const SharedMemory memory =
      allocate_shared(members, window_bytes() + sizeof(Counters) * n_members);
  if (memory.start == nullptr) {
    failure = "The ranks that share a GPU cannot get " +
              std::to_string((window_bytes() >> 20U) + 1) +
              " MiB of shared memory: " + memory.failure +
              ". Enlarge /dev/shm, or use Device::automatic() with no communicator.";
    return;
  }
  slots = static_cast<char *>(memory.start);
  counters = reinterpret_cast<Counters *>(slots + window_bytes());
  new (counters + member) Counters;
}

bool Crew::divides(MPI_Comm communicator) const
{
  int relation = MPI_UNEQUAL;
  MPI_Comm_compare(communicator, whole, &relation);
  return relation == MPI_CONGRUENT;
}

void Crew::wait_for_leader()
{
  ++n_calls;
  if (leads())
    counters[0].filled.raise();
  else
    counters[0].filled.wait_for(n_calls, patience_with_leader(), members);
}

std::exception_ptr Crew::pass(const RowStream &stream, const bool to_leader)
{
  using Shape = std::array<std::uint64_t, 2>;
  const Shape own = {{stream.n_rows, stream.row_bytes}};
  std::vector<Shape> shapes(n_members);
  wait_for_leader();
  MPI_Allgather(own.data(), 2, MPI_UINT64_T, shapes.data(), 2, MPI_UINT64_T, members);

  Passage passage(*this, stream, std::max<std::size_t>(1, stream.row_bytes));
  const bool rows_fit = std::all_of(shapes.begin(), shapes.end(),
                                    [&](const Shape &shape) { return shape[1] == own[1]; });
  passage.guarded([&] {
    require(rows_fit, "The ranks that share a device differ in a number type or a number of "
                      "entries.");
  });
  const std::size_t step = passage.rows_per_piece;
  const std::size_t n_most =
      leads() ? (*std::max_element(shapes.begin(), shapes.end()))[0] : own[0];
  for (std::size_t first = 0; rows_fit && own[1] > 0 && first < n_most; first += step) {
    if (!leads()) {
      const std::size_t count = std::min(step, stream.n_rows - first);
      to_leader ? passage.send(member, first, count) : passage.receive(member, first, count);
      continue;
    }
    std::size_t offset = 0;
    for (int other = 0; other < n_members; offset += shapes[other++][0]) {
      if (first >= shapes[other][0])
        continue;
      const std::size_t count = std::min<std::size_t>(step, shapes[other][0] - first);
      if (other == 0)
        passage.keep(first, count);
      else if (to_leader)
        passage.receive(other, offset + first, count);
      else
        passage.send(other, offset + first, count);
    }
  }
  return passage.error;
}
} // namespace lobatto::internal
