#pragma once

#include <cuda.h>

#include <string>

// cuda.h turns these names into versioned ones, such as cuMemAlloc_v2.
#define LOBATTO_DRIVER_CALLS(X)                                                                    \
  X(cuInit)                                                                                        \
  X(cuGetErrorString)                                                                              \
  X(cuDeviceGetCount)                                                                              \
  X(cuDeviceGet)                                                                                   \
  X(cuDeviceGetName)                                                                               \
  X(cuDeviceGetAttribute)                                                                          \
  X(cuDevicePrimaryCtxRetain)                                                                      \
  X(cuCtxSetCurrent)                                                                               \
  X(cuStreamCreate)                                                                                \
  X(cuStreamSynchronize)                                                                           \
  X(cuStreamBeginCapture)                                                                          \
  X(cuStreamEndCapture)                                                                            \
  X(cuGraphInstantiateWithFlags)                                                                   \
  X(cuGraphLaunch)                                                                                 \
  X(cuGraphDestroy)                                                                                \
  X(cuGraphExecDestroy)                                                                            \
  X(cuEventCreate)                                                                                 \
  X(cuEventRecord)                                                                                 \
  X(cuEventSynchronize)                                                                            \
  X(cuMemAlloc)                                                                                    \
  X(cuMemFree)                                                                                     \
  X(cuMemHostAlloc)                                                                                \
  X(cuMemFreeHost)                                                                                 \
  X(cuMemcpyAsync)                                                                                 \
  X(cuMemsetD8Async)                                                                               \
  X(cuModuleLoadData)                                                                              \
  X(cuModuleGetFunction)                                                                           \
  X(cuFuncSetAttribute)                                                                            \
  X(cuLaunchKernel)

namespace lobatto::internal
{
/// NVIDIA's driver, loaded at run time so that the library also runs where there is none.
struct Driver
{
  static const Driver &get();

  /// Empty if the driver works.
  std::string problem;

#define LOBATTO_DECLARE(call)                                                                      \
  decltype(&::call) call = nullptr; // NOLINT(bugprone-macro-parentheses)
  LOBATTO_DRIVER_CALLS(LOBATTO_DECLARE)
#undef LOBATTO_DECLARE

  std::string describe(CUresult result) const;

  /// Throws unless `result` is success.
  void check(CUresult result) const;
};
} // namespace lobatto::internal
