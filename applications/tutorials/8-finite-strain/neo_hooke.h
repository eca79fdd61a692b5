#pragma once

// This file is compiled for the CPU and the GPU, so it includes no other header than this.
#include <lobatto/point_tensors.h>

/// The stress P = μ (F - F⁻ᵀ) + λ ln(det F) F⁻ᵀ with F = I + ∇u, tested against ∇v. The
/// coefficients are λ, then μ.
template <int dim, typename Number>
struct NeoHooke
{
  static constexpr int n_components = dim, n_coefficients = 2;
  static constexpr bool reads_value = false, tests_value = false;
  static constexpr bool reads_gradient = true, tests_gradient = true;
  static constexpr bool linear = false, symmetric = true, rigid_body_modes = true;

  template <typename Point>
  static void evaluate(Point &point)
  {
    using Matrix = lobatto::PointMatrix<dim, Number>;
    const Number lambda = point.coefficient[0], mu = point.coefficient[1];
    const Matrix F = Matrix::identity() + Matrix(point.gradient);
    const Number volume = determinant(F);
    const Matrix stress = mu * F + (lambda * log(volume) - mu) / volume * cofactor(F);
    stress.store(point.test_gradient);
  }
};
