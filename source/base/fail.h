#pragma once

#include <sstream>
#include <string>

namespace lobatto::internal
{
/// Throws `lobatto::Error`. Declared apart from that class, which needs deal.II's headers.
[[noreturn]] void throw_error(const std::string &cause);

/// Throws `lobatto::Error`, with the parts written one after the other.
template <typename... Parts>
[[noreturn]] void fail(const Parts &...parts)
{
  std::ostringstream cause;
  (cause << ... << parts);
  throw_error(cause.str());
}

template <typename... Parts>
void require(const bool condition, const Parts &...parts)
{
  if (!condition)
    fail(parts...);
}
} // namespace lobatto::internal
