#include <lobatto/coefficient.h>

#include <lobatto/gradient.h>

#include "api/point_arrays.h"
#include "deal_ii/points.h"
#include "operators/coefficients.h"

#include <algorithm>

namespace lobatto
{
using namespace internal;

namespace
{
template <typename Data>
std::shared_ptr<const CoefficientSource> make_source(const Index n_entries, const int dim,
                                                     Data data)
{
  return std::make_shared<CoefficientSource>(CoefficientSource{n_entries, dim, std::move(data)});
}

template <int rank, int dim>
double *unroll(const dealii::Tensor<rank, dim> &tensor, double *entries)
{
  if constexpr (rank == 0)
    *entries++ = tensor;
  else
    for (unsigned int d = 0; d < dim; ++d)
      entries = unroll(dealii::Tensor<rank - 1, dim>(tensor[d]), entries);
  return entries;
}

template <int dim>
void evaluate_function(const dealii::Function<dim> &function,
                       const std::vector<double> &coordinates, std::vector<double> &values)
{
  const std::vector<dealii::Point<dim>> points = points_of<dim>(coordinates);
  if (function.n_components == 1)
    return function.value_list(points, values);
  dealii::Vector<double> at_point(function.n_components);
  for (Size q = 0; q < points.size(); ++q) {
    function.vector_value(points[q], at_point);
    std::copy(at_point.begin(), at_point.end(), &values[q * function.n_components]);
  }
}

template <typename Map, typename Number>
Coefficient at_points(const Space &space, const Vector<Number> &field)
{
  PointValues<Number> values;
  Map(space, {false}).vmult(values, field);
  return values;
}
} // namespace

Coefficient::Coefficient(const double value)
    : shared(make_source(1, 0, CoefficientSource::Constants{{value}}))
{
}

template <int rank, int dim>
Coefficient::Coefficient(const dealii::Tensor<rank, dim> &value)
{
  std::vector<double> entries(power(dim, rank));
  unroll(value, entries.data());
  shared = make_source(power(dim, rank), dim, CoefficientSource::Constants{entries});
}

template <int dim>
Coefficient::Coefficient(const dealii::Function<dim> &function)
    : shared(make_source(
          function.n_components, dim,
          CoefficientSource::Formula([&function](const auto &coordinates, auto &values) {
            evaluate_function(function, coordinates, values);
          })))
{
}

template <int rank, int dim>
Coefficient::Coefficient(const dealii::TensorFunction<rank, dim> &function)
    : shared(make_source(
          power(dim, rank), dim,
          CoefficientSource::Formula([&function](const auto &coordinates, auto &values) {
            double *next = values.data();
            for (const dealii::Point<dim> &point : points_of<dim>(coordinates))
              next = unroll(function.value(point), next);
          })))
{
}

Coefficient::Coefficient(const std::map<dealii::types::material_id, double> &values)
    : shared(make_source(1, 0, CoefficientSource::ByMaterial(values.begin(), values.end())))
{
}

Coefficient::Coefficient(const std::vector<double> &values)
    : shared(make_source(1, 0, CoefficientSource::ByActiveCell{values}))
{
}

Coefficient::Coefficient(const dealii::Vector<double> &values)
    : Coefficient(std::vector<double>(values.begin(), values.end()))
{
}

template <typename Number>
Coefficient::Coefficient(const PointValues<Number> &values)
    : shared(make_source(
          array_of(values).n_entries(), 0,
          CoefficientSource::AtPoints<Number>{Access::space(values), Access::shared(values)}))
{
}

template <typename Number>
Coefficient Coefficient::value_of(const Space &space, const Vector<Number> &field)
{
  return at_points<Values<Number>>(space, field);
}

template <typename Number>
Coefficient Coefficient::gradient_of(const Space &space, const Vector<Number> &field)
{
  return at_points<Gradient<Number>>(space, field);
}

unsigned int Coefficient::n_entries() const
{
  return source_of(*this).n_entries;
}

#define LOBATTO_INSTANTIATE_FOR_RANK(rank, dim)                                                    \
  template Coefficient::Coefficient(const dealii::Tensor<rank, dim> &);                            \
  template Coefficient::Coefficient(const dealii::TensorFunction<rank, dim> &);

#define LOBATTO_INSTANTIATE_FOR_DIMENSION(dim)                                                     \
  template Coefficient::Coefficient(const dealii::Function<dim> &);                                \
  LOBATTO_INSTANTIATE_FOR_RANK(0, dim)                                                             \
  LOBATTO_INSTANTIATE_FOR_RANK(1, dim)                                                             \
  LOBATTO_INSTANTIATE_FOR_RANK(2, dim)                                                             \
  LOBATTO_INSTANTIATE_FOR_RANK(3, dim)                                                             \
  LOBATTO_INSTANTIATE_FOR_RANK(4, dim)
LOBATTO_INSTANTIATE_FOR_DIMENSION(1)
LOBATTO_INSTANTIATE_FOR_DIMENSION(2)
LOBATTO_INSTANTIATE_FOR_DIMENSION(3)

#define LOBATTO_INSTANTIATE_FOR_NUMBER(Number)                                                     \
  template Coefficient::Coefficient(const PointValues<Number> &);                                  \
  template Coefficient Coefficient::value_of(const Space &, const Vector<Number> &);               \
  template Coefficient Coefficient::gradient_of(const Space &, const Vector<Number> &);
LOBATTO_INSTANTIATE_FOR_NUMBER(float)
LOBATTO_INSTANTIATE_FOR_NUMBER(double)
#undef LOBATTO_INSTANTIATE_FOR_RANK
#undef LOBATTO_INSTANTIATE_FOR_DIMENSION
#undef LOBATTO_INSTANTIATE_FOR_NUMBER
} // namespace lobatto
