#include "support/report.h"

#include <lobatto/error.h>

#include <mpi.h>

#include <cstdlib>
#include <iostream>
#include <sstream>

namespace lobatto::testing
{
namespace
{
unsigned int failures = 0;
unsigned int n_quiet = 0;

bool is_first_rank()
{
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == 0;
}

std::ostream &nowhere()
{
  static std::ostream stream(nullptr);
  return stream;
}
} // namespace

std::ostream &out()
{
  return is_first_rank() && n_quiet == 0 ? std::cout : nowhere();
}

std::ostream &details()
{
  return is_first_rank() && std::getenv("LOBATTO_TEST_VERBOSE") != nullptr ? std::cerr : nowhere();
}

Quiet::Quiet()
{
  ++n_quiet;
}

Quiet::~Quiet()
{
  --n_quiet;
}

void check(const std::string &claim, const bool holds, const std::string &evidence)
{
  int n_failing_ranks = holds ? 0 : 1;
  MPI_Allreduce(MPI_IN_PLACE, &n_failing_ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (n_failing_ranks == 0) {
    out() << "  " << claim << ": ok" << std::endl;
    if (!evidence.empty())
      details() << "    " << claim << ": " << evidence << std::endl;
    return;
  }
  ++failures;
  if (is_first_rank())
    std::cout << "  " << claim << ": FAILED on " << n_failing_ranks << " rank(s); " << evidence
              << std::endl;
}

void check_at_most(const std::string &claim, const double measured, const double bound)
{
  std::ostringstream evidence;
  evidence << "measured " << measured << ", at most " << bound;
  check(claim, measured <= bound, evidence.str());
}

void check_throws(const std::string &input, const std::string &words,
                  const std::function<void()> &action)
{
  std::string message = "nothing was thrown";
  bool named = false;
  try {
    action();
  } catch (const Error &error) {
    message = error.what();
    named = message.find(words) != std::string::npos;
  } catch (const std::exception &error) {
    message = std::string("not a lobatto::Error: ") + error.what();
  }
  check(input + " is refused with '" + words + "'", named, message);
}

unsigned int n_failures()
{
  return failures;
}
} // namespace lobatto::testing
