#pragma once

#include "backend/portable/basics.h"

namespace lobatto::internal
{
/// A number with its derivative in one direction, and all that a point function may do with it.
///
/// Where a root or a power has no finite derivative, at zero, it gets the slope zero. That is right
/// for a product such as |g| g.
template <typename Number>
struct Dual
{
  using Condition = decltype(Number() < Number());

  Dual() = default;

  template <typename Constant, typename = decltype(Number(Constant()))>
  LOBATTO_INLINE Dual(const Constant constant) : value(constant), slope(0), varies(false)
  {
  }

  LOBATTO_INLINE Dual(const Number value, const Number slope)
      : value(value), slope(slope), varies(true)
  {
  }

  friend LOBATTO_INLINE Dual operator+(const Dual &a, const Dual &b)
  {
    return chain(a.value + b.value, a, 1, b, 1);
  }

  friend LOBATTO_INLINE Dual operator-(const Dual &a, const Dual &b)
  {
    return chain(a.value - b.value, a, 1, b, -1);
  }

  friend LOBATTO_INLINE Dual operator*(const Dual &a, const Dual &b)
  {
    return chain(a.value * b.value, a, b.value, b, a.value);
  }

  friend LOBATTO_INLINE Dual operator/(const Dual &a, const Dual &b)
  {
    const Number reciprocal = 1 / b.value, quotient = a.value * reciprocal;
    return chain(quotient, a, reciprocal, b, -quotient * reciprocal);
  }

  LOBATTO_INLINE Dual operator-() const { return chain(-value, *this, -1); }
  LOBATTO_INLINE Dual &operator+=(const Dual &b) { return *this = *this + b; }
  LOBATTO_INLINE Dual &operator-=(const Dual &b) { return *this = *this - b; }
  LOBATTO_INLINE Dual &operator*=(const Dual &b) { return *this = *this * b; }
  LOBATTO_INLINE Dual &operator/=(const Dual &b) { return *this = *this / b; }

#define LOBATTO_COMPARISON(sign)                                                                   \
  friend LOBATTO_INLINE Condition operator sign(const Dual &a, const Dual &b)                      \
  {                                                                                                \
    return a.value sign b.value;                                                                   \
  }
  LOBATTO_COMPARISON(<)
  LOBATTO_COMPARISON(<=)
  LOBATTO_COMPARISON(>)
  LOBATTO_COMPARISON(>=)
  LOBATTO_COMPARISON(==)
  LOBATTO_COMPARISON(!=)
#undef LOBATTO_COMPARISON

  friend LOBATTO_INLINE Dual select(const Condition condition, const Dual &a, const Dual &b)
  {
    const Number value = select(condition, a.value, b.value);
    return a.varies || b.varies ? Dual(value, select(condition, a.slope, b.slope)) : Dual(value);
  }

  friend LOBATTO_INLINE Dual fabs(const Dual &x)
  {
    return select(x < 0, -x, x);
  }
  friend LOBATTO_INLINE Dual fmin(const Dual &a, const Dual &b)
  {
    return select(b < a, b, a);
  }
  friend LOBATTO_INLINE Dual fmax(const Dual &a, const Dual &b)
  {
    return select(b > a, b, a);
  }
  friend LOBATTO_INLINE Dual log(const Dual &x)
  {
    return chain(log(x.value), x, 1 / x.value);
  }
  friend LOBATTO_INLINE Dual sin(const Dual &x)
  {
    return chain(sin(x.value), x, cos(x.value));
  }
  friend LOBATTO_INLINE Dual cos(const Dual &x)
  {
    return chain(cos(x.value), x, -sin(x.value));
  }

  friend LOBATTO_INLINE Dual exp(const Dual &x)
  {
    const Number y = exp(x.value);
    return chain(y, x, y);
  }

  friend LOBATTO_INLINE Dual tanh(const Dual &x)
  {
    const Number y = tanh(x.value);
    return chain(y, x, 1 - y * y);
  }

  friend LOBATTO_INLINE Dual sqrt(const Dual &x)
  {
    const Number y = sqrt(x.value);
    return chain(y, x, select(y == 0, Number(0), 1 / (2 * y)));
  }

  friend LOBATTO_INLINE Dual pow(const Dual &x, const Dual &p)
  {
    const Number y = pow(x.value, p.value), at_zero = select(p.value == 1, Number(1), Number(0));
    return chain(y, x, select(x.value == 0, at_zero, p.value * y / x.value), p,
                 p.varies ? select(x.value == 0, Number(0), y * log(x.value)) : Number(0));
  }

  Number value, slope;
  /// Known to the compiler once all is inlined, so that constants cost no arithmetic. It may not
  /// drop a product with zero by itself.
  bool varies;

private:
  /// y(x), with dy/dx.
  static LOBATTO_INLINE Dual chain(const Number y, const Dual &x, const Number by_x)
  {
    return x.varies ? Dual(y, by_x * x.slope) : Dual(y);
  }

  /// y(a, b), with both partial derivatives.
  static LOBATTO_INLINE Dual chain(const Number y, const Dual &a, const Number by_a, const Dual &b,
                                   const Number by_b)
  {
    if (!b.varies)
      return chain(y, a, by_a);
    return Dual(y, a.varies ? by_a * a.slope + by_b * b.slope : by_b * b.slope);
  }
};
} // namespace lobatto::internal
