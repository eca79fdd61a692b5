#pragma once

#include <lobatto/csr_arrays.h>
#include <lobatto/deal_ii_versions.h>
#include <lobatto/vector.h>

#include <memory>

/// @cond
DEAL_II_NAMESPACE_OPEN
template <typename Number>
class SparseMatrix;
namespace TrilinosWrappers
{
class SparseMatrix;
}
DEAL_II_NAMESPACE_CLOSE
/// @endcond

namespace lobatto
{
/// The options of `SparseMatrix`.
struct SparseMatrixData
{
  /// Above 1, the matrix is stored in block CSR with this many rows to a block, and zeros fill its
  /// blocks. This suits components that are interleaved by node.
  unsigned int block_size = 1;

  /// The columns of a block, or 0 for square blocks.
  unsigned int block_width = 0;
};

/// The options of `SparseMatrix::equilibrate`.
struct EquilibrationData
{
  enum class Method {
    /// Ruiz's iteration, after which the largest magnitude in each row and column is 1.
    ruiz,
    /// The same, followed by steps that bring the sums of magnitudes to 1. It is slower and needs
    /// a square matrix, but undoes unrelated scalings of rows and columns more fully.
    ruiz_sums,
    /// |aᵢᵢ|^(-1/2) on both sides of a square matrix, which makes its diagonal ±1.
    jacobi
  };

  Method method = Method::ruiz;

  /// Ruiz's iteration stops when all rows and columns are this close to 1,
  double tolerance = 1e-3;

  /// or after this many steps.
  unsigned int max_steps = 50;
};

/// The factors L and R with which a matrix A became L A R. To solve A x = b, solve
/// (L A R) y = L b; then x = R y.
template <typename Number>
struct ScalingFactors
{
  Vector<Number> left, right;
};

/// An assembled matrix in a device's memory, square or rectangular, in CSR or block CSR.
///
/// Vector arguments are `Vector`s from `initialize_…_vector`, or any deal.II vectors that
/// `Vector::copy_from` takes. All calls that compute are collective, and one that throws leaves the
/// matrix as it was. A copy has its own values and shares the pattern.
template <typename Number>
class SparseMatrix : public internal::Subscriptor
{
public:
  using AdditionalData = SparseMatrixData;
  using value_type = Number;
  using size_type = dealii::types::global_dof_index;

  SparseMatrix() = default;

  /// Belongs to the calling rank alone.
  template <typename OtherNumber>
  SparseMatrix(const Device &device, const dealii::SparseMatrix<OtherNumber> &matrix,
               const AdditionalData &data = {});

  /// Has the partition of `matrix`.
  SparseMatrix(const Device &device, const dealii::TrilinosWrappers::SparseMatrix &matrix,
               const AdditionalData &data = {});

  /// Belongs to the calling rank alone. Arrays that have blocks already need no `data`.
  template <typename Integer>
  SparseMatrix(const Device &device, const CsrArrays<Number, Integer> &arrays,
               const AdditionalData &data = {});

  SparseMatrix(const SparseMatrix &other);
  SparseMatrix(SparseMatrix &&other) noexcept = default;
  SparseMatrix &operator=(const SparseMatrix &other);
  SparseMatrix &operator=(SparseMatrix &&other) noexcept = default;
  ~SparseMatrix() override = default;

  /// Takes new values from a source of the constructors, which has the same pattern. Unlike an
  /// assignment, this reaches the preconditioners of the matrix at their next `update()`.
  template <typename Source>
  void copy_from(const Source &source)
  {
    SparseMatrix(device(), source, block_shape()).scale_into(*this, nullptr, nullptr);
  }

  /// Overwrites a matrix of the same size and partition, whose pattern holds all nonzero entries.
  template <typename OtherNumber>
  void copy_to(dealii::SparseMatrix<OtherNumber> &matrix) const;
  void copy_to(dealii::TrilinosWrappers::SparseMatrix &matrix) const;

  /// This rank's rows as they are stored, with global columns. Not collective.
  template <typename Integer>
  void copy_to(CsrArrays<Number, Integer> &arrays) const;

  size_type m() const;
  size_type n() const;

  /// The stored entries of all ranks, with the zeros that fill blocks.
  std::size_t n_nonzero_elements() const;

  /// Gives `vector` an entry for each row.
  template <typename AnyVector>
  void initialize_range_vector(AnyVector &vector) const
  {
    initialize(range_layout(), vector);
  }

  /// Gives `vector` an entry for each column.
  template <typename AnyVector>
  void initialize_domain_vector(AnyVector &vector) const
  {
    initialize(domain_layout(), vector);
  }

  /// Both at once, for a square matrix.
  template <typename AnyVector>
  void initialize_dof_vector(AnyVector &vector) const
  {
    initialize(square_layout(), vector);
  }

  void vmult(Vector<Number> &dst, const Vector<Number> &src) const;

  template <typename HostVector>
  void vmult(HostVector &dst, const HostVector &src) const;

  /// The product with the transpose. It adds its terms in any order, and is slower than `vmult`.
  void Tvmult(Vector<Number> &dst, const Vector<Number> &src) const;

  template <typename HostVector>
  void Tvmult(HostVector &dst, const HostVector &src) const;

  /// aᵢⱼ becomes leftᵢ aᵢⱼ.
  template <typename Left>
  void scale_rows(const Left &left)
  {
    scale_rows(left, *this);
  }

  /// aᵢⱼ becomes aᵢⱼ rightⱼ.
  template <typename Right>
  void scale_columns(const Right &right)
  {
    scale_columns(right, *this);
  }

  /// aᵢⱼ becomes leftᵢ aᵢⱼ rightⱼ, in one pass. Equal factors keep a matrix exactly symmetric.
  template <typename Left, typename Right>
  void scale(const Left &left, const Right &right)
  {
    scale(left, right, *this);
  }

  // The same into `result`, which is empty or has the same pattern.

  template <typename Left>
  void scale_rows(const Left &left, SparseMatrix &result) const
  {
    scale_into(result, &row_values(left), nullptr);
  }

  template <typename Right>
  void scale_columns(const Right &right, SparseMatrix &result) const
  {
    scale_into(result, nullptr, &column_values(right));
  }

  template <typename Left, typename Right>
  void scale(const Left &left, const Right &right, SparseMatrix &result) const
  {
    scale_into(result, &row_values(left), &column_values(right));
  }

  /// Scales the matrix so that its rows and columns are of one size. A symmetric matrix stays
  /// symmetric. Under Ruiz's iteration a row or column of zeros gets the factor 1.
  ScalingFactors<Number> equilibrate(const EquilibrationData &data = {});

private:
  friend struct internal::Access;

  using Layout = std::shared_ptr<const internal::VectorLayout>;

  internal::AssembledMatrix<Number> &assembled() const;
  const std::shared_ptr<internal::AssembledMatrix<Number>> &system_matrix() const;
  Device device() const;
  AdditionalData block_shape() const;
  const Layout &range_layout() const;
  const Layout &domain_layout() const;
  const Layout &square_layout() const;
  void scale_into(SparseMatrix &result, const Vector<Number> *left,
                  const Vector<Number> *right) const;

  template <typename AnyVector>
  static void initialize(const Layout &layout, AnyVector &vector);

  template <typename HostVector>
  static const Vector<Number> &on_device(const HostVector &vector, const Layout &layout,
                                         Vector<Number> &copy);

  static const Vector<Number> &on_device(const Vector<Number> &vector, const Layout & /*layout*/,
                                         Vector<Number> & /*copy*/)
  {
    return vector;
  }

  template <typename AnyVector>
  const Vector<Number> &row_values(const AnyVector &vector) const
  {
    return on_device(vector, range_layout(), range_copy);
  }

  template <typename AnyVector>
  const Vector<Number> &column_values(const AnyVector &vector) const
  {
    return on_device(vector, domain_layout(), domain_copy);
  }

  std::shared_ptr<internal::AssembledMatrix<Number>> shared;
  mutable Vector<Number> range_copy, domain_copy;
};
} // namespace lobatto
