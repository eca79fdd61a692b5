#pragma once

// A case's physics on a discontinuous space, both for Lobatto and as the manual's formulas.

#include "discontinuous/interface_integrals.h"
#include "support/compare.h"
#include "support/face_physics.h"
#include "support/functions.h"
#include "support/hash.h"

#include "emulation/device_under_test.h"

#include <lobatto/lobatto.h>

#include <deal.II/fe/fe_dgq.h>

namespace lobatto::testing
{
template <int dim>
class FaceProblem
{
  using Sample = FieldSample<dim>;
  using Pair = std::array<Sample, 2>;
  using Points = std::array<CellPoint<dim>, 2>;

public:
  explicit FaceProblem(const Settings &settings)
      : settings(settings), input(settings),
        space(device_under_test(), *input.mapping, input.dof_handler, input.constraints,
              input.quadrature),
        name(settings.text("physics")), kind(settings.text("coefficient")),
        n_components(space.n_components()),
        penalty(settings.number("penalty") * 2 * std::pow(settings.integer("degree") + 1, 2))
  {
    for (const auto &of_rank :
         dealii::Utilities::MPI::all_gather(input.communicator, input.mesh->get_boundary_ids()))
      boundary_ids.insert(of_rank.begin(), of_rank.end());
    for (const unsigned int d : settings.integers("periodic"))
      for (const unsigned int id : {2 * d, 2 * d + 1})
        boundary_ids.erase(id);
    for (const unsigned int id : boundary_ids) {
      if (settings.is("dirichlet", "all") || is_listed("dirichlet", id))
        dirichlet_ids.insert(id);
      if (is_listed("robin", id))
        robin_ids.insert(id);
    }
  }

  Physics physics() const
  {
    Physics result = on_cells().with_penalty_factor(settings.number("penalty"));
    for (const unsigned int id : dirichlet_ids)
      result = result.with_dirichlet(id);
    for (const unsigned int id : robin_ids)
      result = result.with_robin(id, 3.);
    return result;
  }

  /// The outside of the Dirichlet boundary has `factor` times the `boundary_values`.
  InterfaceForm<dim> form(const double factor = 0) const
  {
    return {[this](const Sample &u, const CellPoint<dim> &at) { return in_cell(u, at); },
            [this](const Pair &u, const Points &at) { return on_face(u, at, false); },
            [this, factor](const Sample &u, const CellPoint<dim> &at, const unsigned int id) {
              Pair both = {{u, u}}, flux{};
              for (unsigned int c = 0; c < n_components; ++c)
                both[1].value[c] = factor * boundary_values.value(at.x, c);
              if (dirichlet_ids.count(id) > 0)
                flux = on_face(both, {{at, at}}, true);
              for (unsigned int c = 0; c < n_components; ++c) {
                flux[0].gradient[c] += flux[1].gradient[c];
                flux[0].value[c] += robin_ids.count(id) * 3 * u.value[c];
              }
              return flux[0];
            }};
  }

  HostVector random(const unsigned int seed) const
  {
    HostVector result(space.n_dofs());
    for (unsigned int i = 0; i < result.size(); ++i)
      result[i] = static_cast<float>(noise(hash(seed, i)));
    return result;
  }

  const Settings settings;
  const Discretization<dim> input;
  const Space space;
  const std::string name, kind;
  const unsigned int n_components;
  const Wave<dim> boundary_values{n_components, 1.5, 2};
  std::set<unsigned int> boundary_ids, dirichlet_ids, robin_ids;

private:
  struct Wind : dealii::TensorFunction<1, dim>
  {
    dealii::Tensor<1, dim> value(const dealii::Point<dim> &x) const override
    {
      dealii::Tensor<1, dim> wind;
      for (unsigned int d = 0; d < dim; ++d)
        wind[d] = 9 * std::sin(1 + d + 3 * x[dim - 1 - d]);
      return wind;
    }
  };

  bool is_listed(const std::string &parameter, const unsigned int id) const
  {
    const std::vector<unsigned int> ids = settings.integers(parameter);
    return std::count(ids.begin(), ids.end(), id) > 0;
  }

  double by_cell(const dealii::Point<dim> &centre) const
  {
    return std::pow(kind == "jumps" ? 1000 : 3, noise(hash(3, centre)));
  }

  /// A "field" is the same in each cell as "cell", but Lobatto has it at the points.
  Coefficient coefficient() const
  {
    std::vector<double> values;
    for (const auto &cell : input.mesh->active_cell_iterators())
      values.push_back(by_cell(cell->center()));
    if (kind == "field") {
      dealii::DoFHandler<dim> dofs(*input.mesh);
      dofs.distribute_dofs(dealii::FE_DGQ<dim>(0));
      HostVector field(dofs.n_dofs());
      std::vector<dealii::types::global_dof_index> dof(1);
      for (const auto &cell : dofs.active_cell_iterators())
        if (cell->is_locally_owned()) {
          cell->get_dof_indices(dof);
          field[dof[0]] = values[cell->active_cell_index()];
        }
      const Space constants(space.device(), *input.mapping, dofs, input.constraints,
                            input.quadrature);
      return Coefficient::value_of(constants, to_device<double>(constants, field));
    }
    return kind == "function"   ? Coefficient(wave)
           : kind == "tensor"   ? Coefficient(tensor_wave)
           : kind == "constant" ? Coefficient(settings.number("diffusion"))
                                : Coefficient(values);
  }

  Physics on_cells() const
  {
    const Coefficient a = coefficient();
    if (name == "laplace")
      return Laplace(a);
    if (name == "helmholtz")
      return Helmholtz(a, 2.);
    if (name == "convection")
      return ConvectionDiffusion(a, wind);
    if (name == "tangle")
      return Mass(2.).with_faces<Tangle>({a}).at_time(0.5);
    if (name != "limiter")
      settings.reject("physics");
    return Mass(2.).with_faces<Limiter>({a});
  }

  dealii::Tensor<2, dim> diffusion(const CellPoint<dim> &at) const
  {
    if (kind == "tensor")
      return tensor_wave.value(at.x);
    return (kind == "function"   ? wave.value(at.x, 0)
            : kind == "constant" ? constant
                                 : by_cell(at.centre)) *
           dealii::Tensor<2, dim>(dealii::unit_symmetric_tensor<dim>());
  }

  Sample in_cell(const Sample &u, const CellPoint<dim> &at) const
  {
    Sample result;
    for (unsigned int c = 0; c < n_components; ++c) {
      if (name != "tangle" && name != "limiter")
        result.gradient[c] = diffusion(at) * u.gradient[c];
      result.value[c] = name == "laplace"      ? 0
                        : name == "convection" ? wind.value(at.x) * u.gradient[c]
                                               : 2 * u.value[c];
    }
    return result;
  }

  Pair on_face(const Pair &u, const Points &at, const bool is_boundary) const
  {
    if (name == "tangle" || name == "limiter")
      return {{users_flux(u[0], u[1], at[0], at[1], at[0], 1),
               users_flux(u[1], u[0], at[1], at[0], at[0], -1)}};
    const dealii::Tensor<1, dim> &n = at[0].normal;
    const std::array<dealii::Tensor<2, dim>, 2> a = {{diffusion(at[0]), diffusion(at[1])}};
    const double inner = n * a[0] * n, outer = n * a[1] * n;
    const double share = is_boundary ? 1 : inner + outer > 0 ? outer / (inner + outer) : 0.5;
    const std::array<double, 2> shares = {{share, 1 - share}};
    double tau = 0;
    for (unsigned int s = 0; s < 2; ++s) {
      const dealii::Tensor<2, dim> metric = at[s].slopes * a[s] * transpose(at[s].slopes);
      const unsigned int across = at[s].face / 2;
      double skewness = 0, stretch = 1;
      for (unsigned int d = 0; d < dim && metric[d][d] > 0; ++d) {
        skewness += std::abs(metric[across][d]) / std::sqrt(metric[across][across] * metric[d][d]);
        stretch = std::max(stretch, degree > 0 ? metric[d][d] / metric[across][across] : 1);
      }
      tau += penalty * shares[s] * shares[s] * (n * a[s] * n) * at[s].slopes[across].norm() *
             skewness * stretch;
    }
    Pair result{};
    for (unsigned int c = 0; c < n_components; ++c) {
      const double jump = u[0].value[c] - u[1].value[c];
      const double flux =
          n * (shares[0] * a[0] * u[0].gradient[c] + shares[1] * a[1] * u[1].gradient[c]);
      for (unsigned int s = 0; s < 2; ++s) {
        const double sign = 1 - 2. * s, inflow = name == "convection"
                                                     ? std::max(0., -sign * wind.value(at[s].x) * n)
                                                     : 0;
        result[s].value[c] = sign * ((tau + inflow) * jump - flux);
        result[s].gradient[c] = -shares[s] * jump * (n * a[s]);
      }
    }
    return result;
  }

  Sample users_flux(const Sample &u, const Sample &v, const CellPoint<dim> &own,
                    const CellPoint<dim> &other, const CellPoint<dim> &inside,
                    const double sign) const
  {
    const double a = diffusion(own)[0][0], b = diffusion(other)[0][0];
    Sample result;
    for (unsigned int c = 0; c < n_components; ++c)
      if (name == "limiter") {
        const dealii::Tensor<1, dim> slopes = u.gradient[c] + v.gradient[c];
        result.value[c] = (a + b) * std::sin(u.value[c] - v.value[c]) *
                          (2 + std::cos(std::accumulate(&slopes[0], &slopes[0] + dim, 0.) / 256));
      } else {
        result.value[c] = own.slopes[own.face / 2].norm() * u.value[c] - b * v.value[1 - c] +
                          sign * (c + 1) * (inside.normal * v.gradient[c]);
        for (unsigned int d = 0; d < dim; ++d)
          result.gradient[c][d] =
              a * v.value[c] * inside.x[d == 1 ? 0 : d] + 0.5 * u.gradient[1 - c][d];
      }
    return result;
  }

  const int degree = settings.integer("degree");
  const double penalty, constant = settings.number("diffusion");
  const Wave<dim> wave{};
  const TensorWave<dim> tensor_wave{1};
  const Wind wind{};
};
} // namespace lobatto::testing
