#pragma once

#include <lobatto/device.h>

#include <memory>
#include <utility>

namespace lobatto::internal
{
/// The one friend of the public classes, through which they and the tests reach each other's state.
struct Access
{
  /// What a public class is a handle to. Null if it is empty.
  template <typename Handle>
  static auto &shared(Handle &handle)
  {
    return handle.shared;
  }

  static Device device(std::shared_ptr<Backend> backend, Crew *crew = nullptr)
  {
    return Device(std::move(backend), crew);
  }

  /// Null unless ranks share the device.
  static Crew *crew(const Device &device) { return device.crew; }

  /// An `Operator`'s or `SparseMatrix`'s, as a solver needs it. Throws if it is empty or not
  /// square.
  template <typename Matrix>
  static auto system_matrix(const Matrix &matrix)
  {
    return matrix.system_matrix();
  }

  template <typename Vector>
  static const std::shared_ptr<const VectorLayout> &layout(const Vector &vector)
  {
    return vector.layout;
  }

  /// Collective.
  template <typename Vector>
  static void allocate(Vector &vector, const std::shared_ptr<const VectorLayout> &layout,
                       const bool omit_zeroing_entries = false)
  {
    vector.allocate(layout, omit_zeroing_entries);
  }

  /// Leaves the entries undefined. No message passes if the vector fits already, which must then be
  /// so on all ranks.
  template <typename Vector>
  static void fit_to(Vector &vector, const std::shared_ptr<const VectorLayout> &layout)
  {
    vector.fit_to(layout);
  }

  template <typename PointValues>
  static const std::shared_ptr<const FunctionSpace> &space(const PointValues &values)
  {
    return values.space;
  }
};
} // namespace lobatto::internal
