#pragma once

namespace lobatto::internal
{
/// What a point function sees. It reads the first three members and sets the last two, which start
/// at zero: the integrand is test_value · v + test_gradient : ∇v.
template <typename Function, int dim, typename Number>
struct Point
{
  Number value[Function::n_components];
  Number gradient[Function::n_components][dim];
  Number coefficient[Function::n_coefficients > 0 ? Function::n_coefficients : 1];
  Number test_value[Function::n_components];
  Number test_gradient[Function::n_components][dim];
};
} // namespace lobatto::internal
