#pragma once

#include "support/settings.h"

#include <lobatto/solver_options.h>

namespace lobatto::testing
{
inline MultigridData options_of(const Settings &settings)
{
  MultigridData data;
  if (settings.is("smoother kind", "first"))
    data.smoother.kind = ChebyshevData::Kind::first;
  if (!settings.is("smoother degree", "default"))
    data.smoother.degree = settings.integer("smoother degree");
  if (settings.is("level precision", "single"))
    data.level_precision = MultigridData::Precision::single;
  if (settings.is("level precision", "same"))
    data.level_precision = MultigridData::Precision::same_as_operator;
  data.coarse_degrees = settings.integers("coarse degrees");
  data.coarsen_mesh = settings.is("coarsen mesh", "yes");
  if (settings.is("coarse solver", "dense"))
    data.coarse_solver = MultigridData::CoarseSolver::dense;
  if (settings.is("coarse solver", "amg"))
    data.coarse_solver = MultigridData::CoarseSolver::amg;
  if (!settings.is("max dense size", "default"))
    data.max_dense_size = settings.integer("max dense size");
  data.min_dofs_per_rank = settings.integer("min dofs per rank");
  using Smoothing = MultigridData::Smoothing;
  using Coarsening = MultigridData::Coarsening;
  data.smoothing = std::map<std::string, Smoothing>{{"automatic", Smoothing::automatic},
                                                    {"diagonal", Smoothing::diagonal},
                                                    {"lines", Smoothing::lines},
                                                    {"cells", Smoothing::cells},
                                                    {"lines and cells", Smoothing::lines_and_cells}}
                       .at(settings.text("smoothing"));
  data.coarsening =
      std::map<std::string, Coarsening>{{"automatic", Coarsening::automatic},
                                        {"geometric", Coarsening::geometric},
                                        {"algebraic", Coarsening::algebraic},
                                        {"through thickness", Coarsening::through_thickness}}
          .at(settings.text("coarsening"));
  data.respect_fixed_dofs = settings.is("respect fixed dofs", "yes");
  return data;
}
} // namespace lobatto::testing
