#include "backend/entry_function.h"

#include "backend/loops.h"

namespace lobatto::internal
{
template <typename Number>
void run_entry_function(Backend &backend, const Size n, const EntryFunction &function,
                        const EntryArguments<Number> &arguments)
{
  if (n == 0)
    return;
  if (Gpu *gpu = backend.gpu()) {
    const std::string body =
        instantiation_name("OnEachEntry", {function.name, type_name(typeid(Number))});
    const KernelName name{"backend/cuda/kernels/entries.cuh",
                          instantiation_name("for_each_kernel", {body}),
                          {{function.file, function.text}}};
    launch_for_each(*gpu, gpu->kernel(name), n, arguments);
  } else if constexpr (std::is_same_v<Number, float>)
    function.cpu.float_loop(arguments, n);
  else
    function.cpu.double_loop(arguments, n);
}

template void run_entry_function(Backend &, Size, const EntryFunction &,
                                 const EntryArguments<float> &);
template void run_entry_function(Backend &, Size, const EntryFunction &,
                                 const EntryArguments<double> &);
} // namespace lobatto::internal
