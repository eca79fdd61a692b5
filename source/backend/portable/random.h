#pragma once

// Pseudo-random numbers that depend on a key alone, and so not on the partition or the platform.

namespace lobatto::internal
{
/// The splitmix64 finaliser.
constexpr unsigned long long scramble(unsigned long long x)
{
  x += 0x9e3779b97f4a7c15ULL;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31U);
}

/// A pseudo-random number in [-1/2, 1/2) that depends on `seed` alone.
constexpr double noise(const unsigned long long seed)
{
  return static_cast<double>(scramble(seed) >> 11U) / 9007199254740992. - 0.5;
}
} // namespace lobatto::internal
