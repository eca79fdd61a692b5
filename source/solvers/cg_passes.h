#pragma once

namespace lobatto::internal
{
/// CG's passes over its vectors, which a preconditioner may join with its own. Pointers are to the
/// owned entries on the device. Calls are collective.
template <typename Number>
class CgPasses
{
public:
  struct Vectors
  {
    Number *x, *r, *p;
    /// A p
    const Number *product;
  };

  CgPasses() = default;
  CgPasses(const CgPasses &) = delete;
  CgPasses &operator=(const CgPasses &) = delete;
  virtual ~CgPasses() = default;

  /// `norm` is that of r.
  virtual void start(const Vectors & /*vectors*/, double /*norm*/) {}

  /// z = M r. Returns r · z.
  virtual double precondition(const Vectors &vectors) = 0;

  /// p = z + beta p. In the first step beta is 0, and p is not read.
  virtual void turn(const Vectors &vectors, double beta) = 0;

  /// r -= alpha A p, and x += step p. Returns ‖r‖. The second may wait until `turn` or `finish`.
  virtual double descend(const Vectors &vectors, double alpha, double step) = 0;

  virtual void finish(const Vectors & /*vectors*/) {}
};
} // namespace lobatto::internal
