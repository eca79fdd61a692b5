#include <lobatto/physics.h>

#include "api/arguments.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "operators/physics_form.h"
#include "physics/functions.h"

#include <algorithm>
#include <cmath>

namespace lobatto
{
using namespace internal;

namespace
{
void require_scalar(const Coefficient &coefficient, const char *name)
{
  require(coefficient.n_entries() == 1, "The coefficient ", name, " must be a scalar, but has ",
          coefficient.n_entries(), " entries.");
}

/// It keeps the coefficient's function alive.
SharedSource share(const Coefficient &coefficient)
{
  const auto kept = std::make_shared<const Coefficient>(coefficient);
  return {kept, &source_of(*kept)};
}

std::vector<SharedSource> share_all(const std::vector<Coefficient> &coefficients)
{
  std::vector<SharedSource> sources(coefficients.size());
  std::transform(coefficients.begin(), coefficients.end(), sources.begin(), share);
  return sources;
}

void add_or_replace(std::vector<BoundaryPhysics> &terms, const BoundaryPhysics &added)
{
  const auto is_replaced = [&](const BoundaryPhysics &term) {
    return term.id == added.id && term.function == added.function;
  };
  terms.erase(std::remove_if(terms.begin(), terms.end(), is_replaced), terms.end());
  terms.push_back(added);
}

bool reads_field(const PointTraits &traits)
{
  return traits.reads_value || traits.reads_gradient;
}

void require_derivative(const PointFunction &function, const int dim)
{
  require(function.derivative->traits(dim).n_components > 0, "The physics ", function.name,
          " has no Jacobian, since it ",
          reads_field(function.traits(dim)) ? "has too many components and coefficients."
                                            : "reads neither values nor gradients.");
}

template <typename Number>
std::shared_ptr<const StoredField> copy_of(const Space &owner, const Vector<Number> &field)
{
  const auto &space = function_space_of(owner);
  Buffer<double> values = space->layout()->template allocate<double>();
  for_each(space->backend(), values.size(),
           ScaledCopy<double, Number>{values.data(), field.data(), 1.});
  return std::make_shared<StoredField>(StoredField{space, std::move(values)});
}
} // namespace

const PhysicsData &internal::data_of(const Physics &physics)
{
  return *unless_moved_from(Access::shared(physics), "Physics");
}

Physics::Physics(PhysicsData data) : shared(std::make_shared<PhysicsData>(std::move(data))) {}

Physics::Physics(const PointFunction &function, const std::vector<Coefficient> &coefficients)
    : Physics(PhysicsData{&function, share_all(coefficients)})
{
}

Physics Physics::with_robin(const dealii::types::boundary_id boundary,
                            const Coefficient &alpha) const
{
  require_scalar(alpha, "of a Robin term");
  PhysicsData data = data_of(*this);
  data.robin_coefficients[boundary] = share(alpha);
  return Physics(std::move(data));
}

Physics Physics::with_boundary(const dealii::types::boundary_id boundary,
                               const PointFunction &function,
                               const std::vector<Coefficient> &coefficients) const
{
  PhysicsData data = data_of(*this);
  add_or_replace(data.boundary, {boundary, &function, share_all(coefficients)});
  return Physics(std::move(data));
}

Physics Physics::with_faces(const PointFunction &function,
                            const std::vector<Coefficient> &coefficients) const
{
  PhysicsData data = data_of(*this);
  add_or_replace(data.faces, {0, &function, share_all(coefficients)});
  return Physics(std::move(data));
}

Physics Physics::with_dirichlet(const dealii::types::boundary_id boundary) const
{
  PhysicsData data = data_of(*this);
  data.dirichlet_ids.insert(boundary);
  return Physics(std::move(data));
}

Physics Physics::with_penalty_factor(const double factor) const
{
  require(std::isfinite(factor) && factor > 0,
          "The factor of the penalty must be finite and positive.");
  PhysicsData data = data_of(*this);
  data.penalty_factor = factor;
  return Physics(std::move(data));
}

Physics Physics::with_streamline_diffusion(const double factor) const
{
  require(std::isfinite(factor) && factor >= 0,
          "The factor of streamline diffusion must be finite and not negative.");
  PhysicsData data = data_of(*this);
  data.streamline_factor = factor;
  return Physics(std::move(data));
}

Physics Physics::at_time(const double time) const
{
  require(std::isfinite(time), "The time is not finite.");
  PhysicsData data = data_of(*this);
  data.time = time;
  return Physics(std::move(data));
}

Physics Physics::with_state_from(const Coefficient &state) const
{
  PhysicsData data = data_of(*this);
  data.state = share(state);
  return Physics(std::move(data));
}

template <typename Number>
Physics Physics::jacobian_at(const Space &space, const Vector<Number> &field) const
{
  PhysicsData data = data_of(*this);
  const FunctionSpace &own = *function_space_of(space);
  own.require_current();
  own.communicator().agree([&] {
    require_layout(field, *own.layout(), "field");
    require_fit(data, own);
  });
  if (const PointTraits &traits = data.on_cells().traits(own.dim()); !traits.linear) {
    require_derivative(*data.function, own.dim());
    data.is_jacobian = true;
    if (traits.reads_value)
      data.field_values = share(Coefficient::value_of(space, field));
    if (traits.reads_gradient)
      data.field_gradients = share(Coefficient::gradient_of(space, field));
  }
  std::shared_ptr<const StoredField> copy;
  for (std::vector<BoundaryPhysics> *terms : {&data.boundary, &data.faces})
    for (BoundaryPhysics &term : std::exchange(*terms, {})) {
      if (const PointTraits &traits = term.function->traits(own.dim());
          !traits.linear && !term.field) {
        if (!reads_field(traits))
          continue;
        require_derivative(*term.function, own.dim());
        term.field = copy = copy ? copy : copy_of(space, field);
      }
      terms->push_back(std::move(term));
    }
  return Physics(std::move(data));
}

template Physics Physics::jacobian_at(const Space &, const Vector<float> &) const;
template Physics Physics::jacobian_at(const Space &, const Vector<double> &) const;

Laplace::Laplace(const Coefficient &a)
    : Physics(a.n_entries() == 1 ? custom<physics::Laplace>({a})
                                 : custom<physics::TensorLaplace>({a}))
{
}

Mass::Mass(const Coefficient &c) : Physics(custom<physics::Mass>({c})) {}

Helmholtz::Helmholtz(const Coefficient &a, const Coefficient &c)
    : Physics(a.n_entries() == 1 ? custom<physics::Helmholtz>({a, c})
                                 : custom<physics::TensorHelmholtz>({a, c}))
{
  require_scalar(c, "c of Helmholtz");
}

Elasticity::Elasticity(const Coefficient &lambda, const Coefficient &mu)
    : Physics(custom<physics::Elasticity>({lambda, mu}))
{
}

Stokes::Stokes(const Coefficient &viscosity) : Physics(custom<physics::Stokes>({viscosity})) {}

MixedElasticity::MixedElasticity(const Coefficient &lambda, const Coefficient &mu)
    : Physics(custom<physics::MixedElasticity>({mu, lambda}))
{
  const auto *constant = std::get_if<CoefficientSource::Constants>(&source_of(lambda).data);
  require(constant == nullptr || constant->entries[0] != 0,
          "MixedElasticity divides by lambda, which is zero. Use Elasticity.");
}

ConvectionDiffusion::ConvectionDiffusion(const Coefficient &a, const Coefficient &b)
    : Physics(custom<physics::ConvectionDiffusion>({a, b}))
{
  require_scalar(a, "a of ConvectionDiffusion");
}
} // namespace lobatto
