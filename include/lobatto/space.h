#pragma once

#include <lobatto/device.h>

#include <deal.II/base/index_set.h>
#include <deal.II/base/quadrature.h>

#include <mpi.h>

#include <memory>

/// @cond
DEAL_II_NAMESPACE_OPEN
template <typename Number>
class AffineConstraints;
DEAL_II_NAMESPACE_CLOSE
/// @endcond

#include <deal.II/dofs/dof_handler.h>

#include <deal.II/fe/mapping.h>

namespace lobatto
{
template <typename Number>
class Vector;

/// A finite-element space on a device: DoF layout, geometry, constraints and ghost exchange.
///
/// A cheap shared handle. It copies all that it needs, so the mapping and the constraints may go
/// away. Once the mesh is refined or cleared, operators on the space throw. Renumbering the DoFs
/// needs a new space too, and is not noticed. Spaces on the same DoFs and device share vectors,
/// whatever their mappings, constraints and quadratures.
class Space
{
public:
  /// Integrates with `QGauss<1>(degree + 1)`. Collective.
  ///
  /// The element is `FE_Q` of degree 1 to 10, or an `FESystem` that starts with one and goes on
  /// with `FE_Q`, `FE_DGQ` or `FE_DGP` of any degrees. Or the space is discontinuous: one or more
  /// copies of an `FE_DGQ` of degree 0 to 10, or of a class derived from it, with no constraints.
  /// Cells may have `FE_Nothing` instead. The DoFs were distributed after the last refinement, and
  /// the constraints are closed.
  template <int dim>
  Space(const Device &device, const dealii::Mapping<dim> &mapping,
        const dealii::DoFHandler<dim> &dof_handler,
        const dealii::AffineConstraints<double> &constraints);

  /// Integrates with the tensor product of `quadrature`, of at most 16 points. Collective.
  template <int dim>
  Space(const Device &device, const dealii::Mapping<dim> &mapping,
        const dealii::DoFHandler<dim> &dof_handler,
        const dealii::AffineConstraints<double> &constraints,
        const dealii::Quadrature<1> &quadrature);

  /// The space of one level's cells and DoFs, after `distribute_mg_dofs`. Collective.
  ///
  /// The constraints are in the level's numbering. A level with refinement edges is refused. Data
  /// for each cell goes by `index()`, where other spaces use `active_cell_index()`.
  template <int dim>
  Space(const Device &device, const dealii::Mapping<dim> &mapping,
        const dealii::DoFHandler<dim> &dof_handler, unsigned int level,
        const dealii::AffineConstraints<double> &constraints);

  /// A level's space with a quadrature of one's own. Collective.
  template <int dim>
  Space(const Device &device, const dealii::Mapping<dim> &mapping,
        const dealii::DoFHandler<dim> &dof_handler, unsigned int level,
        const dealii::AffineConstraints<double> &constraints,
        const dealii::Quadrature<1> &quadrature);

  const Device &device() const;
  MPI_Comm get_mpi_communicator() const;
  unsigned int dimension() const;
  /// The highest.
  unsigned int degree() const;
  unsigned int n_components() const;
  dealii::types::global_dof_index n_dofs() const;

  /// Sets the constrained entries from the free ones and the inhomogeneities, on the device, as
  /// `AffineConstraints::distribute` does. Collective.
  template <typename Number>
  void distribute(Vector<Number> &field) const;

  /// Sets the constrained entries to zero. Collective.
  template <typename Number>
  void set_zero(Vector<Number> &vector) const;

  /// The space of some components, such as the velocity. Its DoFs keep their order on each rank,
  /// and so are numbered like a block after `DoFRenumbering::component_wise`. It has the present
  /// boundary values. Throws if a constraint ties these components to others. Collective.
  Space subspace(unsigned int first_component, unsigned int n_components) const;

  /// On a subspace: copies its entries out of a vector of the space that it came from.
  template <typename Number>
  void extract(Vector<Number> &part, const Vector<Number> &whole) const;

  /// The reverse. The other entries of `whole` stay.
  template <typename Number>
  void insert(Vector<Number> &whole, const Vector<Number> &part) const;

  /// How this rank's cells are handled, which decides the speed. On a shared device the leading
  /// rank counts those of all that share it.
  struct CellCounts
  {
    /// Boxes, however they are turned.
    std::size_t cartesian = 0;
    std::size_t affine = 0;
    std::size_t multilinear = 0;
    std::size_t curved = 0;
    /// Cells of a uniformly refined block that is run as one element.
    std::size_t in_bricks = 0;
    /// Cells whose hanging nodes are resolved inside the kernels.
    std::size_t with_hanging_nodes = 0;
    /// Cells with constraints that take the general sparse path.
    std::size_t with_general_constraints = 0;

    // Two reasons to be outside bricks.

    /// Cells of the coarse mesh.
    std::size_t unrefined = 0;
    /// Cells of a block that a constraint or the mapping keeps from being one element.
    std::size_t in_broken_bricks = 0;
  };
  CellCounts cell_counts() const;

private:
  friend struct internal::Access;

  Device home;
  std::shared_ptr<const internal::FunctionSpace> shared;
};
} // namespace lobatto
