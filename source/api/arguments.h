#pragma once

#include <lobatto/vector.h>

#include "algebra/vector_layout.h"
#include "api/handles.h"

namespace lobatto::internal
{
/// Throws if the vector is empty.
template <typename Number>
const VectorLayout &layout_of(const Vector<Number> &vector)
{
  require(Access::layout(vector) != nullptr,
          "The vector is empty. Construct it from a Space, or call initialize_dof_vector.");
  return *Access::layout(vector);
}

/// Throws unless the vector fits `layout`. `role` names it.
template <typename Number>
void require_layout(const Vector<Number> &vector, const VectorLayout &layout, const char *role)
{
  require_layout(Access::layout(vector).get(), layout, role);
}

/// Throws unless both vectors fit `layout` and are not the same one.
template <typename Number>
void require_operands(const VectorLayout &layout, const Vector<Number> &dst,
                      const Vector<Number> &src)
{
  require_layout(dst, layout, "destination vector");
  require_layout(src, layout, "source vector");
  require(&dst != &src, "The source and the destination must be different vectors.");
}
} // namespace lobatto::internal
