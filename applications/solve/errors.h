#pragma once

#include <functional>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace solve
{
/// Throws an error whose message is the parts, one after the other.
template <typename... Parts>
[[noreturn]] void fail(const Parts &...parts)
{
  std::ostringstream message;
  (message << ... << parts);
  throw std::runtime_error(message.str());
}

/// The cause on one line, without the stack dump of deal.II's `what()`.
std::string cause_of(const std::exception &error);

/// Drops all text for `std::cerr` while it lives. deal.II prints some errors besides throwing them.
class SilentErrorStream
{
public:
  SilentErrorStream() = default;
  SilentErrorStream(const SilentErrorStream &) = delete;
  SilentErrorStream &operator=(const SilentErrorStream &) = delete;
  ~SilentErrorStream() { std::cerr.rdbuf(original); }

private:
  std::ostringstream dropped;
  std::streambuf *original = std::cerr.rdbuf(dropped.rdbuf());
};

/// On standard error, from the first rank.
void warn(const std::string &message);

/// Runs `work`, which makes no collective call. If it throws on any rank, this throws on all.
void agree_on_errors(const std::function<void()> &work);

/// Runs `program` and returns the exit status. An error is printed once, and ends all ranks.
int run_and_report_errors(const std::function<void()> &program);
} // namespace solve
