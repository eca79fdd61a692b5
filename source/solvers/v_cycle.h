#pragma once

#include "algebra/linear_map.h"
#include "solvers/smoother.h"
#include "solvers/transfer.h"

#include <memory>
#include <vector>

namespace lobatto::internal
{
/// The V-cycle. What its stages are is decided elsewhere.
template <typename Number>
struct VCycle
{
  struct Stage
  {
    std::shared_ptr<LinearMap<Number>> matrix;
    std::unique_ptr<Smoother<Number>> smoother;
    /// From the next stage, or from the coarse solver.
    std::shared_ptr<Transfer<Number>> transfer;
  };

  struct Vectors
  {
    Buffer<Number> rhs, x, spare;
  };

  /// Collective.
  static std::shared_ptr<Vectors> make_vectors(const VectorLayout &layout)
  {
    const auto zeros = [&] { return Buffer<Number>::zeros(layout.backend(), layout.n_owned); };
    return layout.communicator.agree_on([&] {
      return std::make_shared<Vectors>(Vectors{zeros(), zeros(), zeros()});
    });
  }

  /// Returns the approximate solution for `vectors[s]->rhs`. Collective.
  const Number *run(const Size s = 0)
  {
    const Number *rhs = vectors[s]->rhs.data();
    Iterates<Number> x{vectors[s]->x.data(), vectors[s]->spare.data()};
    if (s == stages.size()) {
      coarse_solver->multiply(x.current, rhs);
      return x.current;
    }

    const Stage &stage = stages[s];
    stage.smoother->smooth(x, rhs, true);
    Number *residual = x.spare;
    stage.matrix->multiply_and_update({residual, rhs}, x.current);
    stage.transfer->to_coarse(vectors[s + 1]->rhs.data(), residual);
    stage.transfer->add_to_fine(x.current, run(s + 1));
    stage.smoother->smooth(x, rhs, false);
    return x.current;
  }

  /// Finest first.
  std::vector<Stage> stages;
  std::unique_ptr<LinearMap<Number>> coarse_solver;
  /// For each stage, then for the coarse solver. They hold nothing between runs.
  std::vector<std::shared_ptr<Vectors>> vectors;
};
} // namespace lobatto::internal
