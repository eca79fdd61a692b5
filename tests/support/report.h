#pragma once

// Verdicts for the expected output. They are collective on MPI_COMM_WORLD, and print what was
// measured only when they fail, since that varies with the back end and the number of ranks.

#include <functional>
#include <iosfwd>
#include <string>

namespace lobatto::testing
{
/// Standard output on rank 0, unless a `Quiet` exists.
std::ostream &out();

/// Where figures go that are not part of the expected output: standard error on rank 0, if the
/// environment variable LOBATTO_TEST_VERBOSE is set.
std::ostream &details();

/// While one exists, only failures are printed.
struct Quiet
{
  Quiet();
  ~Quiet();
  Quiet(const Quiet &) = delete;
  Quiet &operator=(const Quiet &) = delete;
};

/// Passes if `holds` on every rank.
void check(const std::string &claim, bool holds, const std::string &evidence = "");

/// Fails for NaN too.
void check_at_most(const std::string &claim, double measured, double bound);

/// Passes if `action` throws `lobatto::Error` on every rank, with `words` in its message.
void check_throws(const std::string &input, const std::string &words,
                  const std::function<void()> &action);

unsigned int n_failures();
} // namespace lobatto::testing
