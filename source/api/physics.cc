// Physics, its coefficients, and numbers at points.

#include <lobatto/gradient.h>
#include <lobatto/physics.h>

#include "api/points.h"
#include "base/fail.h"
#include "operators/coefficients.h"
#include "operators/point_map.h"
#include "physics/functions.h"

#include <algorithm>
#include <numeric>

namespace lobatto
{
using namespace internal;

namespace
{
using Source = CoefficientSource;

template <typename Data>
std::shared_ptr<const Source> make_source(const Index n_entries, const int dim, Data data)
{
  return std::make_shared<Source>(Source{n_entries, dim, std::move(data)});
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
void evaluate(const dealii::Function<dim> &function, const std::vector<double> &coordinates,
              std::vector<double> &values)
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

/// For each cell of the level, its number in the order of `active_cell_iterators()`.
std::vector<Index> user_order(const Level &level)
{
  const std::vector<unsigned int> &active = level.user.cell_indices;
  std::vector<Index> cells(active.size()), numbers(active.size());
  std::iota(cells.begin(), cells.end(), 0);
  std::sort(cells.begin(), cells.end(),
            [&](const Index a, const Index b) { return active[a] < active[b]; });
  for (Index k = 0; k < cells.size(); ++k)
    numbers[cells[k]] = k;
  return numbers;
}

template <typename Number>
PointArray<Number> &array_of(const PointValues<Number> &values)
{
  require(values.array != nullptr, "The PointValues are empty. Construct them from a Space.");
  return *values.array;
}

template <typename Number>
void require_fit(const PointValues<Number> &values, const Space &space, const Index n_entries)
{
  require(array_of(values).n_entries() == n_entries, "The PointValues have ", values.n_entries(),
          " entries at each point, not ", n_entries, ".");
  require(values.level == space.level(), "The PointValues belong to another space.");
}

void require_scalar(const Coefficient &coefficient, const char *name)
{
  require(coefficient.n_entries() == 1, "The coefficient ", name, " must be a scalar, but has ",
          coefficient.n_entries(), " entries.");
}
} // namespace

Coefficient::Coefficient(const double value) : source(make_source(1, 0, Source::Constants{{value}}))
{
}

template <int rank, int dim>
Coefficient::Coefficient(const dealii::Tensor<rank, dim> &value)
{
  std::vector<double> entries(power(dim, rank));
  unroll(value, entries.data());
  source = make_source(power(dim, rank), dim, Source::Constants{entries});
}

template <int dim>
Coefficient::Coefficient(const dealii::Function<dim> &function)
    : source(make_source(function.n_components, dim,
                         Source::Formula([&function](const auto &coordinates, auto &values) {
                           evaluate(function, coordinates, values);
                         })))
{
}

template <int rank, int dim>
Coefficient::Coefficient(const dealii::TensorFunction<rank, dim> &function)
    : source(make_source(power(dim, rank), dim,
                         Source::Formula([&function](const auto &coordinates, auto &values) {
                           double *next = values.data();
                           for (const dealii::Point<dim> &point : points_of<dim>(coordinates))
                             next = unroll(function.value(point), next);
                         })))
{
}

Coefficient::Coefficient(const std::map<dealii::types::material_id, double> &values)
    : source(make_source(1, 0, Source::ByMaterial(values.begin(), values.end())))
{
}

Coefficient::Coefficient(const std::vector<double> &values)
    : source(make_source(1, 0, Source::ByActiveCell{values}))
{
}

Coefficient::Coefficient(const dealii::Vector<double> &values)
    : Coefficient(std::vector<double>(values.begin(), values.end()))
{
}

template <typename Number>
Coefficient::Coefficient(const PointValues<Number> &values)
    : source(make_source(array_of(values).n_entries(), 0,
                         Source::AtPoints<Number>{values.level, values.array}))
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
  return source->n_entries;
}

Physics::Physics(const PointFunction &function, std::vector<Coefficient> coefficients)
    : function(&function), coefficients(std::move(coefficients))
{
}

Physics Physics::with_robin(const dealii::types::boundary_id boundary,
                            const Coefficient &alpha) const
{
  require_scalar(alpha, "of a Robin term");
  Physics result = *this;
  result.robin_terms.insert_or_assign(boundary, alpha);
  return result;
}

Laplace::Laplace(const Coefficient &a)
    : Physics(a.n_entries() == 1 ? point_function<physics::Laplace>()
                                 : point_function<physics::TensorLaplace>(),
              {a})
{
}

Mass::Mass(const Coefficient &c) : Physics(point_function<physics::Mass>(), {c}) {}

Helmholtz::Helmholtz(const Coefficient &a, const Coefficient &c)
    : Physics(a.n_entries() == 1 ? point_function<physics::Helmholtz>()
                                 : point_function<physics::TensorHelmholtz>(),
              {a, c})
{
  require_scalar(c, "c of Helmholtz");
}

Elasticity::Elasticity(const Coefficient &lambda, const Coefficient &mu)
    : Physics(point_function<physics::Elasticity>(), {lambda, mu})
{
}

template <typename Number>
PointValues<Number>::PointValues(const Space &space, const unsigned int n_entries)
    : level(space.level())
{
  level->communicator().agree(
      [&] { array = std::make_shared<PointArray<Number>>(level->cells, n_entries); });
}

template <typename Number>
PointValues<Number>::PointValues(const PointValues &other) : level(other.level)
{
  if (other.array)
    level->communicator().agree([&] {
      array = std::make_shared<PointArray<Number>>(level->cells, other.n_entries());
      array->copy_from(*other.array);
    });
}

template <typename Number>
PointValues<Number> &PointValues<Number>::operator=(const PointValues &other)
{
  if (this != &other)
    *this = PointValues(other);
  return *this;
}

template <typename Number>
std::size_t PointValues<Number>::n_cells() const
{
  return array ? level->space.n_cells() : 0;
}

template <typename Number>
unsigned int PointValues<Number>::n_points_per_cell() const
{
  return array ? level->cells.n_points() : 0;
}

template <typename Number>
unsigned int PointValues<Number>::n_entries() const
{
  return array ? array->n_entries() : 0;
}

template <typename Number>
void PointValues<Number>::copy_from(const std::vector<Number> &source)
{
  PointArray<Number> &target = array_of(*this);
  const Size width = Size(n_points_per_cell()) * n_entries();
  require(source.size() == n_cells() * width, "The PointValues hold ", n_cells() * width,
          " numbers, but the source has ", source.size(), ".");
  const std::vector<Index> numbers = user_order(*level);
  target.upload([&](const Index cell, std::vector<double> &values) {
    std::copy_n(source.data() + numbers[cell] * width, width, values.begin());
  });
}

template <typename Number>
void PointValues<Number>::copy_to(std::vector<Number> &destination) const
{
  const PointArray<Number> &source = array_of(*this);
  const Size width = Size(n_points_per_cell()) * n_entries();
  destination.resize(n_cells() * width);
  const std::vector<Index> numbers = user_order(*level);
  source.download([&](const Index cell, const std::vector<double> &values) {
    std::copy(values.begin(), values.end(), destination.data() + numbers[cell] * width);
  });
}

template <typename Number>
FieldToPoints<Number>::FieldToPoints(const Space &space, const bool gradient,
                                     const AdditionalData &data)
    : space(space), map(std::make_shared<PointMap<Number>>(space.level(), gradient, data.weighted))
{
}

template <typename Number>
void FieldToPoints<Number>::vmult(PointValues<Number> &dst, const Vector<Number> &src) const
{
  require_layout(src.layout().get(), *space.level()->layout, "source vector");
  if (!dst.array)
    dst = PointValues<Number>(space, map->n_entries());
  require_fit(dst, space, map->n_entries());
  map->evaluate(*dst.array, src.data());
}

template <typename Number>
void FieldToPoints<Number>::Tvmult(Vector<Number> &dst, const PointValues<Number> &src) const
{
  require_layout(dst.layout().get(), *space.level()->layout, "destination vector");
  require_fit(src, space, map->n_entries());
  map->integrate(dst.data(), src.array);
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
  template class PointValues<Number>;                                                              \
  template class FieldToPoints<Number>;                                                            \
  template Coefficient::Coefficient(const PointValues<Number> &);                                  \
  template Coefficient Coefficient::value_of(const Space &, const Vector<Number> &);               \
  template Coefficient Coefficient::gradient_of(const Space &, const Vector<Number> &);
LOBATTO_INSTANTIATE_FOR_NUMBER(float)
LOBATTO_INSTANTIATE_FOR_NUMBER(double)
} // namespace lobatto
