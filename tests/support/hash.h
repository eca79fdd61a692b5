#pragma once

// Pseudo-random numbers that depend on a key alone, and so not on the partition or the platform.

#include <cstdint>
#include <string>

namespace lobatto::testing
{
/// One step of SplitMix64 on the sum of a scrambled `state` and `value`.
inline std::uint64_t hash(const std::uint64_t state, const std::uint64_t value)
{
  std::uint64_t bits = state * 0xd1342543de82ef95 + (value + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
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
