#pragma once

// Forms that follow from a linear one. They share its coefficients. Nothing here communicates.

#include "operators/form.h"
#include "space/function_space.h"

namespace lobatto::internal
{
template <typename Number>
Form<Number> transposed_form(Form<Number> form, int dim);

/// The diagonal block of `count` components, with its coefficients still on the whole space.
template <typename Number>
Form<Number> block_of_form(Form<Number> form, int dim, Index first, Index count);

/// `factor` times the `ViewKind::schur` of a saddle point, likewise.
template <typename Number>
Form<Number> schur_form(const Form<Number> &form, int dim, double factor);

/// Its `ViewKind::flow_scales`, likewise.
template <typename Number>
Form<Number> flow_scales_form(const Form<Number> &form, int dim, double of_wind,
                              double of_viscosity);

template <typename Number>
Form<Number> with_grad_div(Form<Number> form, int dim, double gamma);

/// Whether the cells' function may have a term of first order.
bool is_convective(const PointTraits &traits);

template <typename Number>
void add_streamline_diffusion(CellIntegrand<Number> &integrand, const FunctionSpace &space,
                              double factor);

/// Takes away what that has added.
template <typename Number>
void remove_streamline_diffusion(CellIntegrand<Number> &integrand);
} // namespace lobatto::internal
