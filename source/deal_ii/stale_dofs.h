#pragma once

// A DoFHandler is not told when its mesh changes, and its accessors then read past their tables.
// These calls throw if the tables are those of an earlier mesh. They do not communicate.

#include <deal.II/dofs/dof_handler.h>

namespace lobatto::internal
{
template <int dim>
void require_current_dofs(const dealii::DoFHandler<dim> &dof_handler);

template <int dim>
void require_current_level_dofs(const dealii::DoFHandler<dim> &dof_handler);
} // namespace lobatto::internal
