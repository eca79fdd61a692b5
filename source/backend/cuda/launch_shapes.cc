#include "backend/cuda/launch_shapes.h"

#include <algorithm>
#include <cstdlib>

namespace lobatto::internal
{
namespace
{
int setting(const char *name, const int fallback)
{
  const char *value = std::getenv(name);
  return value != nullptr ? std::atoi(value) : fallback;
}

BlockShape block_of(const int dim, const int side, const int n_threads)
{
  return {dim, side, std::max(1, n_threads / power(side, dim - 1))};
}

int blocks_for(const BlockShape &block, const int registers)
{
  return std::clamp(65536 / (registers * ((block.n_threads() + 31) / 32 * 32)), 1, 16);
}
} // namespace

Tuning tune_element_kernel(const ElementSpec &spec, const int side, const std::size_t)
{
  const BlockShape block = block_of(spec.dim, side, setting("TUNE_THREADS", 128));
  return {block, blocks_for(block, setting("TUNE_REGISTERS", 255))};
}

Tuning tune_kronecker_kernel(const KroneckerSpec &spec, const int side,
                             const std::size_t number_size)
{
  const BlockShape block = block_of(spec.dim, side, setting("TUNE_THREADS", 128));
  return {block, blocks_for(block, setting("TUNE_REGISTERS", number_size == 8 ? 102 : 68))};
}

BlockShape tune_transfer_kernel(const int dim, const int side)
{
  return block_of(dim, side, 128);
}
} // namespace lobatto::internal
