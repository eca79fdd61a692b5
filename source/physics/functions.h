#pragma once

#include "backend/point_function.h"
#include "physics/built_in.h"
#include "physics/face_terms.h"

namespace lobatto::internal
{
// The build defines these from those two headers.
template <>
const PointFunction &point_function<physics::Laplace>();
template <>
const PointFunction &point_function<physics::TensorLaplace>();
template <>
const PointFunction &point_function<physics::Mass>();
template <>
const PointFunction &point_function<physics::Helmholtz>();
template <>
const PointFunction &point_function<physics::TensorHelmholtz>();
template <>
const PointFunction &point_function<physics::Elasticity>();
template <>
const PointFunction &point_function<physics::Stokes>();
template <>
const PointFunction &point_function<physics::MixedElasticity>();
template <>
const PointFunction &point_function<physics::ConvectionDiffusion>();
template <>
const PointFunction &point_function<physics::Source>();
template <>
const PointFunction &point_function<physics::Flux>();
template <>
const PointFunction &point_function<physics::InteriorPenalty>();
template <>
const PointFunction &point_function<physics::PenaltyAndUpwind>();
} // namespace lobatto::internal
