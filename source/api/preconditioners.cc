#include <lobatto/chebyshev.h>
#include <lobatto/multigrid.h>

#include "api/arguments.h"
#include "solvers/chebyshev_iteration.h"
#include "solvers/hierarchy.h"

#include <boost/format.hpp>

#include <ostream>

namespace lobatto
{
using namespace internal;

template <typename Number>
void Chebyshev<Number>::set_up(std::shared_ptr<LinearMap<Number>> matrix,
                               const AdditionalData &data)
{
  shared = std::make_shared<ChebyshevIteration<Number>>(std::move(matrix), data);
  bridge = {};
}

template <typename Number>
void Chebyshev<Number>::clear()
{
  shared.reset();
  bridge = {};
}

template <typename Number>
ChebyshevIteration<Number> &Chebyshev<Number>::iteration() const
{
  require(shared != nullptr, "The Chebyshev iteration is empty. Call initialize first.");
  return *shared;
}

template <typename Number>
const std::shared_ptr<const VectorLayout> &Chebyshev<Number>::layout() const
{
  return iteration().matrix().layout();
}

template <typename Number>
void Chebyshev<Number>::update()
{
  iteration().update();
}

template <typename Number>
std::pair<double, double> Chebyshev<Number>::eigenvalue_bounds() const
{
  return iteration().bounds();
}

template <typename Number>
typename Chebyshev<Number>::size_type Chebyshev<Number>::m() const
{
  return shared ? layout()->size : 0;
}

template <typename Number>
typename Chebyshev<Number>::size_type Chebyshev<Number>::n() const
{
  return m();
}

template <typename Number>
void Chebyshev<Number>::vmult(Vector<Number> &dst, const Vector<Number> &src) const
{
  require_operands(*layout(), dst, src);
  shared->iterate_in_place(dst.data(), src.data(), true);
}

template <typename Number>
void Chebyshev<Number>::step(Vector<Number> &dst, const Vector<Number> &src) const
{
  require_operands(*layout(), dst, src);
  shared->iterate_in_place(dst.data(), src.data(), false);
}

template <typename Number>
Multigrid<Number>::Multigrid(const Operator<Number> &matrix, const AdditionalData &data)
    : layout(matrix.layout()),
      hierarchy(std::make_shared<Hierarchy<Number>>(matrix.level_operator(), data))
{
}

template <typename Number>
void Multigrid<Number>::update()
{
  hierarchy->update();
}

template <typename Number>
void Multigrid<Number>::vmult(Vector<Number> &dst, const Vector<Number> &src) const
{
  require_operands(*layout, dst, src);
  hierarchy->cycle().apply(dst.data(), src.data());
}

template <typename Number>
std::vector<LevelSummary> Multigrid<Number>::summary(const bool measure_time) const
{
  return hierarchy->cycle().summary(measure_time);
}

template <typename Number>
void Multigrid<Number>::print_summary(std::ostream &out, const bool measure_time) const
{
  const std::vector<LevelSummary> levels = summary(measure_time);
  if (layout->communicator.rank() != 0)
    return;
  out << "degree         DoFs  ranks  type    method     eigenvalue bounds        MiB"
      << (measure_time ? "         ms" : "") << '\n';
  for (const LevelSummary &level : levels) {
    const auto [low, high] = level.eigenvalue_bounds;
    const std::string bounds = high > 0 ? str(boost::format("%.3f to %.3f") % low % high) : "";
    out << boost::format("%6d %12d %6d  %-6s  %-9s  %-17s %10.1f") % level.degree % level.n_dofs %
               level.n_ranks % (level.in_float ? "float" : "double") % level.method % bounds %
               (static_cast<double>(level.bytes) / (1 << 20));
    if (measure_time)
      out << boost::format(" %10.3f") % (1e3 * level.seconds);
    out << '\n';
  }
}

template class Chebyshev<float>;
template class Chebyshev<double>;
template class Multigrid<float>;
template class Multigrid<double>;
} // namespace lobatto
