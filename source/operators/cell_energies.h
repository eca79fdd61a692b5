#pragma once

#include "backend/portable/cell_energy.h"
#include "operators/form.h"
#include "space/function_space.h"

namespace lobatto::internal
{
/// Shape and coefficients of each cell in a few numbers, on the device. They are found by running
/// the product's kernel, and so for any physics.
class CellEnergies
{
public:
  /// Collective.
  template <typename Number>
  CellEnergies(const FunctionSpace &space, const CellIntegrand<Number> &integrand);

  EnergiesView view() const { return on_device; }

  /// By cell, as in `CellCharacter`.
  std::vector<CellCharacter> download() const;

private:
  Buffer<CellEnergy> energies;
  EnergiesView on_device{};
};
} // namespace lobatto::internal
