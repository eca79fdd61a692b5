#include <lobatto/solver_cg.h>

#include <lobatto/multigrid.h>

#include "algebra/norms.h"
#include "algebra/sums.h"
#include "api/arguments.h"
#include "api/krylov.h"
#include "backend/elementwise/descent_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "multigrid/any_multigrid.h"

#include <deal.II/lac/vector_memory.h>

#include <cmath>
#include <typeinfo>
#include <utility>

namespace lobatto
{
using namespace internal;

namespace
{
/// Scales a vector whose inner products might overflow or vanish, and returns the factor.
template <typename Number>
double bring_into_range(const VectorLayout &layout, Number *vector, const double norm)
{
  constexpr int tolerated_exponent = std::is_same_v<Number, float> ? 64 : 200;
  const double factor = normalising_factor(norm);
  if (std::abs(std::ilogb(factor)) <= tolerated_exponent)
    return 1;
  for_each(layout.backend(), layout.n_owned, ScaledCopy<Number, Number>{vector, vector, factor});
  return factor;
}

/// For any preconditioner. `work` is A p or M r, in turn.
template <typename Number>
class SeparatePasses final : public CgPasses<Number>
{
  using Vectors = typename CgPasses<Number>::Vectors;

public:
  SeparatePasses(
      const Vector<Number> &r, Vector<Number> &p, Vector<Number> &work,
      const std::function<void(Vector<Number> &, const Vector<Number> &)> &preconditioner)
      : r(r), p(p), work(work), preconditioner(preconditioner)
  {
  }

  double precondition(const Vectors & /*vectors*/) override
  {
    preconditioner(work, r);
    return sum_over(*Access::layout(r), Dot<Number>{{}, r.data(), work.data()});
  }

  void turn(const Vectors & /*vectors*/, const double beta) override
  {
    if (beta == 0)
      p.swap(work);
    else
      p.sadd(static_cast<Number>(beta), work);
  }

  double descend(const Vectors &vectors, const double alpha, const double step) override
  {
    return std::sqrt(
        sum_over(*Access::layout(r), ConjugateGradientStep<Number>{{},
                                                                   vectors.x,
                                                                   vectors.r,
                                                                   vectors.p,
                                                                   vectors.product,
                                                                   static_cast<Number>(alpha),
                                                                   step}));
  }

private:
  const Vector<Number> &r;
  Vector<Number> &p, &work;
  const std::function<void(Vector<Number> &, const Vector<Number> &)> &preconditioner;
};

/// A user's own control may look at x, which must then be current in every step.
bool is_of_deal_ii(const dealii::SolverControl &control)
{
  return typeid(control) == typeid(dealii::SolverControl) ||
         typeid(control) == typeid(dealii::ReductionControl) ||
         typeid(control) == typeid(dealii::IterationNumberControl);
}

void require_positive(const double product, const char *what, const unsigned int step)
{
  require(std::isfinite(product), "The ", what, " gave a number that is not finite, in step ", step,
          " of CG.");
  require(product > 0, "The ", what, " is not positive definite: CG found the energy ", product,
          " in step ", step,
          ". A singular problem also ends so if its right-hand side is not consistent.");
}
} // namespace

template <typename Number>
void SolverCG<Number>::iterate(const Map &matrix, Vector<Number> &x, const Vector<Number> &b,
                               const Map &preconditioner, const Operator<Number> *own_matrix,
                               const Multigrid<Number> *multigrid, const bool is_multigrid_alone)
{
  const VectorLayout &layout = require_system(x, b);
  require(own_matrix == nullptr || !Access::system_matrix(*own_matrix)->traits().saddle_point,
          "The operator is a saddle point, which CG cannot solve. Use SolverFGMRES.");
  AnyMultigrid<Number> *cycle =
      is_multigrid_alone ? unless_moved_from(Access::shared(*multigrid), "Multigrid").get()
                         : nullptr;
  require(
      cycle == nullptr || cycle->suits_cg,
      "The Multigrid is of a saddle point, or of an operator that is not symmetric, so CG cannot "
      "use it. Use SolverFGMRES.");

  // The pool saves allocating device memory in every solve.
  using Pooled = typename dealii::VectorMemory<Vector<Number>>::Pointer;
  dealii::GrowingVectorMemory<Vector<Number>> pool;
  const Pooled r(pool), p(pool), work(pool);
  for (const Pooled *vector : {&r, &p, &work})
    (*vector)->reinit(b, true);

  double residual = find_residual(*r, matrix, x, b);

  // All vectors but x and b are this many times too large.
  const double scale = bring_into_range(layout, r->data(), residual);

  unsigned int step = 0;
  double r_dot_z = 0;
  auto state = control.check(step, residual);
  const auto goes_on = [&] { return state == dealii::SolverControl::iterate && residual > 0; };
  if (goes_on()) {
    SeparatePasses<Number> separate(*r, *p, *work, preconditioner);
    CgPasses<Number> *passes = &separate;
    if (cycle != nullptr && cycle->cg_passes() != nullptr && is_of_deal_ii(control)) {
      require_operands(*cycle->matrix->range, *work, *r);
      passes = cycle->cg_passes();
    }
    const auto vectors = [&] {
      return typename CgPasses<Number>::Vectors{x.data(), r->data(), p->data(), work->data()};
    };
    passes->start(vectors(), scale * residual);
    do {
      const double previous = std::exchange(r_dot_z, passes->precondition(vectors()));
      passes->turn(vectors(), ++step == 1 ? 0 : r_dot_z / previous);
      require_positive(r_dot_z, "preconditioner", step);

      matrix(*work, *p);
      const double energy = sum_over(layout, Dot<Number>{{}, p->data(), work->data()});
      require_positive(energy, "operator", step);
      const double alpha = r_dot_z / energy;
      residual = passes->descend(vectors(), alpha, alpha / scale) / scale;
      state = control.check(step, residual);
    } while (goes_on());
    passes->finish(vectors());
  }
  AssertThrow(state != dealii::SolverControl::failure,
              Stalled("CG", step, residual, multigrid != nullptr ? multigrid->diagnosis() : ""));
}

template class SolverCG<float>;
template class SolverCG<double>;
} // namespace lobatto
