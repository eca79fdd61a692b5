// Products, diagonals, matrices and loads on discontinuous spaces, against deal.II's integrals.

#include "discontinuous/face_problem.h"
#include "operator/random_case.h"
#include "support/driver.h"

#include <deal.II/lac/trilinos_sparse_matrix.h>

namespace lobatto::testing::face_products
{
template <int dim, typename Number>
class Checks : FaceProblem<dim>
{
  using FaceProblem<dim>::input;
  using FaceProblem<dim>::space;

public:
  explicit Checks(const Settings &settings)
      : FaceProblem<dim>(settings), A(space, this->physics()), x(this->random(1)), integrals(input)
  {
  }

  void run()
  {
    Vector<Number> y(space);
    const HostVector expected = integrals.integrate(this->form(), &x);
    A.evaluate_residual(y, on_device(x));
    compare("residual", to_host(y), expected);
    if (this->name == "limiter")
      check_jacobian();
    else {
      A.vmult(y, on_device(x));
      compare("product", to_host(y), expected);
      compare("diagonal", to_host(A.compute_diagonal()),
              integrals.integrate(this->form(), nullptr));
      check_load();
      check_matrix(A, expected);
    }
    if (this->name == "tangle")
      check_block();
    check_inverse_mass();
  }

private:
  Vector<Number> on_device(const HostVector &host) const { return to_device<Number>(space, host); }

  static void compare(const std::string &name, const HostVector &measured,
                      const HostVector &expected, const double factor = 3)
  {
    check_at_most(name, relative_error(measured, expected), factor * tolerance<Number>);
  }

  void check_load()
  {
    const Wave<dim> source(space.n_components(), 2, 1);
    Load load{source};
    for (const unsigned int id : this->boundary_ids)
      load.boundary_fluxes.emplace(id, this->dirichlet_ids.count(id) > 0
                                           ? Coefficient(this->boundary_values)
                                           : Coefficient(0.5));
    InterfaceForm<dim> form = this->form(-1);
    form.in_cells = [&](const FieldSample<dim> & /*u*/, const CellPoint<dim> &at) {
      FieldSample<dim> result;
      for (unsigned int c = 0; c < space.n_components(); ++c)
        result.value[c] = source.value(at.x, c);
      return result;
    };
    form.on_boundary = [&, weak = form.on_boundary](const FieldSample<dim> &u,
                                                    const CellPoint<dim> &at,
                                                    const unsigned int id) {
      FieldSample<dim> result = weak(u, at, id);
      if (this->dirichlet_ids.count(id) == 0)
        result.value.fill(0.5);
      return result;
    };
    const HostVector zero(x.size());
    compare("load", to_host(A.compute_right_hand_side(load)), integrals.integrate(form, &zero));
  }

  /// `expected` is the product with x. The matrix then vouches for the transpose.
  void check_matrix(const Operator<Number> &linear, const HostVector &expected) const
  {
    dealii::TrilinosWrappers::SparseMatrix matrix;
    linear.assemble(matrix);
    dealii::TrilinosWrappers::MPI::Vector source(input.dof_handler.locally_owned_dofs(),
                                                 input.communicator),
        image(source);
    on_device(x).copy_to(source);
    Vector<Number> y(space), z(space);
    matrix.vmult(image, source);
    y.copy_from(image);
    compare("assembled", to_host(y), expected);
    matrix.Tvmult(image, source);
    y.copy_from(image);
    linear.Tvmult(z, on_device(x));
    compare("transpose", to_host(z), to_host(y));
  }

  void check_jacobian()
  {
    const HostVector background = this->random(2);
    const Operator<Number> J(space, this->physics().jacobian_at(space, on_device(background)));
    // Central differences of sixth order.
    constexpr double step = 1e-4;
    HostVector expected(x.size());
    for (const auto &[k, weight] : {std::pair(1, 45), {2, -9}, {3, 1}})
      for (const int sign : {-1, 1}) {
        HostVector moved = background;
        moved.add(sign * k * step, x);
        expected.add(sign * weight / (60 * step), integrals.integrate(this->form(), &moved));
      }
    Vector<Number> y(space);
    J.vmult(y, on_device(x));
    check_at_most("Jacobian", relative_error(to_host(y), expected),
                  std::max(1e-8, 30 * tolerance<Number>));
    check_matrix(J, to_host(y));
  }

  void check_block() const
  {
    const Space part = space.subspace(1, 1);
    Vector<Number> source(part), image(part), expected(part);
    part.extract(source, on_device(x));
    A.block(part).vmult(image, source);
    OperatorBlock<Number>(A, part, part).vmult(expected, source);
    compare("block", to_host(image), to_host(expected));
  }

  void check_inverse_mass() const
  {
    const Wave<dim> density;
    const Operator<double> mass(space, Mass(density));
    const Vector<double> given = to_device<double>(space, x);
    Vector<double> y(space), z(space);
    mass.vmult(y, given);
    Vector<Number> back = on_device(to_host(y));
    InverseMass<Number>(space, density).vmult(back, back);
    mass.vmult(z, to_device<double>(space, to_host(back)));
    // With more points, only the mass is kept.
    if (this->settings.is("extra points", "0"))
      return compare("inverse mass", to_host(z), to_host(y), 30);
    const Vector<double> volumes = Operator<double>(space, Mass()).compute_load({1.});
    Vector<double> one(space);
    InverseMass<double>(space).vmult(one, volumes);
    z -= y;
    check_at_most("inverse mass", std::abs(one * z),
                  3 * tolerance<Number> * one.l2_norm() * y.l2_norm());
  }

  const Operator<Number> A;
  const HostVector x;
  InterfaceIntegrals<dim> integrals;
};

template <int dim>
void run_checks(const Settings &settings)
{
  settings.is("number", "float") ? Checks<dim, float>(settings).run()
                                 : Checks<dim, double>(settings).run();
}

void run_one(const Settings &settings)
{
  (settings.is("dimension", "3")   ? run_checks<3>
   : settings.is("dimension", "2") ? run_checks<2>
                                   : run_checks<1>)(settings);
}

void run_case(const Settings &settings)
{
  run_or_draw(settings, random_discontinuous_case, run_one);
}

const Driver driver("face_products", run_case);
} // namespace lobatto::testing::face_products
