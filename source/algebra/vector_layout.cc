#include "algebra/vector_layout.h"

#include "backend/portable/random.h"
#include "base/fail.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
/// Of where the runs of consecutive positions start. Zero if entry k is stored at k.
std::uint64_t hash_of_order(const std::vector<Index> &positions)
{
  std::uint64_t hash = 0;
  for (Size k = 0; k < positions.size(); ++k)
    if (const Index shift = positions[k] - k; k == 0 || positions[k] != positions[k - 1] + 1)
      hash += shift * (scramble(k << 32U | shift) | 1U);
  return hash;
}
} // namespace

VectorLayout::VectorLayout(std::shared_ptr<Backend> device, Communicator communicator,
                           OwnedNames names, const std::vector<Index> &positions)
    : device(std::move(device)), communicator(std::move(communicator)), owned(std::move(names)),
      n_owned(owned.size()), size(this->communicator.sum(GlobalIndex(n_owned)))
{
  std::uint64_t hash = scramble(this->communicator.rank());
  for (const auto &[begin, end] : owned.ranges())
    hash = scramble(scramble(hash ^ begin) ^ end);
  fingerprint = this->communicator.sum(std::uint64_t(scramble(hash + hash_of_order(positions))));
  this->communicator.agree([&] {
    this->positions = Buffer<Index>(backend(), positions);
    if (backend().gpu() != nullptr)
      staging = Buffer<double>(backend(), std::min<Size>(positions.size(), Size(1) << 18U));
  });
}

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
  if (&actual->backend() != &expected.backend())
    fail("The ", role, " lives on another device: ", actual->backend().name(), ", not ",
         expected.backend().name(), ".");
  require(actual->size == expected.size, "The ", role, " belongs to another space: it has ",
          actual->size, " entries, not ", expected.size, ".");
  fail("The ", role, " belongs to another space: it has the same size, but another DoF layout.");
}
} // namespace lobatto::internal
