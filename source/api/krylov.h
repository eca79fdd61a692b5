#pragma once

// What the Krylov solvers share.

#include "algebra/norms.h"
#include "api/arguments.h"

#include <deal.II/lac/solver_control.h>

#include <cmath>

namespace lobatto::internal
{
template <typename Number>
const VectorLayout &require_system(const Vector<Number> &x, const Vector<Number> &b)
{
  require(Access::layout(b) != nullptr, "The right-hand side is empty. Construct it from a Space.");
  require_operands(*Access::layout(b), x, b);
  return *Access::layout(b);
}

/// r = b - A x. Returns its norm.
template <typename Number, typename Map>
double find_residual(Vector<Number> &r, const Map &matrix, const Vector<Number> &x,
                     const Vector<Number> &b)
{
  const VectorLayout &layout = *Access::layout(b);
  const double start = largest_entry(layout, x.data());
  require(std::isfinite(start), "The initial guess has an entry that is not finite.");
  if (start == 0)
    r = b;
  else {
    matrix(r, x);
    r.sadd(-1, b);
  }
  const double norm = euclidean_norm(layout, r.data());
  require(std::isfinite(norm) || std::isfinite(largest_entry(layout, b.data())),
          "The right-hand side has an entry that is not finite (NaN or infinity).");
  return norm;
}

class Stalled : public dealii::SolverControl::NoConvergence
{
public:
  Stalled(const char *method, const unsigned int step, const double residual, std::string diagnosis)
      : NoConvergence(step, residual), method(method), diagnosis(std::move(diagnosis))
  {
  }

  void print_info(std::ostream &out) const override
  {
    if (diagnosis.empty())
      return NoConvergence::print_info(out);
    out << method << " did not converge: after " << last_step << " iterations the residual is "
        << last_residual << ". " << diagnosis << '\n';
  }

private:
  const char *method;
  std::string diagnosis;
};
} // namespace lobatto::internal
