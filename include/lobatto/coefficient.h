#pragma once

#include <lobatto/point_values.h>
#include <lobatto/vector.h>

#include <deal.II/base/function.h>
#include <deal.II/base/symmetric_tensor.h>
#include <deal.II/base/tensor.h>
#include <deal.II/base/tensor_function.h>

#include <deal.II/lac/vector.h>

#include <map>
#include <memory>
#include <vector>

namespace lobatto
{
namespace internal
{
struct CoefficientSource;
}

/// One or more numbers at each point of the mesh: a scalar, a vector or a tensor, row by row.
///
/// An operator reads its coefficients once, when it is built or updated. Functions are held by
/// reference until then; numbers are copied.
class Coefficient
{
public:
  Coefficient(double value);

  template <int rank, int dim>
  Coefficient(const dealii::Tensor<rank, dim> &value);

  template <int dim>
  Coefficient(const dealii::SymmetricTensor<2, dim> &value)
      : Coefficient(dealii::Tensor<2, dim>(value))
  {
  }

  /// One entry for each of the function's components.
  template <int dim>
  Coefficient(const dealii::Function<dim> &function);

  template <int rank, int dim>
  Coefficient(const dealii::TensorFunction<rank, dim> &function);

  /// A value for each material id.
  Coefficient(const std::map<dealii::types::material_id, double> &values);

  /// A value for each cell, by `active_cell_index()`. Only locally owned cells are read.
  Coefficient(const std::vector<double> &values);
  Coefficient(const dealii::Vector<double> &values);

  /// Numbers at the points of a space with the same mesh and quadrature. They stay on the device.
  template <typename Number>
  Coefficient(const PointValues<Number> &values);

  /// The components of a finite-element field, read now. Collective.
  template <typename Number>
  static Coefficient value_of(const Space &space, const Vector<Number> &field);

  /// The gradient of each component of a finite-element field, read now. Collective.
  template <typename Number>
  static Coefficient gradient_of(const Space &space, const Vector<Number> &field);

  unsigned int n_entries() const;

  /// @cond INTERNAL
  std::shared_ptr<const internal::CoefficientSource> source;
  /// @endcond
};
} // namespace lobatto
