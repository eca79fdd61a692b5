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

/// The files of portable/, elementwise/ and cuda/kernels/, and lobatto/point_tensors.h, embedded by
/// the build.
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

/// `function<Body>` of loops.cuh.
struct LoopName
{
  const char *function;
  std::type_index body;
};

/// The result lasts, and stands for that loop.
const LoopName &register_loop(const char *function, const std::type_info &body);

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

  /// It is compiled once: at the latest by its first launch or by `finish_kernels`, which throw if
  /// it is in error.
  Kernel kernel(const KernelName &name);

  /// `argument` points to the kernel's struct, which is copied. The kernel must begin with an
  /// `EarlyStart`.
  virtual void launch(Kernel kernel, const LaunchShape &shape, const void *argument) = 0;

  Kernel loop_kernel(const LoopName &loop);

  static constexpr unsigned int max_reduction_blocks = 2048;

  /// Host-visible room for the partial results of one reduction.
  double *reduction_scratch();

protected:
  virtual Kernel load(const KernelName &name) = 0;

  /// Whether it takes less time to load all loops than some of them one by one. Those of
  /// elementwise/on_demand/, which few programs need, are left out.
  virtual bool loads_loops_together() const { return false; }

  /// So that it is loaded again when it is next asked for.
  void forget(const KernelName &name);

private:
  std::map<std::string, Kernel> kernels;
  std::map<const LoopName *, Kernel> loop_kernels;
  double *scratch = nullptr;
};

/// The type as it is written in kernel text.
std::string type_name(std::type_index type);

/// "lobatto::internal::function<a, b, …>"
std::string instantiation_name(const std::string &function,
                               const std::vector<std::string> &arguments);
} // namespace lobatto::internal
