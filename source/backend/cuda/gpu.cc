#include "backend/cuda/gpu.h"

#include "backend/portable/reduction.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/core/demangle.hpp>

#include <string_view>

namespace lobatto::internal
{
std::string KernelName::main_text() const
{
  std::string text = "#include \"" + file + "\"\n";
  for (const SourceFile &extra : extra_files)
    text += "#include \"" + std::string(extra.name) + "\"\n";
  return text;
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
      if (std::string_view(file.name).find("/elementwise/") != std::string_view::npos)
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
