#pragma once

#include <memory>

namespace lobatto::internal
{
class Backend;
}

namespace lobatto::testing
{
/// A GPU of 4 GiB that runs the kernels' text on the host, to check their arithmetic and indexing.
/// Fresh memory holds NaNs. It has the shared memory of the card that LOBATTO_TEST_CARD names, by
/// default an H100. With the CUDA Toolkit, each kernel is compiled for that card as well, or for
/// the oldest that the toolkit knows.
std::shared_ptr<internal::Backend> emulated_gpu();
} // namespace lobatto::testing
