#pragma once

// Files in portable/ and elementwise/ are compiled twice: by the host compiler, and at run time by
// NVRTC, for which every function is a device function. They include no system header.

// Inlining keeps a kernel's arrays in registers, and code of one CPU instruction set out of
// another.
#ifdef __CUDACC_RTC__
#define LOBATTO_INLINE __forceinline__
#define LOBATTO_UNROLL _Pragma("unroll")
// For loops that would take NVRTC far longer to unroll than that could save, or would spill.
#define LOBATTO_ROLLED _Pragma("unroll 1")
#else
#define LOBATTO_INLINE inline __attribute__((always_inline))
#define LOBATTO_UNROLL
#define LOBATTO_ROLLED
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
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ < 600
  // Maxwell has this operation for floats alone.
  if constexpr (sizeof(Number) == sizeof(double)) {
    auto *bits = reinterpret_cast<unsigned long long *>(target);
    unsigned long long found = *bits, expected = 0;
    do {
      expected = found;
      found = atomicCAS(bits, expected, __double_as_longlong(__longlong_as_double(found) + value));
    } while (found != expected);
  } else
    atomicAdd(target, value);
#elif defined(__CUDACC_RTC__)
  atomicAdd(target, value);
#else
  *target += value; // a CPU rank has one thread
#endif
}

/// For numbers that are not negative, which are ordered like their bits.
template <typename Number>
void raise_atomically(Number *target, const Number value)
{
  if (value <= *target)
    return;
#ifdef __CUDACC_RTC__
  if constexpr (sizeof(Number) == sizeof(int))
    atomicMax(reinterpret_cast<int *>(target), __float_as_int(value));
  else
    atomicMax(reinterpret_cast<long long *>(target), __double_as_longlong(value));
#else
  *target = value;
#endif
}

LOBATTO_INLINE void lower_atomically(Index *target, const Index value)
{
  if (value >= *target)
    return;
#ifdef __CUDACC_RTC__
  atomicMin(target, value);
#else
  *target = value;
#endif
}

LOBATTO_INLINE void raise_atomically(Index *target, const Index value)
{
  if (value <= *target)
    return;
#ifdef __CUDACC_RTC__
  atomicMax(target, value);
#else
  *target = value;
#endif
}

LOBATTO_INLINE double square_root(const double x)
{
#ifdef __CUDACC_RTC__
  return sqrt(x);
#else
  return __builtin_sqrt(x);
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
} // namespace lobatto::internal
