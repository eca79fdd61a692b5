#pragma once

#include "base/basis.h"

namespace lobatto::internal
{
/// K v = λ M v on an interval.
struct IntervalModes
{
  /// Ascending. Empty unless M is positive definite.
  std::vector<double> eigenvalues;
  /// [mode][node], with vᵀ M v = 1.
  Matrix vectors;
};

IntervalModes interval_modes(Matrix stiffness, Matrix mass);

/// M = Sᵀ S and K = Sᵀ diag(eigenvalues) S. The modes that are even about the centre come first.
struct ModalForm
{
  /// For a symmetric basis with at least as many points as nodes.
  explicit ModalForm(const Basis &basis);

  std::vector<double> eigenvalues;
  /// S, [mode][node].
  Matrix to_modes;
};
} // namespace lobatto::internal
