#pragma once

#include <cstdint>

namespace bench
{
/// A pseudo-random number in [-1/2, 1/2) that every rank can compute for any index (splitmix64).
inline double noise(const std::uint64_t index, const std::uint64_t seed = 0)
{
  std::uint64_t x = (index + 1 + (seed << 40U)) * 0x9e3779b97f4a7c15ULL;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
  return static_cast<double>((x ^ (x >> 31U)) >> 11U) * 0x1p-53 - 0.5;
}
} // namespace bench
