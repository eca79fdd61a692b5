#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// 64 DoFs, a bit for each.
using Page = unsigned long long;
constexpr Index page_size = 64;

LOBATTO_INLINE constexpr Page bit_of(const Index dof)
{
  return Page(1) << (dof % page_size);
}

LOBATTO_INLINE Index count_bits(Page bits)
{
#ifdef __CUDACC_RTC__
  return __popcll(bits);
#else
  // The compiler's own is a call, unless the build is for one CPU.
  bits -= bits >> 1U & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2U & 0x3333333333333333);
  return Index(((bits + (bits >> 4U)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56U);
#endif
}

/// Flips the DoF's bit unless it is `wanted` already. Of all that try, one is told that it did.
LOBATTO_INLINE bool set_bit_atomically(Page *pages, const Index dof, const bool wanted)
{
  Page *page = pages + dof / page_size;
  const Page bit = bit_of(dof);
  if (((*page & bit) != 0) == wanted)
    return false;
#ifdef __CUDACC_RTC__
  return (((wanted ? atomicOr(page, bit) : atomicAnd(page, ~bit)) & bit) != 0) != wanted;
#else
  *page ^= bit;
  return true;
#endif
}

/// Some of a rank's DoFs. Those beyond the last page are not among them, nor is `no_index`.
struct DofSetView
{
  const Page *pages;
  Index n_pages;
  /// For each page, how many come before it. Only for `number`.
  const Index *counts;

  LOBATTO_INLINE bool contains(const Index dof) const
  {
    return dof / page_size < n_pages && (pages[dof / page_size] & bit_of(dof)) != 0;
  }

  /// How many come before this one.
  LOBATTO_INLINE Index number(const Index dof) const
  {
    return counts[dof / page_size] + count_bits(pages[dof / page_size] & (bit_of(dof) - 1));
  }
};
} // namespace lobatto::internal
