#pragma once

#include "input/position.h"

#include <deal.II/fe/mapping_q.h>

#include <memory>

namespace solve
{
/// Of this degree, unless there are the nodes of second-order cells, as in `MeshDetails`. Then each
/// cell is exactly its part of the coarse one, and the mapping holds until the mesh changes.
template <int dim>
std::unique_ptr<dealii::MappingQ<dim>> make_mapping(const dealii::Triangulation<dim> &mesh,
                                                    const std::vector<Position> &curved_nodes,
                                                    unsigned int degree);
} // namespace solve
