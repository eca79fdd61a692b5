#pragma once

/// Compiles for the CPU, where LOBATTO_ISA is defined, and not for the GPU.
template <int dim, typename Number>
struct Broken
{
  static constexpr int n_components = 1, n_coefficients = 0;
  static constexpr bool reads_value = true, reads_gradient = false;
  static constexpr bool tests_value = true, tests_gradient = false;
  static constexpr bool linear = true, symmetric = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    point.test_value[0] = point.value[0];
#ifndef LOBATTO_ISA
    point.misspelt_member[0] = 0; // The test expects this on line 17.
#endif
  }
};
