#include "algebra/vector_layout.h"

#include "backend/elementwise/numbering_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"

#include <algorithm>

namespace lobatto::internal
{
VectorLayout::VectorLayout(std::shared_ptr<Backend> device, Communicator communicator,
                           OwnedNames names, Buffer<Index> positions,
                           std::optional<OwnedNames> of_user)
    : device(std::move(device)), communicator(std::move(communicator)), owned(std::move(names)),
      user_owned(of_user ? std::move(*of_user) : owned), n_owned(owned.size()),
      size(this->communicator.sum(GlobalIndex(n_owned))), positions(std::move(positions))
{
  std::uint64_t hash = scramble(this->communicator.rank());
  for (const OwnedNames *partition : {&owned, &user_owned})
    for (const auto &[begin, end] : partition->ranges())
      hash = scramble(scramble(hash ^ begin) ^ end);
  this->communicator.agree([&] {
    const Size n_moved = this->positions.size() > 0 ? n_owned : 0;
    for (const double part : reduce(backend(), n_moved, HashPositions{{}, this->positions.data()}))
      hash = scramble(hash + std::uint64_t(part));
    if (backend().gpu() != nullptr)
      staging = Buffer<double>(backend(), std::min(n_moved, Size(1) << 18U));
  });
  fingerprint = this->communicator.sum(hash);
}

template <typename Number>
void VectorLayout::store(Number *values, const Size first, const Size count,
                         const Number *host) const
{
  if (positions.size() == 0)
    return backend().upload(values + first, host, sizeof(Number) * count);
  if (staging.size() == 0)
    return for_each(backend(), count, Scatter<Number>{values, host, positions.data() + first});
  auto *piece = reinterpret_cast<Number *>(staging.data());
  for (Size done = 0; done < count; done += staging.size()) {
    const Size n = std::min(staging.size(), count - done);
    backend().upload(piece, host + done, sizeof(Number) * n);
    for_each(backend(), n, Scatter<Number>{values, piece, positions.data() + first + done});
  }
}

template <typename Number>
void VectorLayout::fetch(const Number *values, const Size first, const Size count,
                         Number *host) const
{
  if (positions.size() == 0)
    return backend().download(host, values + first, sizeof(Number) * count);
  if (staging.size() == 0)
    return for_each(backend(), count, Gather<Number>{host, values, positions.data() + first});
  auto *piece = reinterpret_cast<Number *>(staging.data());
  for (Size done = 0; done < count; done += staging.size()) {
    const Size n = std::min(staging.size(), count - done);
    for_each(backend(), n, Gather<Number>{piece, values, positions.data() + first + done});
    backend().download(host + done, piece, sizeof(Number) * n);
  }
}

template <typename Number>
void VectorLayout::upload(Number *values, const Number *host) const
{
  if (communicator.crew() == nullptr)
    return store(values, 0, n_owned, host);
  communicator.collect(rows_of_type<Number>(
      user_owned.size(), 1,
      [&](const Size first, const Size count, Number *to) { std::copy_n(host + first, count, to); },
      [&](const Size first, const Size count, const Number *from) {
        store(values, first, count, from);
      }));
}

template <typename Number>
void VectorLayout::download(const Number *values, Number *host) const
{
  if (communicator.crew() == nullptr)
    return fetch(values, 0, n_owned, host);
  communicator.distribute(rows_of_type<Number>(
      user_owned.size(), 1,
      [&](const Size first, const Size count, Number *to) { fetch(values, first, count, to); },
      [&](const Size first, const Size count, const Number *from) {
        std::copy_n(from, count, host + first);
      }));
}

template void VectorLayout::upload(float *, const float *) const;
template void VectorLayout::upload(double *, const double *) const;
template void VectorLayout::download(const float *, float *) const;
template void VectorLayout::download(const double *, double *) const;

bool VectorLayout::fits(const VectorLayout *other) const
{
  return other != nullptr && &other->backend() == &backend() && other->fingerprint == fingerprint &&
         other->n_owned == n_owned;
}

void require_layout(const VectorLayout *actual, const VectorLayout &expected, const char *role)
{
  if (expected.fits(actual))
    return;
  require(actual != nullptr, "The ", role,
          " is empty. Construct it from a Space, or call initialize_dof_vector.");
  require(actual->communicator.crew() == expected.communicator.crew(), "The ", role,
          " lives on another device: only one of the two is shared by these ranks.");
  if (&actual->backend() != &expected.backend())
    fail("The ", role, " lives on another device: ", actual->backend().name(), ", not ",
         expected.backend().name(), ".");
  require(actual->size == expected.size, "The ", role, " belongs to another space: it has ",
          actual->size, " entries, not ", expected.size, ".");
  fail("The ", role, " belongs to another space: it has the same size, but another DoF layout.");
}
} // namespace lobatto::internal
