// Products, transposes, blocks and loads on mixed spaces, against deal.II's integrals.

#include "coupled/coupled_problem.h"
#include "operator/random_case.h"
#include "support/driver.h"

#include <deal.II/lac/trilinos_sparse_matrix.h>

namespace lobatto::testing::mixed_products
{
template <int dim>
Integrand<dim> transposed(const Integrand<dim> &integrand)
{
  return [=](const FieldSample<dim> &test, const Place<dim> &place) {
    FieldSample<dim> result;
    for (unsigned int c = 0; c < dim + 2; ++c)
      for (unsigned int k = 0; k <= dim; ++k) {
        FieldSample<dim> unit;
        (k == dim ? unit.value[c] : unit.gradient[c][k]) = 1;
        const FieldSample<dim> image = integrand(unit, place);
        for (unsigned int e = 0; e < dim + 2; ++e)
          (k == dim ? result.value[c] : result.gradient[c][k]) +=
              image.value[e] * test.value[e] + image.gradient[e] * test.gradient[e];
      }
    return result;
  };
}

template <int dim, typename Number>
class Checks : CoupledProblem<dim>
{
  using CoupledProblem<dim>::input;
  using CoupledProblem<dim>::space;

public:
  explicit Checks(const Settings &settings)
      : CoupledProblem<dim>(settings), A(space, this->physics()), x(this->random(1)),
        is_constrained(this->from_owners(
            [&](const auto dof, auto) { return input.constraints.is_constrained(dof); })),
        components(this->from_owners([](auto, const unsigned int c) { return c; }))
  {
  }

  void run()
  {
    Vector<Number> y(space);
    A.vmult(y, on_device(x));
    compare("product", to_host(y), product(x, false));
    A.Tvmult(y, on_device(x));
    compare("transpose", to_host(y), product(x, true));
    A.evaluate_residual(y, on_device(x));
    compare("residual", to_host(y),
            integrate_by_cells(input, x, in_cells, this->face_integrands()));
    check_load();
    check_diagonal();
    if (space.n_components() > 1)
      check_blocks();
  }

private:
  Vector<Number> on_device(const HostVector &host) const { return to_device<Number>(space, host); }

  static void compare(const std::string &name, const HostVector &measured,
                      const HostVector &expected)
  {
    check_at_most(name, relative_error(measured, expected), 3 * tolerance<Number>);
  }

  /// C v + factor · inhomogeneities
  HostVector distributed(const HostVector &v, const double factor) const
  {
    return this->from_owners([&](const auto dof, auto) {
      if (!input.constraints.is_constrained(dof))
        return v[dof];
      double sum = factor * input.constraints.get_inhomogeneity(dof);
      for (const auto &[master, weight] : *input.constraints.get_constraint_entries(dof))
        sum += weight * v[master];
      return sum;
    });
  }

  HostVector product(const HostVector &v, const bool transpose) const
  {
    HostVector result =
        integrate_by_cells(input, distributed(v, 0), transpose ? transposed(in_cells) : in_cells,
                           this->face_integrands());
    for (unsigned int i = 0; i < v.size(); ++i)
      result[i] += is_constrained[i] * v[i];
    return result;
  }

  void check_load() const
  {
    const Wave<dim> source(space.n_components(), 2, 1);
    const unsigned int id = this->settings.integer("neumann");
    const auto given = [&](const FieldSample<dim> & /*u*/, const Place<dim> &place) {
      FieldSample<dim> result;
      for (unsigned int c = 0; c < space.n_components(); ++c)
        result.value[c] = place.normal.norm() == 0              ? source.value(place.x, c)
                          : c < this->n_continuous_components() ? 0.5
                                                                : 0;
      return result;
    };
    HostVector expected = integrate_by_cells<dim>(input, x, given, {{id, given}});
    expected -= integrate_by_cells(input, distributed(HostVector(x.size()), 1), in_cells,
                                   this->face_integrands());
    compare("right-hand side", to_host(A.compute_right_hand_side({source, {{id, 0.5}}})), expected);
  }

  /// Against products with some unit vectors, and the assembled matrix against a product.
  void check_diagonal() const
  {
    const HostVector diagonal = to_host(A.compute_diagonal());
    HostVector expected = diagonal;
    Vector<Number> column(space);
    for (unsigned int k = 0; k < 12; ++k) {
      HostVector unit(x.size());
      const auto i = hash(7, k) % x.size();
      unit[i] = 1;
      A.vmult(column, on_device(unit));
      expected[i] = to_host(column)[i];
    }
    compare("diagonal", diagonal, expected);

    dealii::TrilinosWrappers::SparseMatrix matrix;
    A.assemble(matrix);
    dealii::TrilinosWrappers::MPI::Vector source(input.dof_handler.locally_owned_dofs(),
                                                 input.communicator),
        image(source);
    on_device(x).copy_to(source);
    matrix.vmult(image, source);
    column.copy_from(image);
    compare("assembled", to_host(column), product(x, false));
  }

  /// The DoFs of a subspace, in the order that it promises.
  std::vector<std::size_t> dofs_of(const unsigned int first, const unsigned int count) const
  {
    std::vector<std::size_t> own, all;
    for (const auto dof : input.dof_handler.locally_owned_dofs())
      if (components[dof] >= first && components[dof] < first + count)
        own.push_back(dof);
    for (const auto &of_rank : dealii::Utilities::MPI::all_gather(input.communicator, own))
      all.insert(all.end(), of_rank.begin(), of_rank.end());
    return all;
  }

  void check_blocks() const
  {
    const unsigned int split = std::min<unsigned int>(dim, space.n_components() - 1),
                       n_rest = space.n_components() - split;
    const std::array<Space, 2> parts = {{space.subspace(0, split), space.subspace(split, n_rest)}};
    const std::array<std::vector<std::size_t>, 2> dofs = {
        {dofs_of(0, split), dofs_of(split, n_rest)}};
    double error = 0;
    for (const unsigned int j : {0, 1}) {
      Vector<Number> source(parts[j]), whole(space);
      parts[j].extract(source, on_device(x));
      parts[j].insert(whole, source);
      HostVector alone(x.size());
      for (const auto dof : dofs[j])
        alone[dof] = x[dof];
      error = std::max(error, relative_error(to_host(whole), alone));
      for (const bool transpose : {false, true}) {
        const HostVector expected = product(alone, transpose);
        const auto measure = [&](const auto &block, const unsigned int i) {
          Vector<Number> image(parts[i]);
          transpose ? block.Tvmult(image, source) : block.vmult(image, source);
          HostVector measured = expected;
          const HostVector part = to_host(image);
          for (unsigned int k = 0; k < part.size(); ++k)
            measured[dofs[i].at(k)] = part[k];
          error = std::max(error, relative_error(measured, expected));
        };
        measure(A.block(parts[j]), j);
        for (const unsigned int i : {0, 1})
          measure(OperatorBlock<Number>(A, parts[transpose ? j : i], parts[transpose ? i : j]), i);
      }
    }
    check_at_most("blocks and their transposes", error, 3 * tolerance<Number>);
  }

  const Operator<Number> A;
  const Integrand<dim> in_cells = this->integrand();
  const HostVector x, is_constrained, components;
};

template <int dim>
void run_checks(const Settings &settings)
{
  settings.is("number", "float") ? Checks<dim, float>(settings).run()
                                 : Checks<dim, double>(settings).run();
}

void run_one(const Settings &settings)
{
  (settings.is("dimension", "3") ? run_checks<3> : run_checks<2>)(settings);
}

void run_case(const Settings &settings)
{
  run_or_draw(settings, random_mixed_case, run_one);
}

const Driver driver("mixed_products", run_case);
} // namespace lobatto::testing::mixed_products
