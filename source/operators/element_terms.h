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

/// A term for each integrand, the cells' first. `space` must outlive them. They ask for the
/// kernels of the cells' products. Not collective.
template <typename Number>
Terms<Number> make_terms(const FunctionSpace &space, const Form<Number> &form);
} // namespace lobatto::internal
