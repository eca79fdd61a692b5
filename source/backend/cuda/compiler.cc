#include "backend/cuda/compiler.h"

#include "backend/cuda/kernel_cache.h"
#include "base/fail.h"

#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>
#include <mutex>

namespace lobatto::internal
{
namespace
{
void check(const nvrtcResult result)
{
  require(result == NVRTC_SUCCESS, "NVRTC failed: ", nvrtcGetErrorString(result));
}

/// NVRTC opens its built-ins by name alone, which fails for a toolkit outside the loader's path. A
/// library of that name that is loaded already will do.
void load_builtins_beside_nvrtc()
{
  Dl_info nvrtc{};
  if (dladdr(nvrtcGetErrorString(NVRTC_SUCCESS), &nvrtc) == 0)
    return;
  const int version = nvrtc_version();
  std::error_code ignored;
  const std::filesystem::path builtins =
      std::filesystem::canonical(nvrtc.dli_fname, ignored).parent_path() /
      ("libnvrtc-builtins.so." + std::to_string(version / 1000) + "." +
       std::to_string(version % 1000 / 10));
  // If it is not there, NVRTC searches as usual, and names it if that fails.
  dlopen(builtins.c_str(), RTLD_LAZY);
}

template <typename GetSize, typename Get>
std::string read_output(nvrtcProgram program, const GetSize &get_size, const Get &get)
{
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string output(size, '\0');
  check(get(program, output.data()));
  return output;
}

CompiledKernel run_nvrtc(const std::vector<KernelName> &kernels,
                         const std::vector<SourceFile> &files,
                         const std::vector<const char *> &options, const bool machine_code)
{
  static std::once_flag builtins_loaded;
  std::call_once(builtins_loaded, load_builtins_beside_nvrtc);

  std::vector<const char *> names, texts;
  for (const SourceFile &file : files) {
    names.push_back(file.name);
    texts.push_back(file.text);
  }
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, kernels[0].main_text().c_str(), "lobatto_kernel.cu",
                           static_cast<int>(files.size()), texts.data(), names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            nvrtcDestroyProgram);
  for (const KernelName &kernel : kernels)
    check(nvrtcAddNameExpression(program, kernel.instantiation.c_str()));
  if (nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()) !=
      NVRTC_SUCCESS)
    fail("The kernel ", kernels[0].instantiation, " does not compile:\n",
         read_output(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str());

  std::string symbols;
  for (const KernelName &kernel : kernels) {
    const char *symbol = nullptr;
    check(nvrtcGetLoweredName(program, kernel.instantiation.c_str(), &symbol));
    symbols += (symbols.empty() ? "" : " ") + std::string(symbol);
  }
  return {symbols, machine_code ? read_output(program, nvrtcGetCUBINSize, nvrtcGetCUBIN)
                                : read_output(program, nvrtcGetPTXSize, nvrtcGetPTX)};
}
} // namespace

int nvrtc_version()
{
  int major = 0, minor = 0;
  check(nvrtcVersion(&major, &minor));
  return 1000 * major + 10 * minor;
}

std::vector<int> known_architectures()
{
  int n = 0;
  check(nvrtcGetNumSupportedArchs(&n));
  std::vector<int> known(n);
  check(nvrtcGetSupportedArchs(known.data()));
  return known;
}

int target_architecture(const int compute_capability)
{
  const std::vector<int> known = known_architectures();
  const auto newer = std::upper_bound(known.begin(), known.end(), compute_capability);
  require(newer != known.begin(),
          "The CUDA Toolkit cannot compile for a GPU of compute capability ",
          compute_capability / 10, ".", compute_capability % 10, ".");
  return *(newer - 1);
}

CompiledKernel compile_kernel(const KernelName &name, const int compute_capability)
{
  return compile_kernels({name}, compute_capability);
}

CompiledKernel compile_kernels(const std::vector<KernelName> &names, const int compute_capability)
{
  const int architecture = target_architecture(compute_capability);
  const bool machine_code = architecture == compute_capability;
  const std::string target =
      (machine_code ? "-arch=sm_" : "-arch=compute_") + std::to_string(architecture);
  const std::vector<const char *> options = {target.c_str(), "-std=c++17", "-default-device"};

  const std::vector<SourceFile> files = names[0].included_files();
  std::string recipe = std::to_string(nvrtc_version());
  for (const KernelName &name : names)
    recipe += name.instantiation;
  for (const char *option : options)
    recipe += option;
  for (const SourceFile &file : files)
    recipe += file.text;

  return KernelCacheEntry(recipe).read_or_make(
      [&] { return run_nvrtc(names, files, options, machine_code); });
}
} // namespace lobatto::internal
