#include <lobatto/physics.h>

#include "base/fail.h"
#include "physics/functions.h"

namespace lobatto
{
using namespace internal;

namespace
{
void require_scalar(const Coefficient &coefficient, const char *name)
{
  require(coefficient.n_entries() == 1, "The coefficient ", name, " must be a scalar, but has ",
          coefficient.n_entries(), " entries.");
}
} // namespace

Physics::Physics(const PointFunction &function, std::vector<Coefficient> coefficients)
    : function(&function), coefficients(std::move(coefficients))
{
}

Physics Physics::with_robin(const dealii::types::boundary_id boundary,
                            const Coefficient &alpha) const
{
  require_scalar(alpha, "of a Robin term");
  Physics result = *this;
  result.robin_terms.insert_or_assign(boundary, alpha);
  return result;
}

Laplace::Laplace(const Coefficient &a)
    : Physics(a.n_entries() == 1 ? custom<physics::Laplace>({a})
                                 : custom<physics::TensorLaplace>({a}))
{
}

Mass::Mass(const Coefficient &c) : Physics(custom<physics::Mass>({c})) {}

Helmholtz::Helmholtz(const Coefficient &a, const Coefficient &c)
    : Physics(a.n_entries() == 1 ? custom<physics::Helmholtz>({a, c})
                                 : custom<physics::TensorHelmholtz>({a, c}))
{
  require_scalar(c, "c of Helmholtz");
}

Elasticity::Elasticity(const Coefficient &lambda, const Coefficient &mu)
    : Physics(custom<physics::Elasticity>({lambda, mu}))
{
}
} // namespace lobatto
