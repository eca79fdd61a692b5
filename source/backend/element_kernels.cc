#include "backend/element_kernels.h"

#include "backend/cpu/instruction_set.h"
#include "backend/cpu/launchers.h"
#include "backend/cuda/launchers.h"

namespace lobatto::internal
{
namespace
{
template <typename Number>
Index lanes(Backend &backend)
{
  return backend.gpu() != nullptr ? 1 : vector_bytes(instruction_set()) / sizeof(Number);
}

/// The fields have the components of the function.
template <typename Number>
Launcher<ElementWork, Number> one_kernel(Backend &backend, const ElementSpec &spec,
                                         const Fields &fields)
{
  return backend.gpu() ? gpu_element_kernel<Number>(*backend.gpu(), spec, fields)
                       : cpu_element_kernel<Number>(spec, fields);
}
} // namespace

template <typename Number>
Launcher<ElementWork, Number> element_kernel(Backend &backend, const ElementSpec &spec,
                                             const Fields &fields)
{
  const Index n_coupled = spec.function->traits(spec.dim).n_components;
  if (fields.size() == 1)
    return one_kernel<Number>(backend, spec, {{fields[0].basis, n_coupled}});
  if (n_coupled > 1)
    return one_kernel<Number>(backend, spec, fields);

  std::vector<Launcher<ElementWork, Number>> launchers;
  for (const Field &field : fields)
    launchers.push_back(one_kernel<Number>(backend, spec, {{field.basis}}));
  return [launchers, fields, dim = spec.dim](ElementWork<Number> work) {
    for (Size f = 0; f < fields.size(); ++f) {
      work.lists.n_components = fields[f].n_components;
      launchers[f](work);
      work.first_component += fields[f].n_components;
      work.lists.indices += fields[f].n_entries(dim);
      if (work.plain_indices != nullptr)
        work.plain_indices += fields[f].n_entries(dim);
    }
  };
}

bool has_kronecker_kernel(Backend &backend, const Basis &basis)
{
  return basis.symmetric() && (backend.gpu() != nullptr || basis.split_mass());
}

// Measured at the mapping degree 3, where the arithmetic wins from 4 points a side.
bool recomputes_jacobians(Backend &backend, const int dim, const int mapping_degree,
                          const int n_points_1d)
{
  // Higher powers lose digits, and more points leave no shared memory on old cards.
  return backend.gpu() != nullptr && dim == 3 && mapping_degree >= 2 && mapping_degree <= 4 &&
         n_points_1d >= mapping_degree + 1 && n_points_1d <= max_nodes_1d;
}

template <typename Number>
int block_side(Backend &backend, const ElementSpec spec, const Basis &basis)
{
  return backend.gpu() != nullptr ? gpu_block_side<Number>(*backend.gpu(), spec, basis) : 1;
}

template <typename Number>
bool holds_brick(Backend &backend, const KroneckerSpec &spec, const Basis &basis)
{
  return backend.gpu() != nullptr ? gpu_holds_brick<Number>(*backend.gpu(), spec, basis)
                                  : !spec.hanging;
}

template <typename Number>
Launcher<KroneckerWork, Number> kronecker_kernel(Backend &backend, const KroneckerSpec &spec,
                                                 const Basis &basis)
{
  return backend.gpu() ? gpu_kronecker_kernel<Number>(*backend.gpu(), spec, basis)
                       : cpu_kronecker_kernel<Number>(spec, basis);
}

template <typename Number>
Launcher<TransferWork, Number> transfer_kernel(Backend &backend, const TransferSpec &spec,
                                               const Matrix &matrix)
{
  return backend.gpu() ? gpu_transfer_kernel<Number>(*backend.gpu(), spec, matrix)
                       : cpu_transfer_kernel<Number>(spec, matrix);
}

Index element_alignment(Backend &backend)
{
  return lanes<float>(backend);
}

template <typename Number>
PointLayout point_layout(Backend &backend, const int dim, const int n_points_1d)
{
  return {lanes<Number>(backend), Index(n_points_1d), Index(power(n_points_1d, dim)),
          backend.gpu() != nullptr};
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template Launcher<ElementWork, Number> element_kernel(Backend &, const ElementSpec &,            \
                                                        const Fields &);                           \
  template int block_side<Number>(Backend &, ElementSpec, const Basis &);                          \
  template bool holds_brick<Number>(Backend &, const KroneckerSpec &, const Basis &);              \
  template Launcher<KroneckerWork, Number> kronecker_kernel(Backend &, const KroneckerSpec &,      \
                                                            const Basis &);                        \
  template Launcher<TransferWork, Number> transfer_kernel(Backend &, const TransferSpec &,         \
                                                          const Matrix &);                         \
  template PointLayout point_layout<Number>(Backend &, int, int);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
