#include "backend/cuda/gpu.h"

#include "backend/portable/reduction.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/core/demangle.hpp>

#include <algorithm>
#include <string_view>

namespace lobatto::internal
{
namespace
{
/// Appends the embedded files that `text` includes, and so on, unless `files` has them.
void add_included_files(const std::string_view text, std::vector<SourceFile> &files)
{
  for (const SourceFile &file : embedded_sources()) {
    const auto is_same = [&](const SourceFile &known) {
      return std::string_view(known.name) == file.name;
    };
    if (text.find("#include \"" + std::string(file.name) + '"') != std::string_view::npos &&
        std::none_of(files.begin(), files.end(), is_same)) {
      files.push_back(file);
      add_included_files(file.text, files);
    }
  }
}

/// "struct Dot" for lobatto::internal::Dot<float>.
std::string declaration_of(const std::string &type)
{
  const std::string qualified = type.substr(0, type.find('<'));
  return "struct " + qualified.substr(qualified.rfind(':') + 1);
}
} // namespace

std::string KernelName::main_text() const
{
  std::string text = "#include \"" + file + "\"\n";
  for (const SourceFile &extra : extra_files)
    text += "#include \"" + std::string(extra.name) + "\"\n";
  return text;
}

std::vector<SourceFile> KernelName::included_files() const
{
  std::vector<SourceFile> files = extra_files;
  add_included_files(main_text(), files);
  for (const SourceFile &extra : extra_files)
    add_included_files(extra.text, files);
  return files;
}

Gpu::Kernel Gpu::kernel(const KernelName &name)
{
  const auto known = kernels.find(name.instantiation);
  if (known != kernels.end())
    return known->second;
  Kernel loaded = load(name);
  return kernels[name.instantiation] = loaded;
}

Gpu::Kernel Gpu::loop_kernel(const char *function, const std::type_info &body)
{
  Kernel &known = loop_kernels[body];
  if (known == nullptr) {
    KernelName name{"backend/cuda/kernels/loops.cuh",
                    instantiation_name(function, {type_name(body)})};
    for (const SourceFile &file : embedded_sources())
      if (std::string_view(file.name).find("/elementwise/") != std::string_view::npos &&
          std::string_view(file.text).find(declaration_of(type_name(body))) !=
              std::string_view::npos)
        name.extra_files.push_back(file);
    known = kernel(name);
  }
  return known;
}

double *Gpu::reduction_scratch()
{
  if (scratch == nullptr)
    scratch = static_cast<double *>(allocate(
        sizeof(double) * max_reduction_blocks * max_reduction_results, Memory::host_visible));
  return scratch;
}

std::string type_name(const std::type_info &type)
{
  return boost::core::demangle(type.name());
}

std::string instantiation_name(const std::string &function,
                               const std::vector<std::string> &arguments)
{
  return "lobatto::internal::" + function + "<" + boost::algorithm::join(arguments, ", ") + ">";
}
} // namespace lobatto::internal
