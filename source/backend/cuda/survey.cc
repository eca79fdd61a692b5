// Which GPUs there are, and whether this driver and this NVRTC can serve them.

#include "backend/backend.h"
#include "backend/cuda/compiler.h"
#include "backend/cuda/driver.h"

namespace lobatto::internal
{
namespace
{
std::string cuda_version_text(const int version)
{
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string capability_text(const int capability)
{
  return std::to_string(capability / 10) + "." + std::to_string(capability % 10);
}

std::string obstacle_of(const Driver &driver, const CUdevice device)
{
  const int capability = driver.compute_capability(device);
  const std::vector<int> known = known_architectures();
  const int toolkit = nvrtc_version();
  if (capability < known.front())
    return "has compute capability " + capability_text(capability) + ", but Lobatto's CUDA " +
           cuda_version_text(toolkit) + " compiles for " + capability_text(known.front()) +
           " and later";

  // Any driver of the toolkit's major version loads machine code. PTX needs its minor version too.
  const int needed =
      target_architecture(capability) == capability ? toolkit / 1000 * 1000 : toolkit;
  int installed = 0;
  driver.check(driver.cuDriverGetVersion(&installed));
  if (installed < needed)
    return "has a driver for CUDA " + cuda_version_text(installed) +
           ", but Lobatto needs one for CUDA " + cuda_version_text(needed) + " or later";

  if (driver.attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_PROHIBITED)
    return "is in the compute mode \"prohibited\"";
  return "";
}

CudaCard survey_card(const Driver &driver, const int ordinal)
{
  CudaCard card{"unknown", "", ""};
  try {
    CUdevice device = 0;
    driver.check(driver.cuDeviceGet(&device, ordinal));
    card.name = driver.device_name(device);
    CUuuid uuid{};
    driver.check(driver.cuDeviceGetUuid(&uuid, device));
    card.uuid.assign(uuid.bytes, sizeof(uuid.bytes));
    card.obstacle = obstacle_of(driver, device);
  } catch (const std::exception &error) {
    card.obstacle = "does not answer: " + as_clause(error);
  }
  return card;
}
} // namespace

CudaSurvey survey_cuda()
{
  const Driver &driver = Driver::get();
  if (!driver.problem.empty())
    return {{}, driver.problem, !driver.is_absent};
  int count = 0;
  if (const CUresult result = driver.cuDeviceGetCount(&count); result != CUDA_SUCCESS)
    return {{}, "the NVIDIA driver cannot list its GPUs: " + driver.describe(result), true};
  CudaSurvey survey{{}, "the NVIDIA driver finds no GPU"};
  for (int ordinal = 0; ordinal < count; ++ordinal)
    survey.cards.push_back(survey_card(driver, ordinal));
  return survey;
}
} // namespace lobatto::internal
