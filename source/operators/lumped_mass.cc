#include "operators/lumped_mass.h"

#include "algebra/sums.h"
#include "backend/elementwise/solver_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"

#include <cmath>

namespace lobatto::internal
{
template <typename Number>
void invert_lumped_mass(MatrixFreeOperator<Number> &matrix, Number *dst)
{
  const FunctionSpace &space = *matrix.space;
  matrix.require_linear("A lumped mass");
  const PointTraits &traits = matrix.traits();
  require(traits.reads_value && traits.tests_value, "The physics ",
          matrix.form().cells.function->name, " has no mass to lump.");
  require(!space.is_discontinuous(), "A discontinuous space needs no lumping. Use InverseMass.");
  require(!space.numbering.is_mixed(), "A mixed space has no lumped mass. Take a subspace of it.");
  require(!space.field_constraints.couple_components(),
          "The constraints tie one component to another, as slip on a skew wall does. Then no "
          "diagonal matrix stands for the mass: solve with it instead.");

  Backend &backend = space.backend();
  const Size n = space.n_owned();
  Buffer<Number> ones = space.layout()->template allocate<Number>();
  for_each(backend, n, Fill<Number>{ones.data(), 1});
  matrix.evaluate_residual(dst, ones.data());
  for_each(backend, n, SetConstrained<Number>{dst, space.restriction.is_constrained.data(), 1});
  const double n_bad = sum_over(*space.layout(), InvertDiagonal<Number>{{}, dst});
  require(n_bad == 0, "The lumped mass is not positive at ", std::llround(n_bad),
          " DoFs. It needs a positive density, and nodes such as those of Gauss-Lobatto.");
  space.field_constraints.set_zero(dst);
}

template void invert_lumped_mass(MatrixFreeOperator<float> &, float *);
template void invert_lumped_mass(MatrixFreeOperator<double> &, double *);
} // namespace lobatto::internal
