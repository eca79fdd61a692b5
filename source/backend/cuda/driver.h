#pragma once

#include <cuda.h>

#include <exception>
#include <string>

// cuda.h turns these names into versioned ones, such as cuMemAlloc_v2.
#define LOBATTO_DRIVER_CALLS(X)                                                                    \
  X(cuInit)                                                                                        \
  X(cuGetErrorString)                                                                              \
  X(cuDriverGetVersion)                                                                            \
  X(cuDeviceGetCount)                                                                              \
  X(cuDeviceGet)                                                                                   \
  X(cuDeviceGetName)                                                                               \
  X(cuDeviceGetUuid)                                                                               \
  X(cuMemHostRegister)                                                                             \
  X(cuDeviceGetAttribute)                                                                          \
  X(cuDevicePrimaryCtxRetain)                                                                      \
  X(cuDevicePrimaryCtxRelease)                                                                     \
  X(cuCtxPushCurrent)                                                                              \
  X(cuCtxPopCurrent)                                                                               \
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
  X(cuLaunchKernelEx)

namespace lobatto::internal
{
/// NVIDIA's driver, loaded at run time so that the library also runs where there is none.
struct Driver
{
  static const Driver &get();

  /// Empty if the driver works.
  std::string problem;
  /// The problem is only that the machine has no driver, or no GPU.
  bool is_absent = false;

#define LOBATTO_DECLARE(call)                                                                      \
  decltype(&::call) call = nullptr; // NOLINT(bugprone-macro-parentheses)
  LOBATTO_DRIVER_CALLS(LOBATTO_DECLARE)
#undef LOBATTO_DECLARE

  std::string describe(CUresult result) const;

  /// Throws unless `result` is success.
  void check(CUresult result) const;

  std::string device_name(CUdevice device) const;
  int attribute(CUdevice device, CUdevice_attribute which) const;

  /// 90 for 9.0.
  int compute_capability(CUdevice device) const;
};

/// Makes a context current on this thread, and gives the caller's back at its end. If the driver
/// refuses, as it does once it has shut down, `status` says so.
class ContextScope
{
public:
  ContextScope(const Driver &driver, CUcontext context)
      : status(driver.cuCtxPushCurrent(context)), driver(driver)
  {
  }

  ContextScope(const ContextScope &) = delete;
  ContextScope &operator=(const ContextScope &) = delete;

  ~ContextScope()
  {
    CUcontext popped = nullptr;
    if (status == CUDA_SUCCESS)
      driver.cuCtxPopCurrent(&popped);
  }

  /// Throws unless the context is current.
  const Driver *operator->() const
  {
    driver.check(status);
    return &driver;
  }

  const CUresult status;

private:
  const Driver &driver;
};

/// The error's message with no full stop, to be quoted in another.
std::string as_clause(const std::exception &error);
} // namespace lobatto::internal
