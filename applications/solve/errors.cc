#include "errors.h"

#include <deal.II/base/exceptions.h>

#include <boost/algorithm/string/trim_all.hpp>

#include <mpi.h>

#include <chrono>
#include <iostream>
#include <optional>
#include <thread>

namespace solve
{
namespace
{
std::optional<std::string> error_of(const std::function<void()> &work)
{
  try {
    work();
  } catch (const std::exception &error) {
    return cause_of(error);
  }
  return std::nullopt;
}

/// A barrier that gives up, because ranks without an error may be waiting in another call.
bool all_ranks_arrive(MPI_Comm failed_ranks)
{
  using namespace std::chrono_literals;
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(failed_ranks, &barrier);
  const auto deadline = std::chrono::steady_clock::now() + 10s;
  int arrived = 0;
  while (arrived == 0 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(1ms);
    MPI_Test(&barrier, &arrived, MPI_STATUS_IGNORE);
  }
  return arrived != 0;
}
} // namespace

std::string cause_of(const std::exception &error)
{
  if (dynamic_cast<const std::bad_alloc *>(&error) != nullptr)
    return "The memory is used up.";
  const auto *deal_ii_error = dynamic_cast<const dealii::ExceptionBase *>(&error);
  if (deal_ii_error == nullptr)
    return error.what();
  std::ostringstream cause;
  deal_ii_error->print_info(cause);
  const std::string text = boost::trim_fill_copy(cause.str(), " ");
  return text == "(none)" ? std::string("deal.II stopped with ") + deal_ii_error->get_exc_name()
                          : text;
}

void warn(const std::string &message)
{
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    std::cerr << "lobatto-solve: warning: " + message + '\n';
}

void agree_on_errors(const std::function<void()> &work)
{
  const auto error = error_of(work);

  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int failed_rank = error ? rank : -1;
  MPI_Allreduce(MPI_IN_PLACE, &failed_rank, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  if (failed_rank < 0)
    return;

  std::string cause = error.value_or("");
  int length = static_cast<int>(cause.size());
  MPI_Bcast(&length, 1, MPI_INT, failed_rank, MPI_COMM_WORLD);
  cause.resize(length);
  MPI_Bcast(cause.data(), length, MPI_CHAR, failed_rank, MPI_COMM_WORLD);
  fail(cause);
}

int run_and_report_errors(const std::function<void()> &program)
{
  MPI_Comm failed_ranks = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &failed_ranks);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  const auto error = error_of(program);
  if (error) {
    const bool all_failed = all_ranks_arrive(failed_ranks);
    if (rank == 0 || !all_failed)
      std::cerr << "lobatto-solve: error: " + *error + '\n';
    if (!all_failed)
      MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Comm_free(&failed_ranks);
  return error ? 1 : 0;
}
} // namespace solve
