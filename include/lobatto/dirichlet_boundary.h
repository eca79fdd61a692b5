#pragma once

#include <lobatto/coefficient.h>
#include <lobatto/space.h>

#include <deal.II/fe/component_mask.h>

#include <memory>
#include <set>

namespace lobatto
{
/// Part of a space's Dirichlet boundary, whose values change with no new `AffineConstraints`.
class DirichletBoundary
{
public:
  /// Finds the DoFs of these components on these ids, all of which the space must constrain. The
  /// mapping and the DoFHandler are those of the space, and may go away. Collective.
  ///
  /// Hanging nodes follow the new values. If other constraints depend on these DoFs, pass `ties`:
  /// all the constraints as they were before boundary values were added, closed.
  template <int dim>
  DirichletBoundary(const Space &space, const dealii::Mapping<dim> &mapping,
                    const dealii::DoFHandler<dim> &dof_handler,
                    const std::set<dealii::types::boundary_id> &ids,
                    const dealii::ComponentMask &components = dealii::ComponentMask(),
                    const dealii::AffineConstraints<double> *ties = nullptr);

  /// Interpolates a number, a tensor or a function, with one entry for each component of the space
  /// or one for all. From now on `Space::distribute` and `Operator::compute_right_hand_side` use
  /// these values, in all copies of the space. If it throws, the old ones stay. Collective.
  void set_values(const Coefficient &values) const;

private:
  std::shared_ptr<const internal::BoundaryValues> shared;
};
} // namespace lobatto
