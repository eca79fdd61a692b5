#pragma once

#include "operators/coefficients.h"

#include <vector>

namespace lobatto::internal
{
/// The DoFs on part of the boundary, as this rank owns them in the user's program.
struct BoundaryDofs
{
  /// Ascending, and without those that follow others.
  std::vector<Index> dofs;
  std::vector<Index> components;
  /// [DoF][coordinate]
  std::vector<double> positions;

  /// A DoF that a hanging node or the like ties to others, before boundary values come in.
  struct Follower
  {
    Index dof;
    double inhomogeneity;
    /// By their numbers in `table`.
    Combination masters;
  };
  /// Ascending.
  std::vector<Follower> followers;
  DofTable table;
};

/// Gives some DoFs new inhomogeneities, and hands those on to the DoFs that follow them. Calls are
/// collective.
class BoundaryValues
{
public:
  BoundaryValues(std::shared_ptr<const FunctionSpace> space, BoundaryDofs boundary);

  /// If it throws, the space is unchanged.
  void set(const CoefficientSource &source) const;

private:
  /// `value(dof)` on the owner of each of the followers' masters, by its number in the table.
  std::function<double(Index)> on_masters(const std::function<double(Index)> &value) const;

  std::shared_ptr<const FunctionSpace> space;
  BoundaryDofs boundary;
};
} // namespace lobatto::internal
