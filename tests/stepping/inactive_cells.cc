// A body that grows over a mesh whose other cells have `FE_Nothing`, against deal.II's hp assembly.

#include "support/compare.h"
#include "support/driver.h"
#include "support/functions.h"
#include "support/hash.h"

#include "deal_ii/versions.h"
#include "emulation/device_under_test.h"

#include <lobatto/lobatto.h>

#include <deal.II/base/quadrature_lib.h>

#include <deal.II/dofs/dof_tools.h>

#include <deal.II/fe/fe_nothing.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/fe/mapping_q.h>

#include <deal.II/numerics/vector_tools_boundary.h>

namespace lobatto::testing::inactive_cells
{
using dealii::numbers::internal_face_boundary_id;

template <int dim>
class Body
{
  using Cell = typename dealii::DoFHandler<dim>::active_cell_iterator;

public:
  explicit Body(const Settings &settings)
      : settings(settings), mesh(make_mesh<dim>(settings)), dof_handler(*mesh),
        n_components(settings.integer("components")),
        element(dealii::FE_Q<dim>(settings.integer("degree")), n_components),
        elements(dealii::FESystem<dim>(dealii::FE_Nothing<dim>(), n_components), element)
  {
  }

  /// Cells of this level are in it as a whole, if their centres are below a slope.
  void grow_to(const double height, const int level)
  {
    for (const Cell &cell : dof_handler.active_cell_iterators())
      if (cell->is_locally_owned()) {
        typename dealii::Triangulation<dim>::cell_iterator whole = cell;
        while (whole->level() > level)
          whole = whole->parent();
        cell->set_active_fe_index(whole->center()[0] + 0.3 * whole->center()[dim - 1] < height);
      }
    dof_handler.distribute_dofs(elements);
    internal::reinit_constraints(constraints, dof_handler.locally_owned_dofs(),
                                 dealii::DoFTools::extract_locally_relevant_dofs(dof_handler));
    dealii::DoFTools::make_hanging_node_constraints(dof_handler, constraints);
    dealii::VectorTools::interpolate_boundary_values(
        dof_handler, 0, dealii::Functions::ZeroFunction<dim>(n_components), constraints);
    constraints.close();
  }

  Space space() const { return {device_under_test(), mapping, dof_handler, constraints}; }

  void compare(const bool cools_surface) const
  {
    const Space own = space();
    std::vector<double> by_cell;
    for (const auto &cell : mesh->active_cell_iterators())
      by_cell.push_back(Wave<dim>().value(cell->center(), 0));
    const Physics physics = Helmholtz(by_cell, 1.);
    const Operator<double> A(own, cools_surface ? physics.with_robin(internal_face_boundary_id, 1.)
                                                : physics);

    HostVector host(own.n_dofs());
    for (unsigned int i = 0; i < host.size(); ++i)
      host[i] = noise(hash(1, i));
    Vector<double> u = to_device<double>(own, host), whole = u, b(own);
    own.set_zero(u);
    own.distribute(whole);
    A.vmult(b, u);
    check_at_most("product",
                  relative_error(to_host(b), assembled(to_host(whole), by_cell, cools_surface)),
                  1e-11);
    if (settings.integer("max iterations") == 0)
      return;

    MultigridData options;
    options.max_dense_size = 30;
    Vector<double> x(own);
    dealii::SolverControl control(100, 1e-9 * b.l2_norm());
    SolverCG<double>(control).solve(A, x, b, Multigrid<double>(A, options));
    check_at_most("solution", relative_error(to_host(x), to_host(u)), 1e-6);
    check_at_most("iterations", control.last_step(), settings.integer("max iterations"));

    DirichletBoundary(own, mapping, dof_handler, {0}).set_values(1.);
    u = 1;
    own.distribute(u);
    u.add(-1);
    check_at_most("boundary values", u.linfty_norm(), 1e-13);
  }

  void check_errors()
  {
    grow_to(0.7, 99);
    check_throws("a term on a face that is partly covered", "Refine that cell", [&] {
      Operator<double>(space(), Laplace().with_robin(internal_face_boundary_id, 1.));
    });
    for (const Cell &cell : dof_handler.active_cell_iterators())
      if (cell->is_locally_owned())
        cell->set_active_fe_index(1);
    check_throws("new cells with no DoFs yet", "distribute_dofs", [&] { space(); });
    const dealii::FESystem<dim> higher(dealii::FE_Q<dim>(5), n_components);
    dof_handler.distribute_dofs(dealii::hp::FECollection<dim>(elements[0], element, higher));
    check_throws("a second element", "(5)", [&] { space(); });
  }

private:
  bool is_exposed(const Cell &cell, const unsigned int face) const
  {
    if (cell->at_boundary(face))
      return false;
    const Cell other = cell->face(face)->has_children() ? cell->neighbor_child_on_subface(face, 0)
                                                        : Cell(cell->neighbor(face));
    return other->active_fe_index() == 0;
  }

  HostVector assembled(const HostVector &field, const std::vector<double> &by_cell,
                       const bool cools_surface) const
  {
    using namespace dealii;
    const UpdateFlags flags = update_values | update_gradients | update_JxW_values;
    const FiniteElement<dim> &used = dof_handler.get_fe(1);
    FEValues<dim> in_cell(mapping, used, QGauss<dim>(used.degree + 1), flags);
    FEFaceValues<dim> on_face(mapping, used, QGauss<dim - 1>(used.degree + 1), flags);
    std::vector<types::global_dof_index> dofs(used.n_dofs_per_cell());
    HostVector result(field.size()), local(dofs.size());
    const auto add = [&](const FEValuesBase<dim> &shapes, const double diffusion) {
      std::vector<double> values(shapes.n_quadrature_points);
      std::vector<Tensor<1, dim>> gradients(values.size());
      for (unsigned int c = 0; c < n_components; ++c) {
        shapes[FEValuesExtractors::Scalar(c)].get_function_values(field, values);
        shapes[FEValuesExtractors::Scalar(c)].get_function_gradients(field, gradients);
        for (unsigned int i = 0; i < dofs.size(); ++i)
          for (unsigned int q = 0;
               used.system_to_component_index(i).first == c && q < values.size(); ++q)
            local[i] += shapes.JxW(q) * (values[q] * shapes.shape_value(i, q) +
                                         diffusion * gradients[q] * shapes.shape_grad(i, q));
      }
    };
    for (const Cell &cell : dof_handler.active_cell_iterators()) {
      if (!cell->is_locally_owned() || cell->active_fe_index() == 0)
        continue;
      local = 0;
      in_cell.reinit(cell);
      add(in_cell, by_cell[cell->active_cell_index()]);
      for (const unsigned int face : cell->face_indices())
        if (cools_surface && is_exposed(cell, face)) {
          on_face.reinit(cell, face);
          add(on_face, 0);
        }
      cell->get_dof_indices(dofs);
      constraints.distribute_local_to_global(local, dofs, result);
    }
    sum_over_ranks(result, internal::communicator_of(*mesh));
    return result;
  }

  const Settings &settings;
  const std::unique_ptr<dealii::Triangulation<dim>> mesh;
  dealii::DoFHandler<dim> dof_handler;
  const unsigned int n_components;
  const dealii::FESystem<dim> element;
  const dealii::hp::FECollection<dim> elements;
  const dealii::MappingQ<dim> mapping{1};
  dealii::AffineConstraints<double> constraints;
};

template <int dim>
void run_checks(const Settings &settings)
{
  Body<dim> body(settings);
  if (settings.is("checks", "errors"))
    return body.check_errors();
  for (const double height : {0.3, 0.8}) {
    out() << "Up to " << height << std::endl;
    body.grow_to(height, settings.integer("global refinements"));
    body.compare(true);
  }
  out() << "Through the finest cells" << std::endl;
  body.grow_to(0.7, 99);
  body.compare(false);
}

void run_case(const Settings &settings)
{
  (settings.is("dimension", "3") ? run_checks<3> : run_checks<2>)(settings);
}

const Driver driver("inactive_cells", run_case);
} // namespace lobatto::testing::inactive_cells
