#include "base/communicator.h"

#include "base/fail.h"

#include <new>
#include <numeric>
#include <string>

namespace lobatto::internal
{
namespace
{
void rethrow_any(const std::exception_ptr &error)
{
  if (error)
    std::rethrow_exception(error);
}
} // namespace

bool mpi_is_running()
{
  int started = 0, ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

Communicator::Communicator(MPI_Comm original, Crew *crew)
    : own_crew(crew), user_communicator(original)
{
  if (!mpi_is_running())
    return;
  MPI_Comm_rank(original, &this_rank);
  MPI_Comm_size(original, &n_ranks);
  if (n_ranks == 1)
    return;
  // deal.II's vector pool may hold the last reference until after MPI has shut down.
  duplicate.reset(new MPI_Comm(MPI_COMM_NULL), [](MPI_Comm *communicator) {
    if (mpi_is_running())
      MPI_Comm_free(communicator);
    delete communicator;
  });
  MPI_Comm_dup(original, duplicate.get());
}

MPI_Comm Communicator::together() const
{
  if (own_crew != nullptr)
    own_crew->wait_for_leader();
  return get();
}

std::vector<int> Communicator::leaders() const
{
  if (own_crew != nullptr)
    return own_crew->leaders();
  std::vector<int> themselves(n_ranks);
  std::iota(themselves.begin(), themselves.end(), 0);
  return themselves;
}

std::vector<int> Communicator::storing_ranks() const
{
  const std::vector<int> all = leaders();
  std::vector<int> storing;
  for (int rank = 0; rank < n_ranks; ++rank)
    if (all[rank] == rank)
      storing.push_back(rank);
  return storing;
}

void Communicator::collect(const RowStream &stream) const
{
  agree([error = own_crew->collect(stream)] { rethrow_any(error); });
}

void Communicator::distribute(const RowStream &stream) const
{
  agree([error = own_crew->distribute(stream)] { rethrow_any(error); });
}

void Communicator::sum(double *values, const std::size_t n) const
{
  if (n_ranks > 1)
    MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(n), MPI_DOUBLE, MPI_SUM, together());
}

void Communicator::max(double *values, const std::size_t n) const
{
  if (n_ranks > 1)
    MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(n), MPI_DOUBLE, MPI_MAX, together());
}

double Communicator::sum(double value) const
{
  sum(&value, 1);
  return value;
}

double Communicator::max(double value) const
{
  max(&value, 1);
  return value;
}

std::uint64_t Communicator::sum(std::uint64_t value) const
{
  if (n_ranks > 1)
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, MPI_SUM, together());
  return value;
}

std::uint64_t Communicator::offset(const std::uint64_t value) const
{
  std::uint64_t inclusive = value;
  if (n_ranks > 1)
    MPI_Scan(&value, &inclusive, 1, MPI_UINT64_T, MPI_SUM, together());
  return inclusive - value;
}

void Communicator::agree(const std::function<void()> &work) const
{
  std::string cause;
  int first_failed = n_ranks;
  try {
    work();
  } catch (const std::bad_alloc &) {
    cause = "The host is out of memory.";
    first_failed = this_rank;
  } catch (const std::exception &error) {
    cause = error.what();
    first_failed = this_rank;
  }
  if (n_ranks > 1)
    MPI_Allreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, together());
  if (first_failed == n_ranks)
    return;
  if (n_ranks > 1) {
    int length = static_cast<int>(cause.size());
    MPI_Bcast(&length, 1, MPI_INT, first_failed, get());
    cause.resize(length);
    MPI_Bcast(cause.data(), length, MPI_CHAR, first_failed, get());
  }
  throw_error(cause);
}

void Communicator::exchange(const std::vector<Message> &outgoing, const std::size_t item_size,
                            const std::function<void *(int, std::size_t)> &make_room) const
{
  if (const Message &own = outgoing[this_rank]; own.n_items > 0)
    std::memcpy(make_room(this_rank, own.n_items), own.items, own.n_items * item_size);
  if (n_ranks == 1)
    return;

  std::vector<int> n_sent(n_ranks), n_received(n_ranks);
  for (int r = 0; r < n_ranks; ++r)
    n_sent[r] = r == this_rank ? 0 : static_cast<int>(outgoing[r].n_items);
  MPI_Alltoall(n_sent.data(), 1, MPI_INT, n_received.data(), 1, MPI_INT, together());

  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(item_size), MPI_BYTE, &item);
  MPI_Type_commit(&item);
  std::vector<MPI_Request> requests;
  for (int r = 0; r < n_ranks; ++r)
    if (n_received[r] > 0)
      MPI_Irecv(make_room(r, n_received[r]), n_received[r], item, r, 0, get(),
                &requests.emplace_back());
  for (int r = 0; r < n_ranks; ++r)
    if (n_sent[r] > 0)
      MPI_Isend(outgoing[r].items, n_sent[r], item, r, 0, get(), &requests.emplace_back());
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  MPI_Type_free(&item);
}
} // namespace lobatto::internal
