#pragma once

#include <array>
#include <cstddef>

namespace lobatto::internal
{
enum class Phase {
  reading,
  constraints,
  hand_over,
  numbering,
  lists,
  geometry,
  coefficients,
  terms,
  kernels,
  coarsening,
  transfers,
  diagonals,
  eigenvalues,
  coarse_solver,
  none
};

constexpr std::array<const char *, std::size_t(Phase::none)> phase_names = {
    {"reading", "constraints", "hand-over", "numbering", "lists", "geometry", "coefficients",
     "terms", "kernels", "coarsening", "transfers", "diagonals", "eigenvalues", "coarse-solver"}};

using PhaseSeconds = std::array<double, phase_names.size()>;

/// The wall time that this thread has spent in each phase, less `before`.
PhaseSeconds phase_seconds(const PhaseSeconds &before = {});

Phase current_phase();

/// Counts its life toward a phase, but for that of the scopes inside it. Work that is only queued
/// on a GPU counts where it is waited for.
class PhaseScope
{
public:
  explicit PhaseScope(Phase phase);
  PhaseScope(const PhaseScope &) = delete;
  PhaseScope &operator=(const PhaseScope &) = delete;
  ~PhaseScope();

private:
  Phase outer;
};
} // namespace lobatto::internal
