#include "backend/cuda/block_cache.h"
#include "backend/cuda/compile_queue.h"
#include "backend/cuda/driver.h"
#include "backend/cuda/gpu.h"
#include "base/fail.h"
#include "base/phases.h"

#include <algorithm>
#include <deque>
#include <sstream>

namespace lobatto::internal
{
namespace
{
/// What a block may use on any card, without asking.
constexpr std::size_t default_shared_bytes = std::size_t(48) << 10U;

CUdeviceptr address(const void *pointer)
{
  return reinterpret_cast<CUdeviceptr>(pointer);
}

class CudaBackend final : public Gpu
{
public:
  CudaBackend(const CUdevice device, CUcontext context) : device(device), context(context)
  {
    load({"backend/cuda/kernels/probe.cuh", "lobatto::internal::probe_kernel"});
    finish_kernels();
    // A blocking stream, so that a user's kernels on the default stream are ordered with ours.
    check(current()->cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    check(current()->cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
    device_limits.n_multiprocessors =
        driver.attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    // Cards before Volta have nothing to opt in to.
    device_limits.shared_bytes_per_block = std::max<std::size_t>(
        default_shared_bytes,
        driver.attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
    // Older drivers cannot record such launches.
    int driver_version = 0;
    check(driver.cuDriverGetVersion(&driver_version));
    starts_early = driver.compute_capability(device) >= 90 && driver_version >= 12030;
  }

  std::string name() const override { return driver.device_name(device); }

  Limits limits() const override { return device_limits; }

  void upload(void *destination, const void *source, const std::size_t bytes) override
  {
    traffic.bytes_uploaded += bytes;
    copy_and_wait(destination, source, bytes);
  }

  void download(void *destination, const void *source, const std::size_t bytes) override
  {
    traffic.bytes_downloaded += bytes;
    copy_and_wait(destination, source, bytes);
  }

  void copy(void *destination, const void *source, const std::size_t bytes) override
  {
    if (bytes > 0)
      check(current()->cuMemcpyAsync(address(destination), address(source), bytes, stream));
  }

  void set_zero(void *destination, const std::size_t bytes) override
  {
    if (bytes > 0)
      check(current()->cuMemsetD8Async(address(destination), 0, bytes, stream));
  }

  void synchronize() override { check(current()->cuStreamSynchronize(stream)); }
  void mark() override { check(current()->cuEventRecord(event, stream)); }
  void wait_for_mark() override { check(current()->cuEventSynchronize(event)); }

  std::function<void()> record(const std::function<void()> &work) override
  {
    const ContextScope scope = current();
    CUgraph graph = nullptr;
    check(scope->cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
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
    const std::shared_ptr<CUgraphExec_st> owner(executable, [this](CUgraphExec unused) {
      if (const ContextScope last_use = current(); last_use.status == CUDA_SUCCESS)
        driver.cuGraphExecDestroy(unused);
    });
    return [this, owner] { check(current()->cuGraphLaunch(owner.get(), stream)); };
  }

  void pin(void *memory, const std::size_t bytes) override
  {
    current()->cuMemHostRegister(memory, bytes, 0); // copies work without it, only slower
  }

  void finish_kernels() override
  {
    load_waiting();
    if (unreported)
      std::rethrow_exception(std::exchange(unreported, nullptr));
  }

  void run_in_context(const std::function<void()> &calls) override
  {
    const ContextScope scope = current();
    check(scope.status);
    calls();
  }

  void launch(Kernel kernel, const LaunchShape &shape, const void *argument) override
  {
    auto &function = *static_cast<Function *>(kernel);
    if (function.handle == nullptr)
      prepare(function);
    if (shape.shared_bytes > function.allowed_shared_bytes) {
      require(shape.shared_bytes <= device_limits.shared_bytes_per_block, "A kernel needs ",
              shape.shared_bytes, " bytes of shared memory, but the GPU has ",
              device_limits.shared_bytes_per_block, ".");
      check(current()->cuFuncSetAttribute(function.handle,
                                          CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                          static_cast<int>(shape.shared_bytes)));
      function.allowed_shared_bytes = shape.shared_bytes;
    }
    void *arguments = const_cast<void *>(argument);
    CUlaunchAttribute early_start{};
    early_start.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    early_start.value.programmaticStreamSerializationAllowed = 1;
    const CUlaunchConfig configuration{shape.n_blocks,
                                       shape.n_block_rows,
                                       1,
                                       shape.n_threads,
                                       1,
                                       1,
                                       static_cast<unsigned int>(shape.shared_bytes),
                                       stream,
                                       &early_start,
                                       starts_early ? 1U : 0U};
    check(current()->cuLaunchKernelEx(&configuration, function.handle, &arguments, nullptr));
  }

private:
  struct Function
  {
    KernelName name;
    /// Null while it waits to be compiled, and after an `error`.
    CUmodule module = nullptr;
    std::string symbol = {};
    std::exception_ptr error = nullptr;
    /// Null until its first launch. The driver loads no code before that.
    CUfunction handle = nullptr;
    std::size_t allowed_shared_bytes = default_shared_bytes;
  };

  void copy_and_wait(void *destination, const void *source, const std::size_t bytes)
  {
    copy(destination, source, bytes);
    if (bytes > 0)
      synchronize();
  }

  bool loads_loops_together() const override { return true; }

  Kernel load(const KernelName &name) override
  {
    return waiting.emplace_back(&functions.emplace_back(Function{name}));
  }

  void load_waiting()
  {
    if (waiting.empty())
      return;
    const PhaseScope phase(Phase::kernels);
    const std::vector<Function *> batch = std::exchange(waiting, {});
    std::vector<KernelName> names;
    names.reserve(batch.size());
    for (const Function *function : batch)
      names.push_back(function->name);
    for (const CompiledProgram &program : compile_all(names, driver.compute_capability(device)))
      try {
        if (program.error)
          std::rethrow_exception(program.error);
        CUmodule module = nullptr;
        check(current()->cuModuleLoadData(&module, program.compiled.image.data()));
        std::istringstream symbols(program.compiled.symbol);
        for (const std::size_t member : program.members) {
          batch[member]->module = module;
          symbols >> batch[member]->symbol;
        }
      } catch (...) {
        for (const std::size_t member : program.members) {
          unreported = batch[member]->error = std::current_exception();
          forget(names[member]);
        }
      }
  }

  void prepare(Function &function)
  {
    const PhaseScope phase(Phase::kernels);
    if (function.module == nullptr && !function.error)
      load_waiting();
    if (function.error) {
      unreported = nullptr;
      std::rethrow_exception(function.error);
    }
    check(
        current()->cuModuleGetFunction(&function.handle, function.module, function.symbol.c_str()));
  }

  void *try_allocate(const std::size_t bytes, const Memory kind) override
  {
    return kind == Memory::device ? blocks.take(bytes) : ask_driver(bytes, kind);
  }

  void deallocate(void *memory, const Memory kind) noexcept override
  {
    kind == Memory::device ? blocks.give_back(memory) : return_to_driver(memory, kind);
  }

  void *ask_driver(const std::size_t bytes, const Memory kind)
  {
    ++traffic.n_allocations;
    void *host = nullptr;
    CUdeviceptr memory = 0;
    const CUresult result =
        kind == Memory::device ? current()->cuMemAlloc(&memory, bytes)
                               : current()->cuMemHostAlloc(&host, bytes, CU_MEMHOSTALLOC_DEVICEMAP);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
      return nullptr;
    check(result);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return kind == Memory::device ? reinterpret_cast<void *>(memory) : host;
  }

  // Errors are ignored: after `main` the driver may have shut down, and freed everything.
  void return_to_driver(void *memory, const Memory kind) noexcept
  {
    const ContextScope scope = current();
    if (scope.status != CUDA_SUCCESS)
      return;
    driver.cuStreamSynchronize(stream);
    if (kind == Memory::device)
      driver.cuMemFree(address(memory));
    else
      driver.cuMemFreeHost(memory);
  }

  /// `current()->call()` runs on this device, and leaves the thread's context as it was.
  ContextScope current() const { return {driver, context}; }

  void check(const CUresult result) const { driver.check(result); }

  const Driver &driver = Driver::get();
  CUdevice device;
  CUcontext context;
  CUstream stream = nullptr;
  CUevent event = nullptr;
  Limits device_limits{};
  /// See `EarlyStart`.
  bool starts_early = false;
  std::deque<Function> functions;
  std::vector<Function *> waiting;
  std::exception_ptr unreported;
  BlockCache blocks{[this](const std::size_t bytes) { return ask_driver(bytes, Memory::device); },
                    [this](void *block) { return_to_driver(block, Memory::device); }};
};
} // namespace

OpenedCard open_cuda_card(const int ordinal)
{
  // Never destroyed: deal.II's vector pool frees memory after `main`.
  static auto *const backends = new std::map<int, std::shared_ptr<Backend>>;
  std::shared_ptr<Backend> &backend = (*backends)[ordinal];
  if (backend)
    return {backend, ""};

  const Driver &driver = Driver::get();
  CUdevice device = 0;
  CUcontext context = nullptr;
  driver.check(driver.cuDeviceGet(&device, ordinal));
  if (const CUresult result = driver.cuDevicePrimaryCtxRetain(&context, device);
      result != CUDA_SUCCESS)
    return {nullptr, "cannot be opened: " + driver.describe(result)};
  try {
    backend = std::make_shared<CudaBackend>(device, context);
  } catch (const std::exception &error) {
    driver.cuDevicePrimaryCtxRelease(device);
    return {nullptr, "runs no kernel: " + as_clause(error)};
  }
  return {backend, ""};
}
} // namespace lobatto::internal
