#pragma once

#include "equation.h"

namespace solve
{
/// Whether a constant may be added to the solution of a scalar problem. Throws if anything else is
/// free: a part of the mesh, or a shift or rotation of an elastic body. Collective.
template <int dim>
bool leaves_constant_free(const Equation<dim> &equation,
                          const typename Equation<dim>::Domain &domain);
} // namespace solve
