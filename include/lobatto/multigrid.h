#pragma once

#include <lobatto/chebyshev.h>
#include <lobatto/operator.h>

#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

namespace lobatto
{
/// One V-cycle, as a preconditioner: for `SolverCG` if the operator is symmetric and positive, and
/// otherwise for `SolverFGMRES`. Each field of a mixed space gets its own, and a saddle point is
/// block triangular.
///
/// All levels are derived from the operator: lower degrees first, then coarser meshes or
/// algebraic levels. Each gets the smoother that its cells need. Neither
/// `distribute_mg_dofs` nor a multigrid hierarchy in the mesh is needed. All calls are collective.
template <typename Number>
class Multigrid : public internal::Subscriptor
{
public:
  using AdditionalData = MultigridData;

  explicit Multigrid(const Operator<Number> &matrix, const AdditionalData &data = {});

  /// After `Operator::update`: refreshes coefficients, chooses and builds smoothers and algebraic
  /// levels anew, and keeps the coarse meshes. Until then the cycle is that of the old operator,
  /// and it stays so if this throws.
  void update();

  void vmult(Vector<Number> &dst, const Vector<Number> &src) const;

  template <typename HostVector>
  void vmult(HostVector &dst, const HostVector &src) const;

  /// Throws unless the cycle is symmetric. For adjoints, build one of `Operator::transposed`.
  template <typename AnyVector>
  void Tvmult(AnyVector &dst, const AnyVector &src) const
  {
    require_symmetry();
    vmult(dst, src);
  }

  using LevelSummary = lobatto::LevelSummary;

  /// The levels, field by field and finest first. `measure_time` runs a few V-cycles.
  std::vector<LevelSummary> summary(bool measure_time = false) const;

  /// Writes `summary` as a table, on rank 0. `measure_time` adds the phases of the last set-up.
  void print_summary(std::ostream &out, bool measure_time = false) const;

  /// What about the operator is known to make a solve slow with this cycle, and the remedies, as
  /// sentences. Empty if nothing is. The solvers add this to their `NoConvergence`.
  std::string diagnosis() const;

private:
  friend struct internal::Access;

  internal::AnyMultigrid<Number> &hierarchy() const;
  void require_symmetry() const;
  const std::shared_ptr<const internal::VectorLayout> &layout() const;

  std::shared_ptr<internal::AnyMultigrid<Number>> shared;
  /// For products with deal.II's vectors.
  mutable Vector<Number> input, output;
};
} // namespace lobatto
