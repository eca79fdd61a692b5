#include "backend/cuda/gpu.h"

#include "backend/portable/reduction.h"
#include "base/phases.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/core/demangle.hpp>

#include <algorithm>
#include <cstring>
#include <deque>
#include <string_view>

namespace lobatto::internal
{
namespace
{
/// Appends the embedded files that `text` includes, and so on, unless `files` has them.
void add_included_files(const std::string_view text, std::vector<SourceFile> &files)
{
  constexpr std::string_view directive = "#include ";
  for (auto start = text.find(directive); start != std::string_view::npos;
       start = text.find(directive, start)) {
    start = std::min(start + directive.size() + 1, text.size());
    const auto is_named = [name = text.substr(start, text.find_first_of("\">", start) - start)](
                              const SourceFile &file) { return name == file.name; };
    const auto file = std::find_if(embedded_sources().begin(), embedded_sources().end(), is_named);
    if (file != embedded_sources().end() && std::none_of(files.begin(), files.end(), is_named)) {
      files.push_back(*file);
      add_included_files(file->text, files);
    }
  }
}

std::deque<LoopName> &registered_loops()
{
  static auto *const loops = new std::deque<LoopName>;
  return *loops;
}

/// With the file of elementwise/ that declares its body.
KernelName kernel_name(const LoopName &loop)
{
  const std::string type = type_name(loop.body), qualified = type.substr(0, type.find('<'));
  const std::string declaration = "\nstruct " + qualified.substr(qualified.rfind(':') + 1);
  KernelName name{"backend/cuda/kernels/loops.cuh", instantiation_name(loop.function, {type})};
  for (const SourceFile &file : embedded_sources())
    if (std::strstr(file.name, "/elementwise/") != nullptr &&
        (std::strstr(file.text, (declaration + '\n').c_str()) != nullptr ||
         std::strstr(file.text, (declaration + ' ').c_str()) != nullptr))
      name.extra_files.push_back(file);
  return name;
}
} // namespace

const LoopName &register_loop(const char *function, const std::type_info &body)
{
  return registered_loops().emplace_back(LoopName{function, body});
}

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

void Gpu::forget(const KernelName &name)
{
  const auto known = kernels.extract(name.instantiation);
  for (auto &loop : loop_kernels)
    if (known && loop.second == known.mapped())
      loop.second = nullptr;
}

Gpu::Kernel Gpu::loop_kernel(const LoopName &loop)
{
  if (loop_kernels.empty() && loads_loops_together()) {
    const PhaseScope phase(Phase::kernels);
    for (const LoopName &other : registered_loops())
      if (const KernelName name = kernel_name(other);
          name.main_text().find("/on_demand/") == std::string::npos)
        loop_kernels[&other] = kernel(name);
  }
  Kernel &known = loop_kernels[&loop];
  if (known == nullptr)
    known = kernel(kernel_name(loop));
  return known;
}

double *Gpu::reduction_scratch()
{
  if (scratch == nullptr)
    scratch = static_cast<double *>(allocate(
        sizeof(double) * max_reduction_blocks * max_reduction_results, Memory::host_visible));
  return scratch;
}

std::string type_name(const std::type_index type)
{
  return boost::core::demangle(type.name());
}

std::string instantiation_name(const std::string &function,
                               const std::vector<std::string> &arguments)
{
  return "lobatto::internal::" + function + "<" + boost::algorithm::join(arguments, ", ") + ">";
}
} // namespace lobatto::internal
