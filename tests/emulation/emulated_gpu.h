#pragma once

#include <memory>

namespace lobatto::internal
{
class Backend;
}

namespace lobatto::testing
{
/// A GPU of 4 GiB that runs the kernels' text on the host, to check their arithmetic and indexing.
/// Fresh memory holds NaNs. With the CUDA Toolkit, each kernel is compiled for an H100 as well.
std::shared_ptr<internal::Backend> emulated_gpu();
} // namespace lobatto::testing
