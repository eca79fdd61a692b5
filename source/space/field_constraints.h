#pragma once

#include "backend/elementwise/on_demand/field_entries.h"
#include "space/halo.h"

#include <memory>
#include <optional>
#include <tuple>
#include <vector>

namespace lobatto::internal
{
class FunctionSpace;

/// Of the DoFs that a rank owns in the user's program, by their numbers there.
using Inhomogeneities = std::vector<DofValue>;

class DeviceInhomogeneities
{
public:
  /// Throws if one is not finite. Collective.
  DeviceInhomogeneities(const FunctionSpace &space, const Inhomogeneities &own);

  /// On all ranks.
  bool are_zero() const { return all_zero; }

  template <typename Number>
  void add_to(Number *field, double factor) const;

private:
  const Restriction *restriction;
  Buffer<DofValue> values;
  bool all_zero;
};

/// A user's constraints as they act on whole fields, with the inhomogeneities that hold at present.
/// What the device needs for that is built on first use. Calls are collective.
class FieldConstraints
{
public:
  explicit FieldConstraints(const FunctionSpace &space) : space(space) {}

  /// Sorted by DoF. Does not communicate.
  const Inhomogeneities &values() const { return host_values; }
  const DeviceInhomogeneities &device_values();

  /// Does not communicate.
  void set_values(Inhomogeneities own);

  template <typename Number>
  void distribute(Number *field);

  template <typename Number>
  void set_zero(Number *field);

  /// Whether a DoF depends on one of another component, as on a wall with slip.
  bool couple_components();

private:
  struct Rows
  {
    GeneralConstraints masters;
    /// The position of each row's own DoF.
    Buffer<Index> entries;
  };

  const Rows &rows();

  template <typename Number>
  LocalVector<const Number> with_ghosts(const Number *field);

  const FunctionSpace &space;
  Inhomogeneities host_values;
  std::optional<DeviceInhomogeneities> uploaded;
  std::unique_ptr<Rows> known_rows;
  std::tuple<std::unique_ptr<Halo<float>>, std::unique_ptr<Halo<double>>> halos;
};
} // namespace lobatto::internal
