#pragma once

#include "base/basis.h"

#include <vector>

namespace lobatto::internal
{
/// [coarse point][fine point]: the share of a coarse point's surroundings that is nearest to each
/// fine point. Averages with these weights keep coefficients positive, where interpolation need
/// not. With `n_halves` = 2 the fine points are those of both halves of the interval.
Matrix overlap_weights(const Rule &coarse, const Rule &fine, int n_halves);

/// Averages data of `width` numbers a point onto a coarse element's points. `children` has the data
/// of the one fine element, or of 2^dim; null stands for zeros.
std::vector<double> average_onto_coarse_points(const Matrix &overlap, int dim, int width,
                                               const std::vector<const double *> &children);
} // namespace lobatto::internal
