#include <lobatto/multigrid.h>

#include "api/arguments.h"
#include "coupled/block_multigrid.h"

#include <array>
#include <cstdio>
#include <ostream>

namespace lobatto
{
using namespace internal;

namespace
{
template <typename... Values>
std::string printed(const char *format, const Values... values)
{
  std::array<char, 1024> text{};
  std::snprintf(text.data(), text.size(), format, values...);
  return text.data();
}
} // namespace

template <typename Number>
Multigrid<Number>::Multigrid(const Operator<Number> &matrix, const AdditionalData &data)
    : shared(make_multigrid<Number>(Access::system_matrix(matrix), data))
{
}

template <typename Number>
AnyMultigrid<Number> &Multigrid<Number>::hierarchy() const
{
  return *unless_moved_from(shared, "Multigrid");
}

template <typename Number>
const Layout &Multigrid<Number>::layout() const
{
  return hierarchy().matrix->range;
}

template <typename Number>
void Multigrid<Number>::require_symmetry() const
{
  require(hierarchy().suits_cg, "This Multigrid is not symmetric, so it has no Tvmult. Build one "
                                "of the operator's transposed().");
}

template <typename Number>
void Multigrid<Number>::update()
{
  hierarchy().update();
}

template <typename Number>
void Multigrid<Number>::vmult(Vector<Number> &dst, const Vector<Number> &src) const
{
  require_operands(*layout(), dst, src);
  hierarchy().apply(dst.data(), src.data());
}

template <typename Number>
std::vector<LevelSummary> Multigrid<Number>::summary(const bool measure_time) const
{
  return hierarchy().summary(measure_time);
}

template <typename Number>
void Multigrid<Number>::print_summary(std::ostream &out, const bool measure_time) const
{
  const std::vector<LevelSummary> levels = summary(measure_time);
  if (layout()->communicator.rank() != 0)
    return;
  out << "degree         DoFs  ranks  type    method     eigenvalue bounds        MiB"
      << (measure_time ? "         ms" : "") << "  smoother\n";
  std::string field;
  for (const LevelSummary &level : levels) {
    if (std::exchange(field, level.field) != level.field)
      out << field << '\n';
    const auto [low, high] = level.eigenvalue_bounds;
    const std::string bounds = high > 0 ? printed("%.3f to %.3f", low, high) : "";
    out << printed("%6d %12zu %6d  %-6s  %-9s  %-17s %10.1f", int(level.degree),
                   std::size_t(level.n_dofs), int(level.n_ranks),
                   level.in_float ? "float" : "double", level.method.c_str(), bounds.c_str(),
                   static_cast<double>(level.bytes) / (1 << 20));
    if (measure_time)
      out << printed(" %10.3f", 1e3 * level.seconds);
    if (!level.smoothing.empty())
      out << "  " << level.smoother_degree << " x " << level.smoothing;
    if (!level.reason.empty())
      out << "  (" << level.reason << ')';
    out << '\n';
    for (const std::uint64_t size : level.algebraic_sizes)
      out << printed("%19zu\n", std::size_t(size));
  }
  if (!measure_time)
    return;
  out << "last set-up, in ms:";
  for (std::size_t k = 0; k < phase_names.size(); ++k)
    if (const double seconds = hierarchy().seconds.at(k); seconds > 0)
      out << printed(" %s %.1f", phase_names.at(k), 1e3 * seconds);
  out << '\n';
}

template <typename Number>
std::string Multigrid<Number>::diagnosis() const
{
  return hierarchy().diagnosis();
}

template class Multigrid<float>;
template class Multigrid<double>;
} // namespace lobatto
