#include <lobatto/dirichlet_boundary.h>

#include "api/handles.h"
#include "deal_ii/read_boundary_dofs.h"

namespace lobatto
{
using namespace internal;

template <int dim>
DirichletBoundary::DirichletBoundary(const Space &space, const dealii::Mapping<dim> &mapping,
                                     const dealii::DoFHandler<dim> &dof_handler,
                                     const std::set<dealii::types::boundary_id> &ids,
                                     const dealii::ComponentMask &components,
                                     const dealii::AffineConstraints<double> *ties)
    : shared(std::make_shared<BoundaryValues>(
          function_space_of(space), read_boundary_dofs(*function_space_of(space), mapping,
                                                       dof_handler, ids, components, ties)))
{
}

void DirichletBoundary::set_values(const Coefficient &values) const
{
  unless_moved_from(shared, "DirichletBoundary")->set(source_of(values));
}

#define LOBATTO_INSTANTIATE(dim)                                                                   \
  template DirichletBoundary::DirichletBoundary(                                                   \
      const Space &, const dealii::Mapping<dim> &, const dealii::DoFHandler<dim> &,                \
      const std::set<dealii::types::boundary_id> &, const dealii::ComponentMask &,                 \
      const dealii::AffineConstraints<double> *);
LOBATTO_INSTANTIATE(1)
LOBATTO_INSTANTIATE(2)
LOBATTO_INSTANTIATE(3)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto
