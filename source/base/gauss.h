#pragma once

#include "base/basis.h"

namespace lobatto::internal
{
/// Polynomials through the Gauss-Lobatto nodes, with the Gauss quadrature of degree + 1 points.
Basis standard_basis(int degree);
} // namespace lobatto::internal
