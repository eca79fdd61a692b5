#pragma once

#include "setup/discretisation.h"

#include <vector>

namespace lobatto::internal
{
/// A coarser discretisation, derived from the finer one's arrays. Each coarse DoF has the name and
/// the owner of a fine one, and no cell changes its rank.
struct Coarsening
{
  Discretisation coarse;
  /// Coarse cell c covers the fine cells from `first_child[c]` to before `first_child[c + 1]`: one,
  /// or a family.
  std::vector<Index> first_child;
};

/// The same cells with a lower degree. Collective.
Coarsening lower_degree(const Discretisation &fine, int degree);

/// At degree 1: merges each family whose cells are all active and on this rank. The result need not
/// be 2:1 balanced, since its constraints are derived algebraically. Collective.
Coarsening merge_families(const Discretisation &fine);

/// Closes the constraints, drops the DoFs that nothing names, and derives the cells' shapes.
/// Before, `coarse` has all but those, and uses the fine level's DoF numbers. Collective.
void complete_coarsening(const Discretisation &fine, Coarsening &coarsening);

/// Sets `brick_widths`. Cells with hanging nodes stay out, since a brick would send those down the
/// general path.
void choose_brick_cells(Discretisation &space);

/// [coarse point][fine point]: the share of a coarse point's surroundings that is nearest to each
/// fine point. Averages with these weights keep coefficients positive, where interpolation need
/// not. With `n_halves` = 2 the fine points are those of both halves of the interval.
Matrix overlap_weights(const Rule &coarse, const Rule &fine, int n_halves);

/// Averages data of `width` numbers a point onto a coarse element's points. `children` has the data
/// of the one fine element, or of 2^dim; null stands for zeros.
std::vector<double> average_onto_coarse_points(const Matrix &overlap, int dim, int width,
                                               const std::vector<const double *> &children);
} // namespace lobatto::internal
