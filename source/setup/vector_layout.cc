#include "setup/vector_layout.h"

#include "base/fail.h"

namespace lobatto::internal
{
VectorLayout::VectorLayout(Device device, Communicator communicator,
                           const std::vector<GlobalIndex> &owned,
                           const std::vector<Index> &positions)
    : device(std::move(device)), communicator(std::move(communicator)),
      n_owned(static_cast<Index>(owned.size())), size(this->communicator.count(owned.size()))
{
  std::uint64_t hash = scramble(this->communicator.rank());
  for (Index k = 0; k < n_owned; ++k) {
    if (owned_ranges.empty() || owned_ranges.back().second != owned[k])
      owned_ranges.emplace_back(owned[k], owned[k]);
    ++owned_ranges.back().second;
    hash += scramble((owned[k] << 32U) ^ (positions.empty() ? k : positions[k]));
  }
  fingerprint = this->communicator.count(scramble(hash));
  this->communicator.agree([&] { this->positions = Buffer<Index>(backend(), positions); });
}

void require_layout(const VectorLayout *actual, const VectorLayout &expected, const char *role)
{
  if (actual == &expected)
    return;
  require(actual != nullptr, "The ", role,
          " is empty. Construct it from a Space, or call initialize_dof_vector.");
  if (&actual->backend() != &expected.backend())
    fail("The ", role, " lives on another device: ", actual->device.name(), ", not ",
         expected.device.name(), ".");
  require(actual->size == expected.size, "The ", role, " belongs to another space: it has ",
          actual->size, " entries, not ", expected.size, ".");
  require(actual->fingerprint == expected.fingerprint, "The ", role,
          " belongs to another space: it has the same size, but another DoF layout.");
}
} // namespace lobatto::internal
