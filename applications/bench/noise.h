#pragma once

#include "backend/portable/random.h"

#include <cstdint>

namespace bench
{
/// A pseudo-random number in [-1/2, 1/2) that every rank can compute for any index.
inline double noise(const std::uint64_t index, const std::uint64_t seed = 0)
{
  return lobatto::internal::noise((index + (seed << 40U)) * 0x9e3779b97f4a7c15ULL);
}
} // namespace bench
