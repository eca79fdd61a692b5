#pragma once

#include <utility>

namespace lobatto::internal
{
/// A smoother writes each iterate into the array that it does not read, so two take turns.
template <typename Number>
struct Iterates
{
  void swap() { std::swap(current, spare); }

  Number *current;
  Number *spare;
};

/// A fixed number of steps of an iteration on A x = rhs, which damp the rough part of the error.
template <typename Number>
class Smoother
{
public:
  Smoother() = default;
  Smoother(const Smoother &) = delete;
  Smoother &operator=(const Smoother &) = delete;
  virtual ~Smoother() = default;

  /// `x.current` is not read if `from_zero`, and holds the result. Collective.
  virtual void smooth(Iterates<Number> &x, const Number *rhs, bool from_zero) = 0;
};
} // namespace lobatto::internal
