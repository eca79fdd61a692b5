#pragma once

// Files in portable/ and elementwise/ are compiled twice: by the host compiler, and at run time by
// NVRTC, for which every function is a device function. They include no system header.

// Inlining keeps a kernel's arrays in registers, and code of one CPU instruction set out of
// another.
#ifdef __CUDACC_RTC__
#define LOBATTO_INLINE __forceinline__
#define LOBATTO_UNROLL _Pragma("unroll")
#else
#define LOBATTO_INLINE inline __attribute__((always_inline))
#define LOBATTO_UNROLL
#endif

namespace lobatto::internal
{
using Size = decltype(sizeof(0));

/// A position in one rank's arrays.
using Index = unsigned int;
constexpr Index no_index = ~0U;

template <typename Number>
LOBATTO_INLINE void atomic_add(Number *target, const Number value)
{
#ifdef __CUDACC_RTC__
  atomicAdd(target, value);
#else
  *target += value; // a CPU rank has one thread
#endif
}

template <typename Number>
constexpr Number magnitude(const Number x)
{
  return x > -x ? x : -x; // this form needs no branch
}

LOBATTO_INLINE constexpr int power(const int base, const int exponent)
{
  int result = 1;
  for (int i = 0; i < exponent; ++i)
    result *= base;
  return result;
}

LOBATTO_INLINE constexpr int larger(const int a, const int b)
{
  return a > b ? a : b;
}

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
