// Stands in for libcuda.so.1. Memory is the host's, work is done at once, and kernels do nothing.
//
//   FAKE_DRIVER  the CUDA version that it reports, as in 12040, or the negated error of `cuInit`
//   FAKE_CARDS   for each card a name, a compute capability such as 90, and a state: fine,
//                prohibited, busy or "rejecting", which loads no kernel

#include <cuda.h>

#include <cstdlib>
#include <cstring>
#include <deque>
#include <sstream>
#include <string>
#include <vector>

struct CUctx_st
{
  CUdevice device;
  bool is_primary;
};

namespace
{
struct FakeCard
{
  std::string name;
  int capability = 0;
  std::string state;
};

std::vector<FakeCard> cards;
std::deque<CUctx_st> contexts;
std::vector<CUcontext> context_stack;

int driver_setting()
{
  const char *setting = std::getenv("FAKE_DRIVER");
  return setting != nullptr ? std::atoi(setting) : CUDA_VERSION;
}

/// What a call returns that needs the context in which Lobatto works.
CUresult in_context()
{
  return !context_stack.empty() && context_stack.back()->is_primary ? CUDA_SUCCESS
                                                                    : CUDA_ERROR_INVALID_CONTEXT;
}

template <typename T, typename Value>
CUresult answer(T *result, const Value value)
{
  *result = value;
  return CUDA_SUCCESS;
}

void *on_host(const CUdeviceptr address)
{
  return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
}
} // namespace

extern "C" {
int n_fake_contexts()
{
  return static_cast<int>(contexts.size());
}

CUresult cuInit(unsigned int)
{
  cards.clear();
  std::istringstream setting(std::getenv("FAKE_CARDS"));
  for (FakeCard card; setting >> card.name >> card.capability >> card.state;)
    cards.push_back(card);
  if (driver_setting() < 0)
    return static_cast<CUresult>(-driver_setting());
  return cards.empty() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

// NVRTC asks for the driver's private interfaces, and does without.
CUresult cuGetExportTable(const void **, const CUuuid *)
{
  return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuGetErrorString(const CUresult error, const char **text)
{
  static std::string last;
  last = "fake error " + std::to_string(error);
  return answer(text, last.c_str());
}

CUresult cuDriverGetVersion(int *version)
{
  return answer(version, driver_setting());
}
CUresult cuDeviceGetCount(int *count)
{
  return answer(count, cards.size());
}
CUresult cuDeviceGet(CUdevice *device, const int ordinal)
{
  return answer(device, ordinal);
}

CUresult cuDeviceGetName(char *name, const int length, const CUdevice device)
{
  cards[device].name.copy(name, length - 1);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, const CUdevice device)
{
  cards[device].name.copy(uuid->bytes, sizeof(uuid->bytes));
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, const CUdevice_attribute which, const CUdevice device)
{
  switch (which) {
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
    return answer(value, cards[device].capability / 10);
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
    return answer(value, cards[device].capability % 10);
  case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
    return answer(value, cards[device].state == "prohibited" ? CU_COMPUTEMODE_PROHIBITED
                                                             : CU_COMPUTEMODE_DEFAULT);
  case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
    return answer(value, 2);
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
    return answer(value, 1 << 16);
  default:
    return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, const CUdevice device)
{
  if (cards[device].state == "busy")
    return CUDA_ERROR_DEVICE_UNAVAILABLE;
  return answer(context, &contexts.emplace_back(CUctx_st{device, true}));
}

CUresult cuDevicePrimaryCtxRelease(CUdevice)
{
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context)
{
  context_stack.push_back(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned int, const CUdevice device)
{
  *context = &contexts.emplace_back(CUctx_st{device, false});
  return cuCtxPushCurrent(*context);
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
  return answer(context, context_stack.empty() ? nullptr : context_stack.back());
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
  *context = context_stack.at(context_stack.size() - 1);
  context_stack.pop_back();
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *, const void *image)
{
  if (in_context() != CUDA_SUCCESS)
    return in_context();
  // A card of the far future runs no machine code of today.
  const FakeCard &card = cards[context_stack.back()->device];
  const bool is_machine_code = std::memcmp(image, "\177ELF", 4) == 0;
  return card.state == "rejecting" || (is_machine_code && card.capability > 900)
             ? CUDA_ERROR_NO_BINARY_FOR_GPU
             : CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **memory, const size_t bytes, unsigned int)
{
  if (bytes > 1U << 30U)
    return CUDA_ERROR_OUT_OF_MEMORY;
  *memory = std::malloc(bytes);
  return in_context();
}

CUresult cuMemAlloc(CUdeviceptr *address, const size_t bytes)
{
  void *memory = nullptr;
  const CUresult result = cuMemHostAlloc(&memory, bytes, 0);
  *address = reinterpret_cast<CUdeviceptr>(memory);
  return result;
}

CUresult cuMemFreeHost(void *memory)
{
  std::free(memory);
  return in_context();
}

CUresult cuMemFree(const CUdeviceptr address)
{
  return cuMemFreeHost(on_host(address));
}

CUresult cuMemcpyAsync(const CUdeviceptr to, const CUdeviceptr from, const size_t bytes, CUstream)
{
  std::memcpy(on_host(to), on_host(from), bytes);
  return in_context();
}

CUresult cuMemsetD8Async(const CUdeviceptr to, const unsigned char byte, const size_t n, CUstream)
{
  std::memset(on_host(to), byte, n);
  return in_context();
}

#define LOBATTO_IDLE_CALL(name, ...)                                                               \
  CUresult name(__VA_ARGS__)                                                                       \
  {                                                                                                \
    return in_context();                                                                           \
  }
LOBATTO_IDLE_CALL(cuMemHostRegister, void *, size_t, unsigned int)
LOBATTO_IDLE_CALL(cuStreamCreate, CUstream *, unsigned int)
LOBATTO_IDLE_CALL(cuStreamSynchronize, CUstream)
LOBATTO_IDLE_CALL(cuStreamBeginCapture, CUstream, CUstreamCaptureMode)
LOBATTO_IDLE_CALL(cuStreamEndCapture, CUstream, CUgraph *)
LOBATTO_IDLE_CALL(cuGraphInstantiateWithFlags, CUgraphExec *, CUgraph, unsigned long long)
LOBATTO_IDLE_CALL(cuGraphLaunch, CUgraphExec, CUstream)
LOBATTO_IDLE_CALL(cuGraphDestroy, CUgraph)
LOBATTO_IDLE_CALL(cuGraphExecDestroy, CUgraphExec)
LOBATTO_IDLE_CALL(cuEventCreate, CUevent *, unsigned int)
LOBATTO_IDLE_CALL(cuEventRecord, CUevent, CUstream)
LOBATTO_IDLE_CALL(cuEventSynchronize, CUevent)
LOBATTO_IDLE_CALL(cuModuleGetFunction, CUfunction *, CUmodule, const char *)
LOBATTO_IDLE_CALL(cuFuncSetAttribute, CUfunction, CUfunction_attribute, int)
LOBATTO_IDLE_CALL(cuLaunchKernelEx, const CUlaunchConfig *, CUfunction, void **, void **)
#undef LOBATTO_IDLE_CALL
}
