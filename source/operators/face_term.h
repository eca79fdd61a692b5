#pragma once

#include "operators/form.h"
#include "operators/term.h"
#include "space/face_set.h"
#include "space/function_space.h"

namespace lobatto::internal
{
/// A point function of the traces of a discontinuous space. Its products add to the owned entries;
/// a null source stands for zero.
template <typename Number>
std::unique_ptr<Term<Number>> make_face_term(const FunctionSpace &space,
                                             std::shared_ptr<const FaceSet> faces, Index n_kinds,
                                             const CellIntegrand<Number> &integrand);

/// The traces' values at the points, or their derivatives along the reference face. Collective.
std::shared_ptr<const PointArray<double>> traces_at_points(const FunctionSpace &space,
                                                           std::shared_ptr<const FaceSet> faces,
                                                           Index n_kinds, const double *field,
                                                           bool gradient);
} // namespace lobatto::internal
