#pragma once

#include <lobatto/device.h>

#include <deal.II/base/index_set.h>

#include <deal.II/lac/vector_operation.h>

#include <mpi.h>

#include <memory>

namespace lobatto
{
class Space;
template <typename Number>
class OperatorBlock;
template <typename Number>
class SparseMatrix;

/// A distributed vector in a device's memory, in the order of its space.
///
/// It has no element access and no ghost entries: move values with `copy_from` and `copy_to`. It
/// works in deal.II's Krylov solvers. Norms and products are summed in double. They are collective,
/// and so are `reinit`, construction from a space, and a copy into a vector of another space.
template <typename Number>
class Vector
{
public:
  using value_type = Number;
  using real_type = Number;
  using size_type = dealii::types::global_dof_index;

  Vector() = default;

  /// A vector of zeros.
  explicit Vector(const Space &space);

  Vector(const Vector &other);
  Vector(Vector &&other) noexcept;
  ~Vector();

  /// Takes the space of `other` too.
  Vector &operator=(const Vector &other);
  Vector &operator=(Vector &&other) noexcept;

  /// Converts between float and double.
  template <typename OtherNumber>
  Vector &operator=(const Vector<OtherNumber> &other);

  /// Sets every entry.
  Vector &operator=(Number value);

  void reinit(const Space &space);

  template <typename OtherNumber>
  void reinit(const Vector<OtherNumber> &other, bool omit_zeroing_entries = false);

  void swap(Vector &other) noexcept;
  friend void swap(Vector &u, Vector &v) noexcept { u.swap(v); }

  /// Copies the locally owned entries of a `dealii::Vector`, a
  /// `LinearAlgebra::distributed::Vector`, or a Trilinos or PETSc `MPI::Vector`, ghosted or not; or
  /// of the `BlockVector` of one of those. Collective on a shared device.
  template <typename HostVector>
  void copy_from(const HostVector &source);

  /// Copies into one of the vectors that `copy_from` takes, which already has the right size. Ghost
  /// entries that were valid stay valid, and a `dealii::Vector` gets all entries. Collective.
  template <typename HostVector>
  void copy_to(HostVector &destination) const;

  size_type size() const;
  size_type locally_owned_size() const;
  dealii::IndexSet locally_owned_elements() const;
  MPI_Comm get_mpi_communicator() const;

  /// Bytes on the device.
  std::size_t memory_consumption() const;

  Vector &operator*=(Number factor);
  Vector &operator/=(Number factor);
  Vector &operator+=(const Vector &v);
  Vector &operator-=(const Vector &v);

  /// Adds `a` to every entry.
  void add(Number a);
  /// this += a v
  void add(Number a, const Vector &v);
  /// this += a v + b w
  void add(Number a, const Vector &v, Number b, const Vector &w);
  /// this = s this + v
  void sadd(Number s, const Vector &v);
  /// this = s this + a v
  void sadd(Number s, Number a, const Vector &v);
  /// this = a v
  void equ(Number a, const Vector &v);
  /// Multiplies entry by entry.
  void scale(const Vector &factors);

  Number operator*(const Vector &v) const;
  /// this += a v, then returns this · w.
  Number add_and_dot(Number a, const Vector &v, const Vector &w);
  Number mean_value() const;
  Number l1_norm() const;
  Number l2_norm() const;
  Number norm_sqr() const;
  Number linfty_norm() const;
  bool all_zero() const;

  /// Does nothing, since no entry of another rank can be written. deal.II's solvers ask for it.
  void compress(dealii::VectorOperation::values /*operation*/) {}

  /// The locally owned entries in the device's memory, in the order of the space. On a GPU, work on
  /// CUDA's legacy default stream is ordered with Lobatto's. On a shared device the leading rank
  /// has the entries of all that share it, `memory_consumption()` bytes, and the others have null.
  Number *data() { return values; }
  const Number *data() const { return values; }

private:
  friend struct internal::Access;

  void allocate(const std::shared_ptr<const internal::VectorLayout> &wanted,
                bool omit_zeroing_entries);
  void fit_to(const std::shared_ptr<const internal::VectorLayout> &wanted);

  std::shared_ptr<const internal::VectorLayout> layout;
  Number *values = nullptr;
};
} // namespace lobatto

/// @cond
DEAL_II_NAMESPACE_OPEN
namespace internal::LinearOperatorImplementation
{
template <typename>
class ReinitHelper;

/// Tells `linear_operator` how to make vectors: a size alone does not name a space.
template <typename Number>
class ReinitHelper<lobatto::Vector<Number>>
{
public:
  template <typename Matrix>
  static void reinit_range_vector(const Matrix &matrix, lobatto::Vector<Number> &vector,
                                  bool /*omit_zeroing_entries*/)
  {
    matrix.initialize_dof_vector(vector);
  }

  template <typename Other>
  static void reinit_range_vector(const lobatto::SparseMatrix<Other> &matrix,
                                  lobatto::Vector<Number> &vector, bool /*omit_zeroing_entries*/)
  {
    matrix.initialize_range_vector(vector);
  }

  template <typename Other>
  static void reinit_domain_vector(const lobatto::SparseMatrix<Other> &matrix,
                                   lobatto::Vector<Number> &vector, bool /*omit_zeroing_entries*/)
  {
    matrix.initialize_domain_vector(vector);
  }

  static void reinit_range_vector(const lobatto::OperatorBlock<Number> &block,
                                  lobatto::Vector<Number> &vector, bool /*omit_zeroing_entries*/)
  {
    block.initialize_range_vector(vector);
  }

  static void reinit_domain_vector(const lobatto::OperatorBlock<Number> &block,
                                   lobatto::Vector<Number> &vector, bool /*omit_zeroing_entries*/)
  {
    block.initialize_domain_vector(vector);
  }

  template <typename Matrix>
  static void reinit_domain_vector(const Matrix &matrix, lobatto::Vector<Number> &vector,
                                   bool /*omit_zeroing_entries*/)
  {
    matrix.initialize_dof_vector(vector);
  }
};
} // namespace internal::LinearOperatorImplementation
DEAL_II_NAMESPACE_CLOSE
/// @endcond
