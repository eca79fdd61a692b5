#pragma once

namespace lobatto::internal
{
/// The prolongation P from one stage of a V-cycle to the finer one. Pointers are to the owned
/// entries on the device. Calls are collective.
template <typename Number>
class Transfer
{
public:
  Transfer() = default;
  Transfer(const Transfer &) = delete;
  Transfer &operator=(const Transfer &) = delete;
  virtual ~Transfer() = default;

  /// fine += P coarse
  virtual void add_to_fine(Number *fine, const Number *coarse) = 0;

  /// coarse = Pᵀ fine
  virtual void to_coarse(Number *coarse, const Number *fine) = 0;
};
} // namespace lobatto::internal
