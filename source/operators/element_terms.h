#pragma once

#include "operators/form.h"
#include "operators/term.h"
#include "space/function_space.h"

#include <memory>
#include <vector>

namespace lobatto::internal
{
template <typename Number>
using Terms = std::vector<std::unique_ptr<Term<Number>>>;

/// A term for each integrand, the cells' first. `space` must outlive them. The cells' kernels are
/// compiled here, where all ranks can hear of an error in a user's physics. Not collective.
template <typename Number>
Terms<Number> make_terms(const FunctionSpace &space, const Form<Number> &form);
} // namespace lobatto::internal
