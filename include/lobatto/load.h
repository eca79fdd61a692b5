#pragma once

#include <lobatto/coefficient.h>

#include <map>

namespace lobatto
{
/// The data of a right-hand side, for `Operator::compute_right_hand_side`. Each coefficient has one
/// entry for each component of the space, or one for all.
struct Load
{
  /// f in ∫ f·v over the cells.
  Coefficient source = 0.;

  /// g in ∫ g·v over the faces of a boundary id: Neumann data, or the data of a Robin condition.
  /// On an id of `Physics::with_dirichlet` it is that condition's data: the values of u.
  std::map<dealii::types::boundary_id, Coefficient> boundary_fluxes = {};

  /// Constraints with the lines of the space's own, whose inhomogeneities replace the space's for
  /// this load. To change the space's own, see `DirichletBoundary`.
  const dealii::AffineConstraints<double> *boundary_values = nullptr;
};
} // namespace lobatto
