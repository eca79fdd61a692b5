#pragma once

// The built-in terms on faces, as they are on the reference face of dimension `dim`. Their
// components are the traces: the values of the two sides, then the outward derivatives.

namespace lobatto::physics
{
/// τ [u] [v] - {a ∂ₙu} [v] - [u] {a ∂ₙv}, and with `upwind` |b·n| [u] v on the side that b enters.
/// `WritePenaltyInputs` gives all coefficients but the last, which is added to the outside's value.
template <int dim, typename Number, bool upwind>
struct PenaltyTerms
{
  static constexpr int penalty = 2 * (dim + 1), inflow = penalty + 1;
  static constexpr int n_components = 4, n_coefficients = inflow + (upwind ? 2 : 0) + 1;
  static constexpr bool reads_value = true, tests_value = true;
  static constexpr bool reads_gradient = true, tests_gradient = true;
  static constexpr bool linear = true, symmetric = !upwind;
  static constexpr unsigned int skipped_gradients = 0xc;

  template <typename Point>
  static void evaluate(Point &point)
  {
    const Number jump = point.value[0] - point.value[1] - point.coefficient[n_coefficients - 1];
    Number flux = point.coefficient[penalty] * jump;
    for (int side = 0; side < 2; ++side) {
      const Number *conormal = point.coefficient + side * (dim + 1);
      flux -= conormal[dim] * point.value[2 + side];
      point.test_value[2 + side] = -conormal[dim] * jump;
      for (int t = 0; t < dim; ++t) {
        flux -= conormal[t] * point.gradient[side][t];
        point.test_gradient[side][t] = -conormal[t] * jump;
      }
    }
    point.test_value[0] = flux;
    point.test_value[1] = -flux;
    if constexpr (upwind) {
      point.test_value[0] += point.coefficient[inflow] * jump;
      point.test_value[1] -= point.coefficient[inflow + 1] * jump;
    }
  }
};

template <int dim, typename Number>
struct InteriorPenalty : PenaltyTerms<dim, Number, false>
{
};

template <int dim, typename Number>
struct PenaltyAndUpwind : PenaltyTerms<dim, Number, true>
{
};
} // namespace lobatto::physics
