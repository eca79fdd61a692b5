#include "setup/vector_layout.h"

#include "base/fail.h"

#include <algorithm>

namespace lobatto::internal
{
VectorLayout::VectorLayout(Device device, Communicator communicator, const OwnedNames &owned,
                           const std::vector<Index> &positions)
    : device(std::move(device)), communicator(std::move(communicator)), n_owned(owned.size()),
      size(this->communicator.count(owned.size()))
{
  for (Index k = 0, start = 0; k < n_owned; ++k)
    if (k + 1 == n_owned || owned[k + 1] != owned[k] + 1) {
      owned_ranges.emplace_back(owned[start], owned[k] + 1);
      start = k + 1;
    }
  std::uint64_t hash = scramble(this->communicator.rank());
  for (const auto &[begin, end] : owned_ranges)
    hash = scramble(scramble(hash ^ begin) ^ end);
  // FNV-1a, over words.
  for (Index k = 0; k < n_owned; ++k)
    hash = (hash ^ (positions.empty() ? k : positions[k])) * 0x100000001b3ULL;
  fingerprint = this->communicator.count(scramble(hash));
  this->communicator.agree([&] {
    this->positions = Buffer<Index>(backend(), positions);
    if (this->device.is_gpu())
      staging = Buffer<double>(backend(), std::min<Size>(positions.size(), Size(1) << 18U));
  });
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
