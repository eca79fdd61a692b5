// No call of the CUDA back end changes its caller's context. Runs on a GPU or on the fake driver.

#include "backend/cuda/driver.h"
#include "backend/cuda/gpu.h"
#include "backend/cuda/gpu_choice.h"
#include "command.h"

#include <dlfcn.h>

#include <iostream>

namespace lobatto::testing::contexts
{
using namespace internal;

template <typename... Arguments>
void call_driver(const char *name, const Arguments... arguments)
{
  void *call = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  Driver::get().check(reinterpret_cast<CUresult (*)(Arguments...)>(call)(arguments...));
}

CUcontext current_context()
{
  CUcontext context = nullptr;
  call_driver("cuCtxGetCurrent", &context);
  return context;
}

void use_first_gpu()
{
  CUcontext callers = current_context();
  const auto after = [&](const char *step) {
    std::cout << "  " << step << ": " << (current_context() == callers ? "the caller's" : "another")
              << '\n';
  };
  Gpu &gpu = *cuda_backend(0)->gpu();
  after("opening");
  {
    Buffer<int> numbers(gpu, std::vector<int>{3, 4, 5});
    const Buffer<int> pinned(gpu, 1, Memory::host_visible);
    after("allocation");
    const std::function<void()> clear_first =
        gpu.record([&] { gpu.set_zero(numbers.data(), sizeof(int)); });
    clear_first();
    after("a graph");
    gpu.launch(gpu.kernel({"backend/cuda/kernels/probe.cuh", "lobatto::internal::probe_kernel"}),
               {1, 1, gpu.limits().shared_bytes_per_block}, &gpu);
    gpu.mark();
    gpu.wait_for_mark();
    after("a kernel");
    int copy[3] = {};
    gpu.download(copy, numbers.data(), sizeof(copy));
    std::cout << "  numbers: " << copy[0] << ' ' << copy[1] << ' ' << copy[2] << '\n';
  }
  after("release");
  try {
    gpu.run_in_context([&] {
      after("inside a call to MPI");
      gpu.allocate(std::size_t(1) << 50U);
    });
  } catch (const std::exception &) {
    after("an error");
  }
}

int run()
{
  const CudaSurvey survey = survey_cuda();
  if (survey.cards.empty()) {
    std::cout << "Skipped: " << survey.absence << ".\n";
    return status_skipped;
  }
  CUdevice last = 0;
  CUcontext own = nullptr;
  call_driver("cuDeviceGet", &last, static_cast<int>(survey.cards.size()) - 1);
  call_driver("cuCtxCreate_v2", &own, 0U, last);
  std::cout << "With a context of the caller's, on the last GPU\n";
  use_first_gpu();
  call_driver("cuCtxPopCurrent_v2", &own);
  std::cout << "With " << (current_context() == nullptr ? "none" : "ONE LEFT BEHIND") << '\n';
  use_first_gpu();
  return 0;
}

const Command command("contexts", run);
} // namespace lobatto::testing::contexts
