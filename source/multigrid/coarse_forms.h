#pragma once

#include "multigrid/level_sequence.h"
#include "operators/form.h"

namespace lobatto::internal
{
/// `form`, which is on `fine`, with its coefficients averaged onto the next level and gathered with
/// that. The first level takes its own form, for another number type. Collective.
template <typename Number, typename FineNumber>
Form<Number> coarsen_form(const Form<FineNumber> &form, const FunctionSpace &fine,
                          const Level &next);
} // namespace lobatto::internal
