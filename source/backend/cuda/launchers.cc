#include "backend/cuda/launchers.h"

#include "backend/cuda/launch_shapes.h"
#include "base/interval_modes.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
// The most that a kernel's arguments may take on GPUs before Volta.
static_assert(std::max({sizeof(ElementArguments<double>), sizeof(KroneckerArguments<double>),
                        sizeof(TransferArguments<double>), sizeof(PenaltyArguments<double>)}) <=
              4096);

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

/// What an instantiation of the general kernel follows from.
template <typename Number>
struct ElementPlan
{
  ElementPlan(const Gpu &gpu, const ElementSpec &spec, const Fields &fields)
      : spec(spec), fields(fields), basis(fields[0].basis), traits(spec.function->traits(spec.dim)),
        k(spec.block.cells_per_side), side(k * basis.n_points()),
        row_length(brick_row_length(spec.dim, k * basis.degree() + 1, side,
                                    traits.n_components == 1 ? sizeof(Number) : 0))
  {
    for (const Field &field : fields)
      side = std::max(side, field.basis.n_nodes());
    one_buffer = k == 1 && !fits(gpu);
  }

  bool is_folded(const Basis &own) const
  {
    return spec.task != ElementTask::diagonal && own.symmetric() && own.n_nodes() > 2;
  }

  std::string sweeps(const Basis &own, const int first_entry = 0) const
  {
    return instantiation_name("LineSweeps",
                              {type_name(typeid(Number)), text(own.n_nodes()), text(own.n_points()),
                               text(own.collocated() && spec.task != ElementTask::diagonal),
                               text(is_folded(own)), text(first_entry)});
  }

  std::string part(const Basis &own, const int matrix_entry, const int component, const int count,
                   const int node) const
  {
    const int n_consecutive = spec.consecutive ? int(count_entries(fields, spec.dim)) : 0;
    return instantiation_name("ElementField", {sweeps(own, matrix_entry), text(component),
                                               text(count), text(node), text(n_consecutive)});
  }

  /// A field is split where its components differ in whether they need a gradient.
  void append_fields(std::vector<std::string> &parameters) const
  {
    int component = 0, node = 0, matrix_entry = 0;
    for (const Field &field : fields) {
      for (const int end = component + int(field.n_components); component < end;) {
        int count = 1;
        while (component + count < end &&
               traits.skips(component + count, 1) == traits.skips(component, 1))
          ++count;
        parameters.push_back(part(field.basis, matrix_entry, component, count, node));
        component += count;
        node += count * power(field.basis.n_nodes(), spec.dim);
      }
      matrix_entry += int(field.basis.shape.entries.size());
    }
  }

  bool fits(const Gpu &gpu) const
  {
    return shared_bytes({spec.dim, side, 1}) <= gpu.limits().shared_bytes_per_block;
  }

  std::size_t shared_bytes(const BlockShape &block) const
  {
    const bool with_gradient = traits.reads_gradient || traits.tests_gradient;
    const int storage = k > 1 ? traits.n_components * (with_gradient ? spec.dim : 1) * row_length *
                                    block.n_threads()
                              : block.element_kernel_storage(with_gradient && !one_buffer);
    const int n_pairs = spec.geometry == Geometry::polynomial
                            ? block.n_elements * basis.n_points() * plane_size(spec.mapping_degree)
                            : 0;
    return 2 * sizeof(Number) * ((storage + 1) / 2 + n_pairs);
  }

  KernelName name(const BlockShape &block, const int min_blocks) const
  {
    const bool diagonal = spec.task == ElementTask::diagonal;
    const bool diffusion = traits.scalar_diffusion_reaction && traits.tests_gradient && !diagonal &&
                           spec.task != ElementTask::to_points;
    std::vector<std::string> parameters = {spec.function->kernel_text, type_name(typeid(Number)),
                                           text(block, one_buffer)};
    if (k > 1 || diagonal)
      parameters.push_back(diagonal ? part(basis, 0, 0, 1, 0) : sweeps(basis));
    // Other kernels gain too little to be compiled for each way in which their inputs vary.
    const bool knows_inputs = spec.by_point && !diffusion && !diagonal && traits.n_inputs > 2;
    parameters.push_back(
        instantiation_name("PointForm", {enum_text(spec.geometry), text(spec.mapping_degree),
                                         text(diffusion), text(spec.by_point || diagonal),
                                         text(knows_inputs ? int(spec.constant_inputs) : 0),
                                         text(knows_inputs ? int(spec.point_inputs) : 0)}));
    if (k > 1)
      parameters.insert(parameters.end(),
                        {text(spec.block.whole_side), text(row_length), text(spec.block.one_map),
                         text(spec.task == ElementTask::fused_product), text(min_blocks)});
    else if (!diagonal) {
      parameters.insert(parameters.end(),
                        {text(spec.hanging), enum_text(spec.task), text(min_blocks)});
      append_fields(parameters);
    }
    return {k > 1 ? "backend/cuda/kernels/bricks.cuh" : "backend/cuda/kernels/elements.cuh",
            instantiation_name(k > 1      ? "brick_kernel"
                               : diagonal ? "diagonal_kernel"
                                          : "element_kernel",
                               parameters),
            {{spec.function->file, spec.function->text}}};
  }

  ElementArguments<Number> arguments() const
  {
    ElementArguments<Number> result{};
    Size first = 0;
    for (const Field &field : fields) {
      const Basis &own = field.basis;
      convert((is_folded(own) ? own.shape.folded() : own.shape).entries, result.shape + first);
      convert((is_folded(own) ? own.derivative.folded() : own.derivative).entries,
              result.derivative + first);
      first += own.shape.entries.size();
    }
    convert(basis.rule.weights, result.weights);
    for (int cell = 0; cell < k; ++cell)
      for (int i = 0; i < basis.n_points(); ++i)
        result.points[cell * basis.n_points() + i] = Number(cell + basis.rule.points[i]);
    return result;
  }

  const ElementSpec &spec;
  const Fields &fields;
  /// Of the first. Bricks and the diagonal have no other.
  const Basis &basis;
  const PointTraits &traits;
  int k, side, row_length;
  bool one_buffer = false;
};

/// The same for the Kronecker kernel, and for the modal one that takes factors by cell.
template <typename Number>
struct BoxPlan
{
  BoxPlan(const KroneckerSpec &spec, const Basis &basis)
      : by_cell(spec.by_cell), n_nodes(spec.cells_per_side * basis.degree() + 1),
        side(by_cell ? spec.cells_per_side * basis.n_nodes() : n_nodes),
        row_length(brick_row_length(spec.dim, n_nodes, side, sizeof(Number)))
  {
  }

  std::size_t shared_bytes(const BlockShape &block) const
  {
    return sizeof(Number) *
           (by_cell ? row_length * block.n_threads() : 2 * block.n_elements * block.tile_size());
  }

  bool by_cell;
  int n_nodes, side, row_length;
};

LaunchShape launch_shape(const BlockShape &block, const Index n_elements,
                         const std::size_t shared_bytes, const Index n_block_rows = 1)
{
  return {(n_elements - 1) / block.n_elements + 1, Index(block.n_threads()), shared_bytes,
          n_block_rows};
}

template <typename Number, typename Arguments>
Launcher<KroneckerWork, Number> box_launcher(Gpu &gpu, const KernelName &name,
                                             const BlockShape &block,
                                             const std::size_t shared_bytes, Arguments arguments)
{
  return [=, &gpu, kernel = gpu.kernel(name)](const KroneckerWork<Number> &work) mutable {
    arguments.work = work;
    gpu.launch(kernel,
               launch_shape(block, work.lists.n_elements * work.lists.n_components, shared_bytes),
               &arguments);
  };
}
} // namespace

template <typename Number>
Launcher<ElementWork, Number> gpu_element_kernel(Gpu &gpu, const ElementSpec &spec,
                                                 const Fields &fields)
{
  const ElementPlan<Number> plan(gpu, spec, fields);
  const Tuning tuning = tune_element_kernel(spec, plan.side, sizeof(Number));
  const BlockShape block =
      fit(gpu, tuning.block, [&](const BlockShape &shape) { return plan.shared_bytes(shape); });
  const Gpu::Kernel kernel = gpu.kernel(plan.name(block, tuning.min_blocks));
  const std::size_t shared_bytes = plan.shared_bytes(block);
  const Index n_coupled = plan.traits.n_components;
  const Index n_parts = power(spec.block.whole_side / plan.k, spec.dim);
  return [=, &gpu, arguments = plan.arguments()](const ElementWork<Number> &work) mutable {
    arguments.work = work;
    gpu.launch(kernel,
               launch_shape(block, work.lists.n_elements * n_parts, shared_bytes,
                            work.lists.n_components / n_coupled),
               &arguments);
  };
}

template <typename Number>
int gpu_block_side(const Gpu &gpu, ElementSpec spec, const Basis &basis)
{
  // From degree 4 such physics gains less from a brick than it loses to the brick's registers.
  const bool is_heavy = spec.dim == 3 && spec.by_point && basis.degree() >= 4 &&
                        spec.function->traits(spec.dim).n_components > 1;
  if (is_heavy || basis.n_points() < basis.n_nodes())
    return 1;
  int &k = spec.block.cells_per_side = spec.block.whole_side;
  while (k > 1 &&
         (k * basis.degree() > max_block_intervals || k * basis.n_points() > max_points_1d ||
          !ElementPlan<Number>(gpu, spec, {{basis}}).fits(gpu)))
    k /= 2;
  return k;
}

template <typename Number>
bool gpu_holds_brick(const Gpu &gpu, const KroneckerSpec &spec, const Basis &basis)
{
  const BoxPlan<Number> plan(spec, basis);
  return (!spec.by_cell || basis.n_points() >= basis.n_nodes()) &&
         plan.shared_bytes({spec.dim, plan.side, 1}) <= gpu.limits().shared_bytes_per_block;
}

template <typename Number>
Launcher<KroneckerWork, Number> gpu_kronecker_kernel(Gpu &gpu, const KroneckerSpec &spec,
                                                     const Basis &basis)
{
  const BoxPlan<Number> plan(spec, basis);
  const Tuning tuning = tune_kronecker_kernel(spec, plan.side, sizeof(Number));
  const BlockShape block =
      fit(gpu, tuning.block, [&](const BlockShape &shape) { return plan.shared_bytes(shape); });
  std::vector<std::string> parameters = {type_name(typeid(Number)), text(block),
                                         text(basis.degree()),      text(spec.fused),
                                         text(tuning.min_blocks),   text(spec.hanging)};
  if (spec.by_cell) {
    parameters.push_back(text(plan.row_length));
    const ModalForm modes(basis);
    ModalArguments<Number> arguments{};
    convert(modes.to_modes.entries, arguments.to_modes);
    convert(modes.eigenvalues, arguments.eigenvalues);
    return box_launcher<Number>(
        gpu, {"backend/cuda/kernels/modal.cuh", instantiation_name("modal_kernel", parameters)},
        block, plan.shared_bytes(block), arguments);
  }

  KroneckerArguments<Number> arguments{};
  const bool folded = basis.degree() > 1;
  const Matrix mass = basis.mass(), stiffness = basis.stiffness();
  convert((folded ? mass.folded() : mass).entries, arguments.mass);
  convert((folded ? stiffness.folded() : stiffness).entries, arguments.stiffness);
  for (int k = 0; k < basis.degree(); ++k) {
    arguments.line_mass[k] = Number((k == 0 ? 2 : 1) * mass(k, k));
    arguments.line_stiffness[k] = Number((k == 0 ? 2 : 1) * stiffness(k, k));
  }
  const char *kernel = spec.cells_per_side > 1 ? "kronecker_brick_kernel" : "kronecker_cell_kernel";
  return box_launcher<Number>(
      gpu, {"backend/cuda/kernels/kronecker.cuh", instantiation_name(kernel, parameters)}, block,
      plan.shared_bytes(block), arguments);
}

template <typename Number>
Launcher<TransferWork, Number> gpu_transfer_kernel(Gpu &gpu, const TransferSpec &spec,
                                                   const Matrix &matrix)
{
  const int k = spec.cells_per_side;
  const BlockShape block = tune_transfer_kernel(spec.dim, k * (matrix.n_rows - 1) + 1);
  const Gpu::Kernel kernel = gpu.kernel(
      {"backend/cuda/kernels/transfer.cuh",
       instantiation_name("transfer_kernel", {type_name(typeid(Number)), text(block), text(k),
                                              text(k * (matrix.n_columns - 1) + 1),
                                              text(spec.hanging), text(spec.transpose)})});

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

template <typename Number>
Launcher<PenaltyWork, Number> gpu_penalty_kernel(Gpu &gpu, const PenaltySpec &spec,
                                                 const Basis &basis)
{
  const auto shared_bytes = [](const BlockShape &shape) {
    return sizeof(Number) * 2 * shape.n_elements * shape.tile_size();
  };
  const Tuning tuning = tune_penalty_kernel(spec.dim, basis.n_nodes(), sizeof(Number));
  const BlockShape block = fit(gpu, tuning.block, shared_bytes);
  const Gpu::Kernel kernel = gpu.kernel(
      {"backend/cuda/kernels/penalty.cuh",
       instantiation_name("penalty_kernel", {type_name(typeid(Number)), text(block),
                                             text(spec.fused), text(tuning.min_blocks)})});
  const PenaltyMatrices matrices(basis);
  PenaltyArguments<Number> arguments{};
  convert(matrices.mass.entries, arguments.mass);
  convert(matrices.stiffness.entries, arguments.stiffness);
  convert(matrices.ends.entries, arguments.ends);
  convert(matrices.lifts.entries, arguments.lifts);
  return [=, &gpu](const PenaltyWork<Number> &work) mutable {
    arguments.work = work;
    gpu.launch(kernel, launch_shape(block, work.n_cells * work.n_components, shared_bytes(block)),
               &arguments);
  };
}

template <typename Number>
Launcher<TraceWork, Number> gpu_trace_kernel(Gpu &gpu, const TraceSpec &spec, const Basis &basis)
{
  const Gpu::Kernel kernel =
      gpu.kernel({"backend/cuda/kernels/traces.cuh",
                  instantiation_name("trace_kernel",
                                     {type_name(typeid(Number)), text(spec.dim), text(spec.n_nodes),
                                      text(spec.n_kinds), text(spec.lift)})});
  return [=, &gpu, arguments = TraceArguments<Number>{{}, trace_ends<Number>(basis)}](
             const TraceWork<Number> &work) mutable {
    arguments.work = work;
    const Size n_lines =
        Size(work.n_cells) * work.layout.n_components * power(spec.n_nodes, spec.dim - 1);
    gpu.launch(kernel, {Index((n_lines - 1) / trace_block_size + 1), trace_block_size}, &arguments);
  };
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template Launcher<PenaltyWork, Number> gpu_penalty_kernel(Gpu &, const PenaltySpec &,            \
                                                            const Basis &);                        \
  template Launcher<TraceWork, Number> gpu_trace_kernel(Gpu &, const TraceSpec &, const Basis &);  \
  template Launcher<ElementWork, Number> gpu_element_kernel(Gpu &, const ElementSpec &,            \
                                                            const Fields &);                       \
  template int gpu_block_side<Number>(const Gpu &, ElementSpec, const Basis &);                    \
  template bool gpu_holds_brick<Number>(const Gpu &, const KroneckerSpec &, const Basis &);        \
  template Launcher<KroneckerWork, Number> gpu_kronecker_kernel(Gpu &, const KroneckerSpec &,      \
                                                                const Basis &);                    \
  template Launcher<TransferWork, Number> gpu_transfer_kernel(Gpu &, const TransferSpec &,         \
                                                              const Matrix &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
