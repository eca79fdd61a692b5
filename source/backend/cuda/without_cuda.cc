// Takes the place of the CUDA back end in a build with no CUDA Toolkit.

#include "backend/backend.h"
#include "base/fail.h"

namespace lobatto::internal
{
namespace
{
constexpr const char *cause = "this Lobatto was built without the CUDA Toolkit";
}

int count_cuda_devices(std::string &reason)
{
  reason = cause;
  return 0;
}

std::shared_ptr<Backend> cuda_backend(int /*ordinal*/)
{
  fail("There is no CUDA device: ", cause, ".");
}
} // namespace lobatto::internal
