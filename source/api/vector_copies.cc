// Copies between Lobatto's vectors and deal.II's.

#include <lobatto/vector.h>

#include "api/arguments.h"
#include "api/host_vectors.h"

namespace lobatto
{
using namespace internal;

namespace
{
/// `host` has the owned entries in ascending order of their indices.
template <typename Number, typename HostNumber>
void upload(const VectorLayout &layout, Number *values, const HostNumber *host)
{
  if constexpr (std::is_same_v<Number, HostNumber>)
    layout.upload(values, host);
  else
    layout.upload(values, std::vector<Number>(host, host + layout.user_owned.size()).data());
}

template <typename Number, typename HostNumber>
void download(const VectorLayout &layout, const Number *values, HostNumber *host)
{
  if constexpr (std::is_same_v<Number, HostNumber>)
    layout.download(values, host);
  else {
    std::vector<Number> unconverted(layout.user_owned.size());
    layout.download(values, unconverted.data());
    std::copy(unconverted.begin(), unconverted.end(), host);
  }
}

using HostIndex = dealii::types::global_dof_index;

template <typename HostVector>
const VectorLayout &require_fit(const VectorLayout &layout, const HostVector &host)
{
  layout.communicator.agree_if_shared([&] {
    require(host.size() == layout.size, "The deal.II vector belongs to another space: it has ",
            host.size(), " entries, not ", layout.size, ".");
    if constexpr (!is_serial<HostVector>)
      require(host.locally_owned_elements() == owned_set(layout),
              "The deal.II vector does not own the locally owned DoFs of the space.");
  });
  return layout;
}

/// Whether the owned entries, and no others, start at `begin()`.
template <typename HostVector>
bool is_contiguous(const VectorLayout &layout)
{
  return is_native<HostVector> && (!is_serial<HostVector> || layout.communicator.size() == 1);
}

template <typename Number, typename HostNumber>
void store(const VectorLayout &layout, const Number *values, dealii::Vector<HostNumber> &host)
{
  if (layout.communicator.size() == 1)
    return download(layout, values, host.begin());
  std::vector<double> owned(layout.user_owned.size()), all(layout.size);
  download(layout, values, owned.data());
  for (Index k = 0; k < layout.user_owned.size(); ++k)
    all[layout.user_owned[k]] = owned[k];
  layout.communicator.sum(all.data(), all.size());
  std::copy(all.begin(), all.end(), host.begin());
}

template <typename HostNumber>
void renew_ghosts(DistributedVector<HostNumber> &host)
{
  if (host.has_ghost_elements())
    host.update_ghost_values();
  else
    host.zero_out_ghost_values();
}

template <typename Number, typename HostNumber>
void store(const VectorLayout &layout, const Number *values, DistributedVector<HostNumber> &host)
{
  download(layout, values, host.begin());
  renew_ghosts(host);
}

/// Returns how many entries this rank owns.
template <typename HostNumber>
Size write_owned(const VectorLayout & /*layout*/, const HostNumber *owned,
                 DistributedVector<HostNumber> &host)
{
  std::copy_n(owned, host.locally_owned_size(), host.begin());
  renew_ghosts(host);
  return host.locally_owned_size();
}

/// Trilinos and PETSc, whose ghosted vectors are written by assignment only.
template <typename HostVector>
Size write_owned(const VectorLayout &layout, const typename HostVector::value_type *owned,
                 HostVector &host)
{
  const dealii::IndexSet own = host.locally_owned_elements();
  const std::vector<HostIndex> indices(own.begin(), own.end());
  HostVector writable;
  writable.reinit(own, layout.communicator.original());
  writable.set(indices,
               std::vector<typename HostVector::value_type>(owned, owned + indices.size()));
  writable.compress(dealii::VectorOperation::insert);
  host = writable;
  return indices.size();
}

template <typename Number, typename HostNumber>
void store(const VectorLayout &layout, const Number *values, dealii::BlockVector<HostNumber> &host)
{
  dealii::Vector<HostNumber> flat(host.size());
  store(layout, values, flat);
  host = flat;
}

template <typename Number, typename HostVector>
void store(const VectorLayout &layout, const Number *values, HostVector &host)
{
  std::vector<typename HostVector::value_type> owned(layout.user_owned.size());
  download(layout, values, owned.data());
  if constexpr (dealii::IsBlockVector<HostVector>::value)
    for (Size b = 0, n_written = 0; b < host.n_blocks(); ++b)
      n_written += write_owned(layout, owned.data() + n_written, host.block(b));
  else
    write_owned(layout, owned.data(), host);
}
} // namespace

template <typename Number>
template <typename HostVector>
void Vector<Number>::copy_from(const HostVector &source)
{
  require_fit(layout_of(*this), source);
  if constexpr (is_native<HostVector>)
    if (is_contiguous<HostVector>(*layout))
      return upload(*layout, values, source.begin());
  std::vector<typename HostVector::value_type> owned(layout->user_owned.size());
  source.extract_subvector_to(layout->user_owned.all<HostIndex>(), owned);
  upload(*layout, values, owned.data());
}

template <typename Number>
template <typename HostVector>
void Vector<Number>::copy_to(HostVector &destination) const
{
  store(require_fit(layout_of(*this), destination), values, destination);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOBATTO_INSTANTIATE(HostVector)                                                            \
  template void Vector<float>::copy_from(const HostVector &);                                      \
  template void Vector<double>::copy_from(const HostVector &);                                     \
  template void Vector<float>::copy_to(HostVector &) const;                                        \
  template void Vector<double>::copy_to(HostVector &) const;
// NOLINTEND(bugprone-macro-parentheses)

LOBATTO_FOR_EACH_HOST_VECTOR(LOBATTO_INSTANTIATE)
LOBATTO_FOR_EACH_BLOCK_VECTOR(LOBATTO_INSTANTIATE)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto
