#pragma once

#include "backend/backend.h"
#include "backend/buffer.h"

#include <map>
#include <string>
#include <typeindex>
#include <vector>

namespace lobatto::internal
{
/// A file of kernel text, under the name by which it is included.
struct SourceFile
{
  const char *name;
  const char *text;
};

/// The files of portable/, elementwise/ and cuda/kernels/, embedded by the build.
const std::vector<SourceFile> &embedded_sources();

/// One instantiation of a `__global__` function template that takes one struct by value.
struct KernelName
{
  /// The embedded file that defines it, such as "backend/cuda/kernels/loops.cuh".
  std::string file;
  /// Fully qualified, with its template arguments.
  std::string instantiation;
  /// Further files to include, such as a point function's.
  std::vector<SourceFile> extra_files = {};

  /// The `#include` lines of the translation unit.
  std::string main_text() const;

  /// The files that those reach, and no others, so that a cached kernel outlives changes elsewhere.
  std::vector<SourceFile> included_files() const;
};

struct LaunchShape
{
  unsigned int n_blocks = 1;
  unsigned int n_threads = 1;
  /// What `dynamic_shared_memory()` points to.
  std::size_t shared_bytes = 0;
  /// `gridDim.y`.
  unsigned int n_block_rows = 1;
};

/// A back end that runs CUDA kernels from their text.
class Gpu : public Backend
{
public:
  /// Valid as long as the back end.
  using Kernel = void *;

  struct Limits
  {
    unsigned int n_multiprocessors;
    std::size_t shared_bytes_per_block;
  };

  Gpu *gpu() final { return this; }

  virtual Limits limits() const = 0;

  /// Compiles on first use.
  Kernel kernel(const KernelName &name);

  /// `argument` points to the kernel's struct, which is copied.
  virtual void launch(Kernel kernel, const LaunchShape &shape, const void *argument) = 0;

  /// The kernel `function<Body>` of loops.cuh.
  Kernel loop_kernel(const char *function, const std::type_info &body);

  static constexpr unsigned int max_reduction_blocks = 2048;

  /// Host-visible room for the partial results of one reduction.
  double *reduction_scratch();

protected:
  virtual Kernel load(const KernelName &name) = 0;

private:
  std::map<std::string, Kernel> kernels;
  std::map<std::type_index, Kernel> loop_kernels;
  double *scratch = nullptr;
};

/// The type as it is written in kernel text.
std::string type_name(const std::type_info &type);

/// "lobatto::internal::function<a, b, …>"
std::string instantiation_name(const std::string &function,
                               const std::vector<std::string> &arguments);
} // namespace lobatto::internal
