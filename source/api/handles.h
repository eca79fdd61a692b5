#pragma once

// What a handle refers to, for the classes that are only empty after a move.

#include "api/access.h"
#include "base/fail.h"

namespace lobatto
{
class Coefficient;
class Physics;
class Space;
} // namespace lobatto

namespace lobatto::internal
{
template <typename T>
const std::shared_ptr<T> &unless_moved_from(const std::shared_ptr<T> &state, const char *name)
{
  require(state != nullptr, "The ", name, " is empty, since it was moved from.");
  return state;
}

const std::shared_ptr<Backend> &backend_of(const Device &device);
const std::shared_ptr<const FunctionSpace> &function_space_of(const Space &space);
/// Throws unless it is one of `whole`.
const std::shared_ptr<const FunctionSpace> &require_subspace(const Space &subspace,
                                                             const FunctionSpace &whole);
const PhysicsData &data_of(const Physics &physics);
const CoefficientSource &source_of(const Coefficient &coefficient);
} // namespace lobatto::internal
