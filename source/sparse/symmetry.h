#pragma once

#include "sparse/assembled_matrix.h"

namespace lobatto::internal
{
/// Throws if a row of the square matrix differs from its column by more than round-off in float
/// could explain. `user` names who asks. Collective.
template <typename Number>
void require_symmetric_entries(AssembledMatrix<Number> &matrix, const char *user);
} // namespace lobatto::internal
