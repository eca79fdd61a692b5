#pragma once

#include <memory>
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

/// One after the other. A V-cycle starts from zero on its way down only, so the order is reversed
/// otherwise, and the cycle stays symmetric.
template <typename Number>
class SmootherPair final : public Smoother<Number>
{
public:
  SmootherPair(std::unique_ptr<Smoother<Number>> outer, std::unique_ptr<Smoother<Number>> inner)
      : outer(std::move(outer)), inner(std::move(inner))
  {
  }

  void smooth(Iterates<Number> &x, const Number *rhs, const bool from_zero) override
  {
    (from_zero ? outer : inner)->smooth(x, rhs, from_zero);
    (from_zero ? inner : outer)->smooth(x, rhs, false);
  }

private:
  std::unique_ptr<Smoother<Number>> outer, inner;
};
} // namespace lobatto::internal
