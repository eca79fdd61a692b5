#pragma once

// Included by `*.simd.cc` files only: see instruction_set.h.

#include "backend/cpu/instruction_set.h"
#include "backend/portable/basics.h"

namespace lobatto::internal::LOBATTO_ISA
{
template <int bytes>
struct IntegerOfSize
{
  using Type = int;
};

template <>
struct IntegerOfSize<8>
{
  using Type = long;
};

/// A pack of numbers that fills a vector register. It converts from a number, and has the
/// arithmetic and the functions that a point function may use.
template <typename Number>
struct Pack
{
  static constexpr int bytes = vector_bytes(InstructionSet::LOBATTO_ISA);
  static constexpr int lanes = bytes / sizeof(Number);
  using Register [[gnu::vector_size(bytes)]] = Number;
  using Indices [[gnu::vector_size(lanes * sizeof(Index))]] = Index;

  Pack() = default;
  LOBATTO_INLINE Pack(const Register all) : all(all) {}
  LOBATTO_INLINE Pack(const float x) : all(Number(x) - Register{}) {}
  LOBATTO_INLINE Pack(const double x) : all(Number(x) - Register{}) {}
  LOBATTO_INLINE Pack(const int x) : all(Number(x) - Register{}) {}

  friend LOBATTO_INLINE Pack operator+(const Pack a, const Pack b) { return a.all + b.all; }
  friend LOBATTO_INLINE Pack operator-(const Pack a, const Pack b) { return a.all - b.all; }
  friend LOBATTO_INLINE Pack operator*(const Pack a, const Pack b) { return a.all * b.all; }
  friend LOBATTO_INLINE Pack operator/(const Pack a, const Pack b) { return a.all / b.all; }
  LOBATTO_INLINE Pack operator-() const { return -all; }
  LOBATTO_INLINE Pack &operator+=(const Pack b) { return *this = *this + b; }
  LOBATTO_INLINE Pack &operator-=(const Pack b) { return *this = *this - b; }
  LOBATTO_INLINE Pack &operator*=(const Pack b) { return *this = *this * b; }
  LOBATTO_INLINE Pack &operator/=(const Pack b) { return *this = *this / b; }

  /// The result of a comparison, in each lane.
  struct Condition
  {
    using Bits [[gnu::vector_size(bytes)]] = typename IntegerOfSize<sizeof(Number)>::Type;

    LOBATTO_INLINE Condition(const Bits all) : all(all) {}
    LOBATTO_INLINE Condition(const bool holds) : all(holds ? ~Bits{} : Bits{}) {}

    friend LOBATTO_INLINE Condition operator&&(const Condition a, const Condition b)
    {
      return a.all & b.all;
    }

    friend LOBATTO_INLINE Condition operator||(const Condition a, const Condition b)
    {
      return a.all | b.all;
    }

    LOBATTO_INLINE Condition operator!() const { return ~all; }

    Bits all;
  };

#define LOBATTO_COMPARISON(sign)                                                                   \
  friend LOBATTO_INLINE Condition operator sign(const Pack a, const Pack b)                        \
  {                                                                                                \
    return a.all sign b.all;                                                                       \
  }
  LOBATTO_COMPARISON(<)
  LOBATTO_COMPARISON(<=)
  LOBATTO_COMPARISON(>)
  LOBATTO_COMPARISON(>=)
  LOBATTO_COMPARISON(==)
  LOBATTO_COMPARISON(!=)
#undef LOBATTO_COMPARISON

  friend LOBATTO_INLINE Pack select(const Condition condition, const Pack a, const Pack b)
  {
    return condition.all ? a.all : b.all;
  }

#define LOBATTO_LANEWISE(declaration, expression)                                                  \
  friend Pack declaration                                                                          \
  {                                                                                                \
    Register result{};                                                                             \
    for (int l = 0; l < lanes; ++l)                                                                \
      result[l] = static_cast<Number>(expression);                                                 \
    return result;                                                                                 \
  }
  LOBATTO_LANEWISE(sqrt(const Pack x), __builtin_sqrt(x.all[l]))
  LOBATTO_LANEWISE(exp(const Pack x), __builtin_exp(x.all[l]))
  LOBATTO_LANEWISE(log(const Pack x), __builtin_log(x.all[l]))
  LOBATTO_LANEWISE(sin(const Pack x), __builtin_sin(x.all[l]))
  LOBATTO_LANEWISE(cos(const Pack x), __builtin_cos(x.all[l]))
  LOBATTO_LANEWISE(tanh(const Pack x), __builtin_tanh(x.all[l]))
  LOBATTO_LANEWISE(fabs(const Pack x), __builtin_fabs(x.all[l]))
  LOBATTO_LANEWISE(pow(const Pack x, const Pack y), __builtin_pow(x.all[l], y.all[l]))
  LOBATTO_LANEWISE(fmin(const Pack x, const Pack y), __builtin_fmin(x.all[l], y.all[l]))
  LOBATTO_LANEWISE(fmax(const Pack x, const Pack y), __builtin_fmax(x.all[l], y.all[l]))
#undef LOBATTO_LANEWISE

  Register all;
};
} // namespace lobatto::internal::LOBATTO_ISA
