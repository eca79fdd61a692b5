#pragma once

// Pseudo-random numbers that depend on a key alone, and so not on the partition or the platform.

#include "backend/portable/random.h"

#include <cstdint>
#include <string>

namespace lobatto::testing
{
inline std::uint64_t hash(const std::uint64_t state, const std::uint64_t value)
{
  return internal::scramble(state * 0xd1342543de82ef95 + value * 0x9e3779b97f4a7c15);
}

inline std::uint64_t hash(std::uint64_t state, const std::string &text)
{
  for (const char letter : text)
    state = hash(state, letter);
  return state;
}

/// In [-1, 1), and exact in float.
inline double noise(const std::uint64_t bits)
{
  return static_cast<double>(bits >> 41) / (1 << 22) - 1;
}
} // namespace lobatto::testing
