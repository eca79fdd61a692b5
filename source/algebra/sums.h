#pragma once

#include "algebra/vector_layout.h"
#include "backend/loops.h"

namespace lobatto::internal
{
/// The first result of a reduction over the owned entries of all ranks. In double, which float's
/// range would not allow for small residuals. Collective.
template <typename Body>
double sum_over(const VectorLayout &layout, const Body &body)
{
  return layout.communicator.sum(reduce(layout.backend(), layout.n_owned, body)[0]);
}
} // namespace lobatto::internal
