#include "api/handles.h"

#include <lobatto/coefficient.h>
#include <lobatto/space.h>

namespace lobatto::internal
{
const std::shared_ptr<Backend> &backend_of(const Device &device)
{
  return unless_moved_from(Access::shared(device), "Device");
}

const std::shared_ptr<const FunctionSpace> &function_space_of(const Space &space)
{
  return unless_moved_from(Access::shared(space), "Space");
}

const CoefficientSource &source_of(const Coefficient &coefficient)
{
  return *unless_moved_from(Access::shared(coefficient), "Coefficient");
}
} // namespace lobatto::internal
