#pragma once

// From what a user gives as a coefficient to numbers on both sides of faces. Calls are collective.

#include "operators/boundary_integrands.h"
#include "space/face_selection.h"

namespace lobatto::internal
{
/// Each side has the limit from within its own cell, so a function may jump at the faces. Numbers
/// at the cells' points are extrapolated.
SideValues evaluate_on_sides(const CoefficientSource &source, const FunctionSpace &space,
                             const FaceSelection &faces);

SideValues positions_on_sides(const FunctionSpace &space, const FaceSelection &faces);

/// An entry for each component of the space, which is zero on other ids.
SideValues evaluate_by_id(const BoundarySources &sources, const FunctionSpace &space,
                          const FaceSelection &faces);
} // namespace lobatto::internal
