#pragma once

#include <lobatto/vector.h>

#include "base/fail.h"
#include "setup/vector_layout.h"

namespace lobatto::internal
{
/// Throws unless both vectors fit `layout` and are not the same one.
template <typename Number>
void require_operands(const VectorLayout &layout, const Vector<Number> &dst,
                      const Vector<Number> &src)
{
  require_layout(dst.layout().get(), layout, "destination vector");
  require_layout(src.layout().get(), layout, "source vector");
  require(&dst != &src, "The source and the destination must be different vectors.");
}
} // namespace lobatto::internal
