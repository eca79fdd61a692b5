// Takes the place of the CUDA back end in a build with no CUDA Toolkit.

#include "backend/backend.h"

namespace lobatto::internal
{
CudaSurvey survey_cuda()
{
  return {{}, "this Lobatto was built without the CUDA Toolkit"};
}

OpenedCard open_cuda_card(int /*ordinal*/)
{
  return {nullptr, survey_cuda().absence};
}
} // namespace lobatto::internal
