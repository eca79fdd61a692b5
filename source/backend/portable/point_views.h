#pragma once

// Point functions that follow from a linear one by feeding it unit vectors. Unlike the adapters,
// they are chosen at run time: the CPU runs them around the compiled loop, and a GPU compiles
// `View`.

#include "backend/portable/point_traits.h"

namespace lobatto::internal
{
enum class ViewKind {
  none,
  /// Some components, with the others zero.
  block,
  transpose,
  /// A local stand-in for the Schur complement on the pressure. One more input is a factor.
  schur,
  /// With streamline diffusion. Two more inputs are the distance of the nodes, and a factor.
  streamline,
  /// A saddle point with γ div u div v. One more input is γ.
  grad_div,
  /// A mass matrix on the pressure, weighted by α |wind| + β viscosity. α and β are two more
  /// inputs.
  flow_scales
};

struct ViewShape
{
  ViewKind kind = ViewKind::none;
  /// The components of a block.
  int first = 0, count = 0;
};

LOBATTO_INLINE constexpr PointTraits traits_of_view(const PointTraits inner, const ViewShape view,
                                                    const int dim)
{
  const bool is_on_pressure = view.kind == ViewKind::schur || view.kind == ViewKind::flow_scales;
  PointTraits result = view.kind == ViewKind::block ? inner.of_components(view.first, view.count)
                       : is_on_pressure             ? inner.of_components(dim, 1)
                                                    : inner.of_components(0, inner.n_components);
  result.n_inputs = inner.n_inputs;
  result.linear = inner.linear;
  result.symmetric = inner.symmetric;
  result.reads_time = inner.reads_time;
  if (is_on_pressure) {
    result.reads_value = result.tests_value = result.symmetric = true;
    result.reads_gradient = result.tests_gradient =
        view.kind == ViewKind::schur && result.reads_gradient && result.tests_gradient;
    result.n_inputs += view.kind == ViewKind::schur ? 1 : 2;
  } else if (view.first == 0 && result.n_components >= dim) {
    result.saddle_point = inner.saddle_point && result.n_components > dim;
    result.rigid_body_modes = inner.rigid_body_modes;
    result.skipped_values = inner.skipped_values;
    result.skipped_gradients = inner.skipped_gradients;
  }
  if (view.kind == ViewKind::transpose) {
    result.reads_value = inner.tests_value;
    result.reads_gradient = inner.tests_gradient;
    result.tests_value = inner.reads_value;
    result.tests_gradient = inner.reads_gradient;
  } else if (view.kind == ViewKind::streamline || view.kind == ViewKind::grad_div) {
    result.reads_gradient = result.tests_gradient = true;
    result.skipped_gradients &= inner.saddle_point ? ~0U << dim : 0;
    result.n_inputs += view.kind == ViewKind::grad_div ? 1 : 2;
  }
  result.n_coefficients = result.n_inputs;
  return result;
}

/// [component][value, then gradient][point]
template <int dim, typename Number>
struct PointChannels
{
  LOBATTO_INLINE Number &operator()(const int c, const int k, const int point) const
  {
    return data[(c * (1 + dim) + k) * n_points + point];
  }

  Number *data;
  int n_points;
};

/// Applies a view to `own`. `run_inner()` applies the inner function to `probe`, and
/// `input(k, point)` gives the inputs.
template <int dim, typename Number, typename RunInner, typename Input>
struct ViewAtPoints
{
  template <ViewKind kind>
  LOBATTO_INLINE void apply([[maybe_unused]] const int first,
                            [[maybe_unused]] const int count) const
  {
    if constexpr (kind == ViewKind::block)
      apply_block(first, count);
    else if constexpr (kind == ViewKind::transpose)
      apply_transpose();
    else if constexpr (kind == ViewKind::schur)
      apply_schur();
    else if constexpr (kind == ViewKind::streamline)
      apply_streamline();
    else if constexpr (kind == ViewKind::grad_div)
      apply_grad_div();
    else
      apply_flow_scales();
  }

  PointTraits inner;
  /// The last two have room for the inner function's components.
  PointChannels<dim, Number> own, probe, kept;
  const RunInner &run_inner;
  const Input &input;

private:
  template <typename Visit>
  LOBATTO_INLINE void for_points(const Visit &visit) const
  {
    LOBATTO_UNROLL
    for (int point = 0; point < own.n_points; ++point)
      visit(point);
  }

  template <typename Visit>
  static LOBATTO_INLINE void for_channels(const int n_components, const Visit &visit)
  {
    LOBATTO_UNROLL
    for (int i = 0; i < n_components * (1 + dim); ++i)
      visit(i / (1 + dim), i % (1 + dim));
  }

  /// Runs the inner function on `source(c, k, point)`.
  template <typename Source>
  LOBATTO_INLINE void respond_to(const Source &source) const
  {
    for_channels(inner.n_components, [&](const int c, const int k) {
      if (inner.reads(c, k))
        for_points([&](const int point) { probe(c, k, point) = source(c, k, point); });
    });
    run_inner();
  }

  LOBATTO_INLINE void respond_to_unit(const int component, const int channel) const
  {
    respond_to([&](const int c, const int k, int /*point*/) {
      return Number(c == component && k == channel ? 1 : 0);
    });
  }

  LOBATTO_INLINE Number response(const int c, const int k, const int point) const
  {
    return inner.tests(c, k) ? probe(c, k, point) : Number(0);
  }

  LOBATTO_INLINE void apply_block(const int first, const int count) const
  {
    respond_to([&](const int c, const int k, const int point) {
      return c >= first && c < first + count ? own(c - first, k, point) : Number(0);
    });
    for_channels(count, [&](const int c, const int k) {
      for_points([&](const int point) { own(c, k, point) = response(first + c, k, point); });
    });
  }

  LOBATTO_INLINE void apply_transpose() const
  {
    for_channels(inner.n_components, [&](const int c, const int k) {
      for_points([&](const int point) {
        kept(c, k, point) = inner.tests(c, k) ? own(c, k, point) : Number(0);
        own(c, k, point) = 0;
      });
    });
    for_channels(inner.n_components, [&](const int column, const int channel) {
      if (!inner.reads(column, channel))
        return;
      respond_to_unit(column, channel);
      for_channels(inner.n_components, [&](const int c, const int k) {
        if (inner.tests(c, k))
          for_points([&](const int point) {
            own(column, channel, point) += probe(c, k, point) * kept(c, k, point);
          });
      });
    });
  }

  // Of a ∂u ∂v + force p ∂v + balance q ∂u + C(p, q) it is C(p, q) - force balance p q / a. Either
  // coupling may have been integrated by parts.
  LOBATTO_INLINE void apply_schur() const
  {
    constexpr int pressure = dim;
    const auto a = [&](const int point) -> Number & { return kept(0, 0, point); };
    const auto balance = [&](const int point) -> Number & { return kept(0, 1, point); };
    const auto force = [&](const int point) -> Number & { return kept(1, 0, point); };
    respond_to_unit(0, 1);
    for_points([&](const int point) {
      a(point) = response(0, 1, point);
      balance(point) = response(pressure, 0, point);
      force(point) = 0;
    });
    if (inner.tests(pressure, 1)) {
      respond_to_unit(0, 0);
      for_points([&](const int point) { balance(point) -= response(pressure, 1, point); });
    }
    if (inner.reads(pressure, 1)) {
      respond_to_unit(pressure, 1);
      for_points([&](const int point) { force(point) = -response(0, 0, point); });
    }
    respond_to_unit(pressure, 0);
    for_points([&](const int point) {
      force(point) += response(0, 1, point);
      own(0, 0, point) *= input(inner.n_inputs, point) *
                          (response(pressure, 0, point) - force(point) * balance(point) / a(point));
    });
    if (!inner.reads(pressure, 1) || !inner.tests(pressure, 1))
      return;
    respond_to([&](const int c, const int k, const int point) {
      return c == pressure && k > 0 ? own(0, k, point) : Number(0);
    });
    for_points([&](const int point) {
      for (int k = 1; k <= dim; ++k)
        own(0, k, point) = input(inner.n_inputs, point) * probe(pressure, k, point);
    });
  }

  /// Leaves the least diffusion along an axis in `kept(0, 0)`, and the wind in what follows.
  LOBATTO_INLINE void find_wind() const
  {
    LOBATTO_UNROLL
    for (int k = 1; k <= dim; ++k) {
      respond_to_unit(0, k);
      for_points([&](const int point) {
        const Number diffusion = response(0, k, point);
        kept(0, 0, point) = k == 1 ? diffusion : fmin(diffusion, kept(0, 0, point));
        kept(0, k, point) = response(0, 0, point);
      });
    }
    if (!inner.reads(0, 0))
      return;
    respond_to_unit(0, 0);
    for_points([&](const int point) {
      for (int k = 1; k <= dim; ++k)
        kept(0, k, point) -= response(0, k, point);
    });
  }

  LOBATTO_INLINE Number squared_wind(const int point) const
  {
    Number square = 0;
    for (int k = 1; k <= dim; ++k)
      square += kept(0, k, point) * kept(0, k, point);
    return square;
  }

  // The viscosity is that of a stretching, so it includes a grad-div term of the user's.
  LOBATTO_INLINE void apply_flow_scales() const
  {
    find_wind();
    respond_to_unit(0, 1);
    for_points([&](const int point) {
      own(0, 0, point) *= input(inner.n_inputs, point) * sqrt(squared_wind(point)) +
                          input(inner.n_inputs + 1, point) * response(0, 1, point);
    });
  }

  LOBATTO_INLINE void apply_grad_div() const
  {
    respond_to(own);
    for_points([&](const int point) {
      Number divergence = 0;
      for (int c = 0; c < dim; ++c)
        divergence += own(c, 1 + c, point);
      for_channels(inner.n_components,
                   [&](const int c, const int k) { own(c, k, point) = response(c, k, point); });
      for (int c = 0; c < dim; ++c)
        own(c, 1 + c, point) += input(inner.n_inputs, point) * divergence;
    });
  }

  // τ (b·∇u) (b·∇v), with τ = h / (2 |b|) max(0, 1 - 1 / Pe) and Pe = |b| h / (2 a).
  LOBATTO_INLINE void apply_streamline() const
  {
    find_wind();
    respond_to(own);
    for_points([&](const int point) {
      const Number square = squared_wind(point);
      const Number excess = input(inner.n_inputs, point) * sqrt(square) - 2 * kept(0, 0, point);
      const Number tau = select(excess > 0 && square > 0,
                                input(inner.n_inputs + 1, point) * excess / (2 * square), 0);
      LOBATTO_UNROLL
      for (int c = 0; c < inner.n_components; ++c) {
        Number slope = 0;
        for (int k = 1; (c < dim || !inner.saddle_point) && k <= dim; ++k)
          slope += kept(0, k, point) * own(c, k, point);
        own(c, 0, point) = response(c, 0, point);
        for (int k = 1; k <= dim; ++k)
          own(c, k, point) = response(c, k, point) + tau * slope * kept(0, k, point);
      }
    });
  }
};
} // namespace lobatto::internal
