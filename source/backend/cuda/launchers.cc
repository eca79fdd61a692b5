#include "backend/cuda/launchers.h"

#include "backend/cuda/launch_shapes.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
// The most that a kernel's arguments may take on GPUs before Volta.
static_assert(std::max({sizeof(ElementArguments<double>), sizeof(KroneckerArguments<double>),
                        sizeof(TransferArguments<double>)}) <= 4096);

// Template arguments as text.

std::string text(const int value)
{
  return std::to_string(value);
}

std::string text(const bool value)
{
  return value ? "true" : "false";
}

std::string text(const BlockShape &block, const bool one_buffer = false)
{
  return instantiation_name(
      "Thread", {text(block.dim), text(block.side), text(block.n_elements), text(one_buffer)});
}

template <typename Enum>
std::string enum_text(const Enum value)
{
  return "static_cast<" + type_name(typeid(Enum)) + ">(" + text(static_cast<int>(value)) + ")";
}

template <typename Number>
void convert(const std::vector<double> &from, Number *to)
{
  std::copy(from.begin(), from.end(), to);
}

/// Fewer elements to a block, where the GPU has too little shared memory for the tuned number.
template <typename Bytes>
BlockShape fit(const Gpu &gpu, BlockShape block, const Bytes &shared_bytes)
{
  while (block.n_elements > 1 && shared_bytes(block) > gpu.limits().shared_bytes_per_block)
    --block.n_elements;
  return block;
}

template <typename Number>
std::size_t kronecker_shared_bytes(const BlockShape &block)
{
  return 2 * sizeof(Number) * block.n_elements * block.tile_size();
}

LaunchShape launch_shape(const BlockShape &block, const Index n_elements,
                         const std::size_t shared_bytes, const Index n_block_rows = 1)
{
  return {(n_elements - 1) / block.n_elements + 1, Index(block.n_threads()), shared_bytes,
          n_block_rows};
}
} // namespace

template <typename Number>
Launcher<ElementWork, Number> gpu_element_kernel(Gpu &gpu, const ElementSpec &spec,
                                                 const Basis &basis)
{
  const PointTraits &traits = spec.function->traits(spec.dim);
  const bool with_gradient = traits.reads_gradient || traits.tests_gradient;
  const int side = std::max(basis.n_nodes(), basis.n_points());
  const bool one_buffer =
      sizeof(Number) * BlockShape{spec.dim, side, 1}.element_kernel_storage(with_gradient) >
      gpu.limits().shared_bytes_per_block;
  const auto shared_bytes = [=](const BlockShape &block) {
    return sizeof(Number) * block.element_kernel_storage(with_gradient && !one_buffer);
  };
  const Tuning tuning = tune_element_kernel(spec, side, sizeof(Number));
  const BlockShape block = fit(gpu, tuning.block, shared_bytes);

  const bool diagonal = spec.task == ElementTask::diagonal;
  const bool folded = !diagonal && basis.symmetric() && basis.n_nodes() > 2;
  std::vector<std::string> parameters = {spec.function->name, type_name(typeid(Number)),
                                         text(block, one_buffer), text(basis.n_nodes()),
                                         text(basis.n_points())};
  if (diagonal)
    parameters.push_back(enum_text(spec.geometry));
  else
    parameters.insert(parameters.end(),
                      {text(basis.collocated()), text(folded), enum_text(spec.geometry),
                       text(spec.hanging), enum_text(spec.task), text(tuning.min_blocks)});
  const Gpu::Kernel kernel =
      gpu.kernel({"backend/cuda/kernels/elements.cuh",
                  instantiation_name(diagonal ? "diagonal_kernel" : "element_kernel", parameters),
                  {{spec.function->file, spec.function->text}}});

  ElementArguments<Number> arguments{};
  convert((folded ? basis.shape.folded() : basis.shape).entries, arguments.shape);
  convert((folded ? basis.derivative.folded() : basis.derivative).entries, arguments.derivative);
  convert(basis.rule.points, arguments.points);
  convert(basis.rule.weights, arguments.weights);
  const Index n_coupled = traits.n_components;
  return [=, &gpu](const ElementWork<Number> &work) mutable {
    arguments.work = work;
    gpu.launch(kernel,
               launch_shape(block, work.lists.n_elements, shared_bytes(block),
                            work.lists.n_components / n_coupled),
               &arguments);
  };
}

template <typename Number>
bool gpu_holds_brick(const Gpu &gpu, const int dim, const int side)
{
  return kronecker_shared_bytes<Number>({dim, side, 1}) <= gpu.limits().shared_bytes_per_block;
}

template <typename Number>
Launcher<KroneckerWork, Number> gpu_kronecker_kernel(Gpu &gpu, const KroneckerSpec &spec,
                                                     const Basis &basis)
{
  const auto shared_bytes = kronecker_shared_bytes<Number>;
  const Tuning tuning =
      tune_kronecker_kernel(spec, spec.cells_per_side * basis.degree() + 1, sizeof(Number));
  const BlockShape block = fit(gpu, tuning.block, shared_bytes);
  const bool bricks = spec.cells_per_side > 1;
  std::vector<std::string> parameters = {type_name(typeid(Number)), text(block),
                                         text(basis.degree()), text(spec.fused),
                                         text(tuning.min_blocks)};
  if (!bricks)
    parameters.push_back(text(spec.hanging));
  const Gpu::Kernel kernel =
      gpu.kernel({"backend/cuda/kernels/kronecker.cuh",
                  instantiation_name(bricks ? "kronecker_brick_kernel" : "kronecker_cell_kernel",
                                     parameters)});

  KroneckerArguments<Number> arguments{};
  const bool folded = basis.degree() > 1;
  convert((folded ? basis.mass().folded() : basis.mass()).entries, arguments.mass);
  convert((folded ? basis.stiffness().folded() : basis.stiffness()).entries, arguments.stiffness);
  return [=, &gpu](const KroneckerWork<Number> &work) mutable {
    arguments.work = work;
    gpu.launch(
        kernel,
        launch_shape(block, work.lists.n_elements * work.lists.n_components, shared_bytes(block)),
        &arguments);
  };
}

template <typename Number>
Launcher<TransferWork, Number> gpu_transfer_kernel(Gpu &gpu, const TransferSpec &spec,
                                                   const Matrix &matrix)
{
  const BlockShape block = tune_transfer_kernel(spec.dim, matrix.n_rows);
  const Gpu::Kernel kernel =
      gpu.kernel({"backend/cuda/kernels/transfer.cuh",
                  instantiation_name("transfer_kernel", {type_name(typeid(Number)), text(block),
                                                         text(matrix.n_columns), text(spec.hanging),
                                                         text(spec.transpose)})});

  TransferArguments<Number> arguments{};
  convert(matrix.entries, arguments.matrix);
  return [=, &gpu](const TransferWork<Number> &work) mutable {
    arguments.work = work;
    gpu.launch(kernel,
               launch_shape(block, work.coarse_lists.n_elements * work.coarse_lists.n_components,
                            sizeof(Number) * block.n_elements * block.tile_size()),
               &arguments);
  };
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template Launcher<ElementWork, Number> gpu_element_kernel(Gpu &, const ElementSpec &,            \
                                                            const Basis &);                        \
  template bool gpu_holds_brick<Number>(const Gpu &, int, int);                                    \
  template Launcher<KroneckerWork, Number> gpu_kronecker_kernel(Gpu &, const KroneckerSpec &,      \
                                                                const Basis &);                    \
  template Launcher<TransferWork, Number> gpu_transfer_kernel(Gpu &, const TransferSpec &,         \
                                                              const Matrix &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
