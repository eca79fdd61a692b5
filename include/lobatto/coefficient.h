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
#include <type_traits>
#include <vector>

namespace lobatto
{
/// One or more numbers at each point of the mesh: a scalar, a vector or a tensor, row by row.
///
/// An operator reads its coefficients once, when it is built or updated. Until then, a named
/// function is held by reference; numbers and temporary functions are kept.
class Coefficient
{
  // Declared only: a call compiles if the argument is one of deal.II's functions.
  template <int dim>
  static void match_function(const dealii::Function<dim> &function);
  template <int rank, int dim>
  static void match_function(const dealii::TensorFunction<rank, dim> &function);

public:
  Coefficient(double value);

  template <int rank, int dim>
  Coefficient(const dealii::Tensor<rank, dim> &value);

  template <int rank, int dim>
  Coefficient(const dealii::SymmetricTensor<rank, dim> &value)
      : Coefficient(dealii::Tensor<rank, dim>(value))
  {
  }

  /// One entry for each of the function's components.
  template <int dim>
  Coefficient(const dealii::Function<dim> &function);

  template <int rank, int dim>
  Coefficient(const dealii::TensorFunction<rank, dim> &function);

  /// A temporary of either kind.
  template <typename Function, typename = decltype(match_function(std::declval<Function>())),
            typename = std::enable_if_t<std::is_class_v<Function>>>
  Coefficient(Function &&function)
  {
    static_assert(
        std::is_move_constructible_v<Function>,
        "This function cannot be moved, so it needs a name that outlives the coefficient.");
    const auto kept = std::make_shared<const Function>(std::forward<Function>(function));
    shared = Coefficient(*kept).shared;
    kept_function = kept;
  }

  /// A value for each material id.
  Coefficient(const std::map<dealii::types::material_id, double> &values);

  /// A value for each cell, by `active_cell_index()`. Only locally owned cells are read.
  Coefficient(const std::vector<double> &values);
  Coefficient(const dealii::Vector<double> &values);

  /// Numbers at the points of a space with the same mesh and quadrature. They stay on the device,
  /// and are read when the operator is built or updated.
  template <typename Number>
  Coefficient(const PointValues<Number> &values);

  /// The components of a finite-element field, read now. Collective.
  template <typename Number>
  static Coefficient value_of(const Space &space, const Vector<Number> &field);

  /// The gradient of each component of a finite-element field, read now. Collective.
  template <typename Number>
  static Coefficient gradient_of(const Space &space, const Vector<Number> &field);

  unsigned int n_entries() const;

private:
  friend struct internal::Access;

  std::shared_ptr<const internal::CoefficientSource> shared;
  std::shared_ptr<const void> kept_function;
};
} // namespace lobatto
