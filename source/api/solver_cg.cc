#include <lobatto/solver_cg.h>

#include <lobatto/multigrid.h>

#include "algebra/norms.h"
#include "api/arguments.h"
#include "backend/elementwise/solver_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"

#include <deal.II/lac/vector_memory.h>

#include <cmath>
#include <utility>

namespace lobatto
{
using namespace internal;

namespace
{
/// In double, which float's range would not allow for small residuals.
template <typename Body>
double sum_over(const VectorLayout &layout, const Body &body)
{
  return layout.communicator.sum(reduce(layout.backend(), layout.n_owned, body)[0]);
}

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

class Stalled : public dealii::SolverControl::NoConvergence
{
public:
  Stalled(const unsigned int step, const double residual, std::string diagnosis)
      : NoConvergence(step, residual), diagnosis(std::move(diagnosis))
  {
  }

  void print_info(std::ostream &out) const override
  {
    if (diagnosis.empty())
      return NoConvergence::print_info(out);
    out << "CG did not converge: after " << last_step << " iterations the residual is "
        << last_residual << ". " << diagnosis << '\n';
  }

private:
  std::string diagnosis;
};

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
                               const Map &preconditioner, const Multigrid<Number> *multigrid)
{
  require(Access::layout(b) != nullptr, "The right-hand side is empty. Construct it from a Space.");
  const VectorLayout &layout = *Access::layout(b);
  require_operands(layout, x, b);
  const auto dot = [&](const Vector<Number> &v, const Vector<Number> &w) {
    return sum_over(layout, Dot<Number>{{}, v.data(), w.data()});
  };

  // The pool saves allocating device memory in every solve. `work` is A p or M r, in turn.
  using Pooled = typename dealii::VectorMemory<Vector<Number>>::Pointer;
  dealii::GrowingVectorMemory<Vector<Number>> pool;
  const Pooled r(pool), p(pool), work(pool);
  for (const Pooled *vector : {&r, &p, &work})
    (*vector)->reinit(b, true);

  const double start = largest_entry(layout, x.data());
  require(std::isfinite(start), "The initial guess has an entry that is not finite.");
  if (start == 0)
    *r = b;
  else {
    matrix(*r, x);
    r->sadd(-1, b);
  }
  double residual = euclidean_norm(layout, r->data());
  require(std::isfinite(residual) || std::isfinite(largest_entry(layout, b.data())),
          "The right-hand side has an entry that is not finite (NaN or infinity).");
  // All vectors but x and b are this many times too large.
  const double scale = bring_into_range(layout, r->data(), residual);

  unsigned int step = 0;
  double r_dot_z = 0;
  auto state = control.check(step, residual);
  while (state == dealii::SolverControl::iterate && residual > 0) {
    preconditioner(*work, *r);
    const double previous = std::exchange(r_dot_z, dot(*r, *work));
    require_positive(r_dot_z, "preconditioner", ++step);
    if (step == 1)
      p->swap(*work);
    else
      p->sadd(static_cast<Number>(r_dot_z / previous), *work);

    matrix(*work, *p);
    const double energy = dot(*p, *work);
    require_positive(energy, "operator", step);
    const double alpha = r_dot_z / energy;
    const ConjugateGradientStep<Number> update{
        {},           x.data(), r->data(), p->data(), work->data(), static_cast<Number>(alpha),
        alpha / scale};
    residual = std::sqrt(sum_over(layout, update)) / scale;
    state = control.check(step, residual);
  }
  AssertThrow(state != dealii::SolverControl::failure,
              Stalled(step, residual, multigrid != nullptr ? multigrid->diagnosis() : ""));
}

template class SolverCG<float>;
template class SolverCG<double>;
} // namespace lobatto
