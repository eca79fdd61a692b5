#pragma once

#include "support/discretization.h"

#include <lobatto/operator.h>

#include <deal.II/lac/sparse_matrix.h>
#include <deal.II/lac/sparsity_pattern.h>

namespace lobatto::testing
{
/// What deal.II assembles. The matrix has the global size, and the terms of this rank's cells.
struct AssembledSystem
{
  dealii::SparsityPattern pattern;
  dealii::SparseMatrix<double> matrix;
  HostVector right_hand_side;
};

struct PointMapKind
{
  bool gradient;
  bool weighted;
};

/// A case of any dimension: the input for Lobatto, and deal.II's results for it. All is collective.
class Problem
{
public:
  static std::unique_ptr<Problem> create(const Settings &settings);

  Problem(const Problem &) = delete;
  Problem &operator=(const Problem &) = delete;
  virtual ~Problem() = default;

  const Settings &settings() const { return current_settings; }
  virtual const Space &space() const = 0;
  virtual Physics physics() const = 0;
  virtual Load load() const = 0;
  virtual const dealii::AffineConstraints<double> &constraints() const = 0;
  virtual const dealii::IndexSet &owned_dofs() const = 0;
  virtual const dealii::IndexSet &relevant_dofs() const = 0;
  virtual std::size_t n_cells() const = 0;

  /// Changes a parameter of the equation. `space()` stays.
  virtual void change_equation(const std::string &parameter, const std::string &value) = 0;

  /// Changes the inhomogeneities of `constraints()` and hands them on through `load()`.
  virtual void change_boundary_values() = 0;

  /// The same mesh and DoFs with another quadrature, and with no constraints.
  virtual Space make_second_space() const = 0;

  virtual const AssembledSystem &system() const = 0;
  /// Integrates the physics for the field as it is, cell by cell, and condenses.
  virtual HostVector residual(const HostVector &field) const = 0;
  virtual std::vector<double> to_points(const HostVector &field, PointMapKind kind) const = 0;
  virtual HostVector from_points(const std::vector<double> &numbers, PointMapKind kind) const = 0;

  MPI_Comm communicator() const { return space().get_mpi_communicator(); }
  unsigned int n_dofs() const { return constrained.size(); }
  bool is_constrained(const unsigned int dof) const { return constrained[dof] != 0; }

  /// Entries in [-1, 1), on constrained DoFs too.
  HostVector random_vector(unsigned int seed) const;

  /// `free_entries` with its constrained entries replaced.
  HostVector merge(HostVector free_entries, const HostVector &constrained_entries) const;
  HostVector free_part(const HostVector &vector) const;

  /// The assembled matrix on free rows, and the identity on the others.
  HostVector product(const HostVector &x) const;
  HostVector diagonal() const;

  /// `product` with no matrix, for cases that are too large to assemble.
  HostVector product_by_cells(const HostVector &x) const;

  /// Prints the numbers of cells, DoFs and constraints.
  void describe() const;

protected:
  explicit Problem(Settings settings) : current_settings(std::move(settings)) {}

  Settings current_settings;
  HostVector constrained;
};
} // namespace lobatto::testing
