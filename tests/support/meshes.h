#pragma once

#include "support/hash.h"
#include "support/settings.h"

#include <deal.II/grid/tria.h>

#include <cmath>
#include <memory>

namespace lobatto::testing
{
/// The refined mesh of a case, with material ids 0 and 1 in a checkerboard of the coarse cells. It
/// does not depend on the number of ranks.
template <int dim>
std::unique_ptr<dealii::Triangulation<dim>> make_mesh(const Settings &settings);

template <int dim>
std::uint64_t hash(std::uint64_t state, const dealii::Point<dim> &point)
{
  for (unsigned int d = 0; d < dim; ++d)
    state = hash(state, std::llround(point[d] * 1e6));
  return state;
}
} // namespace lobatto::testing
