#pragma once

// What a user's function may call on the CPU's packs, and plain numbers lack.

#ifdef __CUDACC_RTC__
// A point function may mix float and double arguments, as in pow(u, 0.5). The host's library takes
// those, and NVRTC's built-in overloads are ambiguous. The integer's type is deduced, since a plain
// int would also take the 0.5 beside a dual number.
#define LOBATTO_MIXED_ARGUMENTS(function)                                                          \
  inline double function(const float x, const double y)                                            \
  {                                                                                                \
    return function(double(x), y);                                                                 \
  }                                                                                                \
  inline double function(const double x, const float y)                                            \
  {                                                                                                \
    return function(x, double(y));                                                                 \
  }                                                                                                \
  template <typename Number, typename Integer, typename = decltype(Integer() % 2)>                 \
  inline Number function(const Integer x, const Number y)                                          \
  {                                                                                                \
    return function(Number(x), y);                                                                 \
  }                                                                                                \
  template <typename Number, typename Integer, typename = decltype(Integer() % 2)>                 \
  inline Number function(const Number x, const Integer y)                                          \
  {                                                                                                \
    return function(x, Number(y));                                                                 \
  }
LOBATTO_MIXED_ARGUMENTS(pow)
LOBATTO_MIXED_ARGUMENTS(fmin)
LOBATTO_MIXED_ARGUMENTS(fmax)
#undef LOBATTO_MIXED_ARGUMENTS
#endif

namespace lobatto::internal
{
// Declared only, for their types.
float as_real(float);
double as_real(double);
double as_real(int);
} // namespace lobatto::internal

template <typename A, typename B>
inline auto select(const bool condition, const A a, const B b)
    -> decltype(lobatto::internal::as_real(a + b))
{
  return condition ? a : b;
}
