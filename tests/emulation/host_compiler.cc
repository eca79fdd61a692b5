#include "host_compiler.h"

#include "backend/cuda/kernel_cache.h"
#include "base/fail.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace lobatto::testing
{
using namespace internal;

namespace
{
constexpr const char *compiler = "'" LOBATTO_HOST_COMPILER "' -std=c++17 -O1 -w -shared -fPIC "
                                 "-fvisibility=hidden -fno-strict-aliasing -fno-exceptions";

class ScratchFolder
{
public:
  ScratchFolder()
  {
    std::string name = std::filesystem::temp_directory_path() / "lobatto-XXXXXX";
    require(mkdtemp(name.data()) != nullptr, "Cannot create the folder ", name, ".");
    path = name;
  }

  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;

  ~ScratchFolder()
  {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  void write(const std::string &name, const std::string &bytes) const
  {
    const std::filesystem::path file = path / std::filesystem::path(name).relative_path();
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
  }

  std::string read(const std::string &name) const
  {
    std::ifstream file(path / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  std::filesystem::path path;
};

std::string compile(const std::vector<SourceFile> &files, const std::string &instantiation)
{
  const ScratchFolder folder;
  for (const SourceFile &file : files)
    folder.write(file.name, file.text);
  const std::string command =
      "cd '" + folder.path.string() + "' && " + compiler + " -I. kernel.cc -o kernel.so 2> log";
  // NOLINTNEXTLINE(cert-env33-c)
  if (std::system(command.c_str()) != 0)
    fail("The kernel ", instantiation, " does not compile for the host:\n", folder.read("log"));
  return folder.read("kernel.so");
}
} // namespace

EmulatedKernel &load_for_host(const KernelName &name)
{
  const std::string main_text = "#include \"cuda_words.cuh\"\n" + name.main_text() +
                                "[[gnu::visibility(\"default\")]] auto emulated_kernel = "
                                "describe_kernel<&" +
                                name.instantiation + ">();\n";
  std::vector<SourceFile> files = {{"kernel.cc", main_text.c_str()}};
  for (const auto &group : {emulation_sources(), name.included_files()})
    files.insert(files.end(), group.begin(), group.end());

  std::string recipe = compiler;
  for (const SourceFile &file : files)
    recipe += file.text;
  const CompiledKernel compiled = KernelCacheEntry(recipe).read_or_make([&] {
    return CompiledKernel{"emulated_kernel", compile(files, name.instantiation)};
  });

  const ScratchFolder folder;
  folder.write("kernel.so", compiled.image);
  void *library = dlopen((folder.path / "kernel.so").c_str(), RTLD_NOW | RTLD_LOCAL);
  void *kernel = library != nullptr ? dlsym(library, compiled.symbol.c_str()) : nullptr;
  if (kernel == nullptr)
    fail("The kernel ", name.instantiation, " does not load: ", dlerror());
  return *static_cast<EmulatedKernel *>(kernel);
}
} // namespace lobatto::testing
