#include "backend/cuda/compiler.h"
#include "backend/cuda/driver.h"
#include "backend/cuda/gpu.h"
#include "base/fail.h"

#include <array>
#include <deque>

namespace lobatto::internal
{
namespace
{
CUdeviceptr address(const void *pointer)
{
  return reinterpret_cast<CUdeviceptr>(pointer);
}

class CudaBackend final : public Gpu
{
public:
  explicit CudaBackend(const int ordinal)
  {
    check(driver.cuDeviceGet(&device, ordinal));
    check(driver.cuDevicePrimaryCtxRetain(&context, device));
    // A blocking stream, so that a user's kernels on the default stream are ordered with ours.
    check(current().cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    check(driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
    device_limits.n_multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    device_limits.shared_bytes_per_block =
        attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  }

  std::string name() const override
  {
    std::array<char, 256> text{};
    check(driver.cuDeviceGetName(text.data(), text.size(), device));
    return text.data();
  }

  Limits limits() const override { return device_limits; }

  void upload(void *destination, const void *source, const std::size_t bytes) override
  {
    download(destination, source, bytes);
  }

  void download(void *destination, const void *source, const std::size_t bytes) override
  {
    copy(destination, source, bytes);
    synchronize();
  }

  void copy(void *destination, const void *source, const std::size_t bytes) override
  {
    if (bytes > 0)
      check(current().cuMemcpyAsync(address(destination), address(source), bytes, stream));
  }

  void set_zero(void *destination, const std::size_t bytes) override
  {
    if (bytes > 0)
      check(current().cuMemsetD8Async(address(destination), 0, bytes, stream));
  }

  void synchronize() override { check(current().cuStreamSynchronize(stream)); }
  void mark() override { check(current().cuEventRecord(event, stream)); }
  void wait_for_mark() override { check(current().cuEventSynchronize(event)); }

  std::function<void()> record(const std::function<void()> &work) override
  {
    CUgraph graph = nullptr;
    check(current().cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    try {
      work();
    } catch (...) {
      driver.cuStreamEndCapture(stream, &graph);
      driver.cuGraphDestroy(graph);
      throw;
    }
    check(driver.cuStreamEndCapture(stream, &graph));
    CUgraphExec executable = nullptr;
    const CUresult result = driver.cuGraphInstantiateWithFlags(&executable, graph, 0);
    driver.cuGraphDestroy(graph);
    check(result);
    const std::shared_ptr<CUgraphExec_st> owner(executable, driver.cuGraphExecDestroy);
    return [this, owner] { check(current().cuGraphLaunch(owner.get(), stream)); };
  }

  void launch(Kernel kernel, const LaunchShape &shape, const void *argument) override
  {
    auto &function = *static_cast<Function *>(kernel);
    if (shape.shared_bytes > function.allowed_shared_bytes) {
      require(shape.shared_bytes <= device_limits.shared_bytes_per_block, "A kernel needs ",
              shape.shared_bytes, " bytes of shared memory, but the GPU has ",
              device_limits.shared_bytes_per_block, ". Use fewer quadrature points.");
      check(current().cuFuncSetAttribute(function.handle,
                                         CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                         static_cast<int>(shape.shared_bytes)));
      function.allowed_shared_bytes = shape.shared_bytes;
    }
    void *arguments = const_cast<void *>(argument);
    check(current().cuLaunchKernel(function.handle, shape.n_blocks, shape.n_block_rows, 1,
                                   shape.n_threads, 1, 1, shape.shared_bytes, stream, &arguments,
                                   nullptr));
  }

private:
  struct Function
  {
    CUfunction handle = nullptr;
    std::size_t allowed_shared_bytes = std::size_t(48) << 10U;
  };

  Kernel load(const KernelName &name) override
  {
    const CompiledKernel compiled =
        compile_kernel(name, 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                 attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    CUmodule module = nullptr;
    Function function;
    check(current().cuModuleLoadData(&module, compiled.image.data()));
    check(driver.cuModuleGetFunction(&function.handle, module, compiled.symbol.c_str()));
    return &functions.emplace_back(function);
  }

  void *try_allocate(const std::size_t bytes, const Memory kind) override
  {
    void *host = nullptr;
    CUdeviceptr memory = 0;
    const CUresult result = kind == Memory::device
                                ? current().cuMemAlloc(&memory, bytes)
                                : current().cuMemHostAlloc(&host, bytes, CU_MEMHOSTALLOC_DEVICEMAP);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
      return nullptr;
    check(result);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return kind == Memory::device ? reinterpret_cast<void *>(memory) : host;
  }

  // Errors are ignored: after `main` the driver may have shut down, and freed everything.
  void deallocate(void *memory, const Memory kind) noexcept override
  {
    if (driver.cuCtxSetCurrent(context) != CUDA_SUCCESS)
      return;
    driver.cuStreamSynchronize(stream);
    if (kind == Memory::device)
      driver.cuMemFree(address(memory));
    else
      driver.cuMemFreeHost(memory);
  }

  /// The driver, set to this device for the calling thread.
  const Driver &current() const
  {
    check(driver.cuCtxSetCurrent(context));
    return driver;
  }

  void check(const CUresult result) const { driver.check(result); }

  int attribute(const CUdevice_attribute which) const
  {
    int value = 0;
    check(driver.cuDeviceGetAttribute(&value, which, device));
    return value;
  }

  const Driver &driver = Driver::get();
  CUdevice device = 0;
  CUcontext context = nullptr;
  CUstream stream = nullptr;
  CUevent event = nullptr;
  Limits device_limits{};
  std::deque<Function> functions;
};
} // namespace

int count_cuda_devices(std::string &reason)
{
  const Driver &driver = Driver::get();
  reason = driver.problem.empty() ? "the NVIDIA driver finds no GPU" : driver.problem;
  int count = 0;
  if (driver.problem.empty())
    driver.check(driver.cuDeviceGetCount(&count));
  return count;
}

std::shared_ptr<Backend> cuda_backend(const int ordinal)
{
  // Never destroyed: deal.II's vector pool frees memory after `main`.
  static auto *const backends = new std::map<int, std::shared_ptr<Backend>>;
  std::shared_ptr<Backend> &backend = (*backends)[ordinal];
  if (!backend)
    backend = std::make_shared<CudaBackend>(ordinal);
  return backend;
}
} // namespace lobatto::internal
