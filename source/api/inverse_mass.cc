#include <lobatto/inverse_mass.h>

#include "api/arguments.h"
#include "operators/inverse_mass.h"

namespace lobatto
{
using namespace internal;

template <typename Number>
InverseMass<Number>::InverseMass(const Space &space, const Coefficient &density)
    : shared(std::make_shared<CellwiseInverseMass<Number>>(function_space_of(space),
                                                           source_of(density)))
{
}

template <typename Number>
void InverseMass<Number>::vmult(Vector<Number> &dst, const Vector<Number> &src) const
{
  const VectorLayout &layout = *unless_moved_from(shared, "InverseMass")->space->layout();
  require_layout(dst, layout, "destination vector");
  require_layout(src, layout, "source vector");
  shared->multiply(dst.data(), src.data());
}

template class InverseMass<float>;
template class InverseMass<double>;
} // namespace lobatto
