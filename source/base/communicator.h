#pragma once

#include "base/crew.h"

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

namespace lobatto::internal
{
/// A private copy of an MPI communicator. With one rank it makes no MPI call, so a serial program
/// need not start MPI. All calls that name no single rank are collective.
class Communicator
{
public:
  Communicator() = default;

  /// `crew`, if there is one, divides `original`.
  explicit Communicator(MPI_Comm original, Crew *crew = nullptr);

  /// The user's communicator, for objects that are handed back.
  MPI_Comm original() const { return user_communicator; }
  MPI_Comm get() const { return duplicate ? *duplicate : MPI_COMM_SELF; }
  int rank() const { return this_rank; }
  int size() const { return n_ranks; }

  /// Null unless some ranks share a device.
  Crew *crew() const { return own_crew; }

  /// For each rank, the one that stores its entries.
  std::vector<int> leaders() const;

  /// The distinct ones, ascending.
  std::vector<int> storing_ranks() const;

  // Rows to and from the leader of the crew. An error on any rank is thrown on all.
  void collect(const RowStream &stream) const;
  void distribute(const RowStream &stream) const;

  void sum(double *values, std::size_t n) const;
  void max(double *values, std::size_t n) const;
  double sum(double value) const;
  double max(double value) const;
  std::uint64_t sum(std::uint64_t value) const;

  int n_ranks_with(bool condition) const { return int(sum(std::uint64_t(condition))); }
  bool any(bool condition) const { return n_ranks_with(condition) > 0; }

  /// The sum of `value` over the lower ranks.
  std::uint64_t offset(std::uint64_t value) const;

  /// Runs `work`, which does not communicate. If it throws on any rank, all throw that error.
  void agree(const std::function<void()> &work) const;

  /// For the checks of a call that is collective only on a shared device.
  void agree_if_shared(const std::function<void()> &work) const
  {
    own_crew != nullptr ? agree(work) : work();
  }

  /// The same as `agree` for work with a result, which either all ranks get or none.
  template <typename Work>
  auto agree_on(const Work &work) const
  {
    decltype(work()) result{};
    agree([&] { result = work(); });
    return result;
  }

  /// Sends `outgoing[r]` to rank r, and returns what each rank has sent here.
  template <typename T>
  std::vector<std::vector<T>> exchange(const std::vector<std::vector<T>> &outgoing) const
  {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<Message> messages;
    messages.reserve(outgoing.size());
    for (const auto &items : outgoing)
      messages.push_back({items.data(), items.size()});
    std::vector<std::vector<T>> incoming(n_ranks);
    exchange(messages, sizeof(T), [&](const int source, const std::size_t n_items) -> void * {
      incoming[source].resize(n_items);
      return incoming[source].data();
    });
    return incoming;
  }

private:
  struct Message
  {
    const void *items;
    std::size_t n_items;
  };

  void exchange(const std::vector<Message> &outgoing, std::size_t item_size,
                const std::function<void *(int, std::size_t)> &make_room) const;

  /// The copy, for a collective call.
  MPI_Comm together() const;

  Crew *own_crew = nullptr;
  MPI_Comm user_communicator = MPI_COMM_SELF;
  std::shared_ptr<MPI_Comm> duplicate;
  int this_rank = 0;
  int n_ranks = 1;
};

bool mpi_is_running();
} // namespace lobatto::internal
