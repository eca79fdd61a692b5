#include <lobatto/operator.h>

#include "api/arguments.h"
#include "api/read_constraints.h"
#include "operators/load_vector.h"

namespace lobatto
{
using namespace internal;

namespace
{
void require_fit(const Physics &physics, const Discretisation &space)
{
  const PointTraits &traits = physics.function->traits(space.dim);
  require(traits.n_components == 1 || Index(traits.n_components) == space.n_components,
          "The physics ", physics.function->name, " has ", traits.n_components,
          " components, but the space has ", space.n_components, ".");
  require(traits.n_coefficients <= max_coefficients, "The physics ", physics.function->name,
          " has ", traits.n_coefficients, " coefficients, but the limit is ", max_coefficients,
          ".");
  unsigned int n_given = 0;
  for (const Coefficient &coefficient : physics.coefficients)
    n_given += coefficient.n_entries();
  require(n_given == Index(traits.n_coefficients), "The physics ", physics.function->name,
          " takes ", traits.n_coefficients, " coefficient entries in ", space.dim, "D, but got ",
          n_given, ".");
}

template <typename Number>
Integrand<Number> evaluate(const Physics &physics, const Level &level)
{
  level.require_current();
  require_fit(physics, level.space);
  for (const auto &term : physics.robin_terms)
    require_boundary_id(level, term.first);

  const int dim = level.space.dim;
  Integrand<Number> integrand;
  integrand.function = physics.function;
  bool symmetric = physics.function->traits(dim).symmetric;
  level.communicator().agree([&] {
    for (const Coefficient &coefficient : physics.coefficients)
      for (auto &entry : evaluate_on_cells<Number>(*coefficient.source, level))
        integrand.coefficients.push_back(std::move(entry));
    for (const auto &[boundary_id, alpha] : physics.robin_terms)
      evaluate_on_boundary(*alpha.source, level, boundary_id, integrand.robin);
    if (has_tensor_diffusion(*physics.function))
      symmetric = is_symmetric_tensor(integrand.coefficients, dim);
  });
  integrand.symmetric = !level.communicator().any(!symmetric);
  return integrand;
}
} // namespace

template <typename Number>
Operator<Number>::Operator(const Space &space, const Physics &physics)
{
  initialize(space, physics);
}

template <typename Number>
void Operator<Number>::initialize(const Space &space, const Physics &physics)
{
  auto fresh = std::make_shared<LevelOperator<Number>>(space.level(),
                                                       evaluate<Number>(physics, *space.level()));
  clear();
  shared = std::move(fresh);
}

template <typename Number>
void Operator<Number>::clear()
{
  shared.reset();
  bridge = {};
  product = Vector<Number>();
}

template <typename Number>
void Operator<Number>::update(const Physics &physics)
{
  const PointFunction *function = level_operator()->integrand().function;
  require(physics.function == function, "update keeps the point function ", function->name,
          ", but got ", physics.function->name, ". Call initialize for other physics.");
  shared->replace_integrand(evaluate<Number>(physics, *shared->level()));
}

template <typename Number>
const std::shared_ptr<LevelOperator<Number>> &Operator<Number>::level_operator() const
{
  require(shared != nullptr, "The operator is empty. Call initialize first.");
  return shared;
}

template <typename Number>
std::shared_ptr<LinearMap<Number>> Operator<Number>::implementation() const
{
  return level_operator();
}

template <typename Number>
const std::shared_ptr<const VectorLayout> &Operator<Number>::layout() const
{
  level_operator()->level()->require_current();
  return shared->layout();
}

template <typename Number>
typename Operator<Number>::size_type Operator<Number>::m() const
{
  return shared ? shared->layout()->size : 0;
}

template <typename Number>
typename Operator<Number>::size_type Operator<Number>::n() const
{
  return m();
}

template <typename Number>
void Operator<Number>::initialize_dof_vector(Vector<Number> &vector) const
{
  vector.reinit(layout());
}

template <typename Number>
void Operator<Number>::vmult(Vector<Number> &dst, const Vector<Number> &src) const
{
  require_operands(*layout(), dst, src);
  shared->require_linear("vmult");
  shared->multiply(dst.data(), src.data());
}

template <typename Number>
void Operator<Number>::vmult_add(Vector<Number> &dst, const Vector<Number> &src) const
{
  require_operands(*layout(), dst, src);
  product.fit_to(layout());
  vmult(product, src);
  dst += product;
}

template <typename Number>
void Operator<Number>::require_symmetry() const
{
  level_operator()->require_symmetric("Tvmult");
}

template <typename Number>
void Operator<Number>::evaluate_residual(Vector<Number> &dst, const Vector<Number> &field) const
{
  require_operands(*layout(), dst, field);
  shared->evaluate_residual(dst.data(), field.data());
}

template <typename Number>
Vector<Number> Operator<Number>::compute_right_hand_side(const Load &load) const
{
  Vector<Number> result;
  result.reinit(layout(), true);
  const Level &level = *shared->level();
  LoadData data{load.source.source.get(), {}, level.user.inhomogeneities};
  for (const auto &[boundary_id, flux] : load.boundary_fluxes)
    data.fluxes.emplace_back(boundary_id, flux.source.get());
  if (load.boundary_values != nullptr)
    level.communicator().agree(
        [&] { data.inhomogeneities = read_inhomogeneities(*load.boundary_values, level.space); });
  compute_load_vector(*shared, data, result.data());
  return result;
}

template <typename Number>
Vector<Number> Operator<Number>::compute_diagonal() const
{
  Vector<Number> result;
  result.reinit(layout(), true);
  shared->compute_diagonal(result.data());
  return result;
}

template <typename Number>
Number Operator<Number>::el(size_type /*row*/, size_type /*column*/) const
{
  fail("An Operator stores no entries. Use compute_diagonal or assemble.");
}

template class Operator<float>;
template class Operator<double>;
} // namespace lobatto
