// Copies between Lobatto's sparse matrices and those on the host.

#include <lobatto/sparse_matrix.h>

#include "algebra/gathering.h"
#include "api/handles.h"
#include "api/shared_device.h"
#include "deal_ii/index_sets.h"
#include "sparse/assembled_matrix.h"
#include "sparse/shared_rows.h"

#include <deal.II/lac/sparse_matrix.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace lobatto
{
using namespace internal;

namespace
{
using TrilinosMatrix = dealii::TrilinosWrappers::SparseMatrix;

struct Partition
{
  dealii::IndexSet rows, columns;
  MPI_Comm communicator;
};

Partition on_one_rank(const Size m, const Size n)
{
  return {dealii::complete_index_set(m), dealii::complete_index_set(n), MPI_COMM_SELF};
}

template <typename Number>
Partition partition_of(const dealii::SparseMatrix<Number> &matrix)
{
  return matrix.empty() ? on_one_rank(0, 0) : on_one_rank(matrix.m(), matrix.n());
}

Partition partition_of(const TrilinosMatrix &matrix)
{
  return {matrix.locally_owned_range_indices(), matrix.locally_owned_domain_indices(),
          matrix.get_mpi_communicator()};
}

template <typename Number>
Size row_length(const dealii::SparseMatrix<Number> &matrix, const Size row)
{
  return matrix.get_row_length(row);
}

Size row_length(const TrilinosMatrix &matrix, const Size row)
{
  return matrix.row_length(row);
}

template <typename Number>
void require_compressed(const dealii::SparseMatrix<Number> &matrix)
{
  require(matrix.empty() || matrix.get_sparsity_pattern().is_compressed(),
          "The pattern of the deal.II matrix is not compressed. Call compress() on the "
          "SparsityPattern, and then reinit the matrix.");
}

void require_compressed(const TrilinosMatrix &matrix)
{
  require(matrix.trilinos_matrix().Filled(),
          "The Trilinos matrix is still being filled. Call compress on it first.");
}

/// Throws if the type `To` would make an entry infinite, or lose a whole row.
template <typename To, typename From>
void require_range(const HostRows<From> &host, const dealii::IndexSet &rows)
{
  if constexpr (sizeof(To) < sizeof(From)) {
    std::vector<From> largest(rows.n_elements());
    visit_entries(host, [&](const Size row, GlobalIndex /*column*/, const From value) {
      if (std::isfinite(value))
        largest[row] = std::max(largest[row], std::abs(value));
    });
    for (Size row = 0; row < largest.size(); ++row)
      if (largest[row] > std::numeric_limits<To>::max() ||
          (largest[row] > 0 && largest[row] < std::numeric_limits<To>::min()))
        fail("Row ", rows.nth_index_in_set(row), " does not fit into float: its largest entry is ",
             largest[row], ". Use double, or scale the matrix first.");
  }
}

template <typename HostMatrix>
auto read_rows(const HostMatrix &matrix, const Partition &partition)
{
  require_compressed(matrix);
  HostRows<typename HostMatrix::value_type> host{partition.columns.size()};
  for (const auto row : partition.rows) {
    // A Trilinos iterator that passes the end of a row searches for the next, and copies it.
    if (const Size length = row_length(matrix, row); length > 0) {
      auto entry = matrix.begin(row);
      for (Size k = 0; k < length; ++k) {
        if (k > 0)
          ++entry;
        host.columns.push_back(entry->column());
        host.values.push_back(entry->value());
      }
    }
    host.row_starts.push_back(host.columns.size());
  }
  return host;
}

template <typename Number>
std::shared_ptr<AssembledMatrix<Number>>
upload_matrix(const Device &device, const Partition &partition, HostRows<Number> host,
              const SparseMatrixData &data)
{
  const Placement place(device, partition.communicator);
  const Communicator &communicator = place.ranks;
  const unsigned int width = data.block_width > 0 ? data.block_width : data.block_size;
  const bool has_shape = host.block_height == data.block_size && host.block_width == width;
  if (!has_shape && (data.block_size != 1 || width != 1))
    communicator.agree([&] { host = gather_blocks(host, data.block_size, width); });
  const auto layout = [&](const dealii::IndexSet &set) {
    const OwnedNames own = communicator.agree_on([&] { return names_of(set); });
    OwnedNames stored =
        communicator.crew() != nullptr ? Gathering(communicator).names_on_host(own) : own;
    if (communicator.crew() != nullptr && !communicator.crew()->leads())
      stored = {};
    return std::make_shared<const VectorLayout>(place.backend, communicator, stored,
                                                Buffer<Index>(), own);
  };
  // Two statements, since all ranks must make these collective calls in one order.
  const auto range = layout(partition.rows);
  const auto domain = layout(partition.columns);
  host = rows_to_leader(communicator, std::move(host));
  auto matrix = std::make_shared<AssembledMatrix<Number>>(
      std::make_shared<const SparsePattern>(range, domain, host));
  range->backend().upload(matrix->values.data(), host.values.data(),
                          sizeof(Number) * host.values.size());
  return matrix;
}

template <typename Number, typename HostMatrix>
std::shared_ptr<AssembledMatrix<Number>>
upload_matrix(const Device &device, const HostMatrix &matrix, const SparseMatrixData &data)
{
  const Partition partition = partition_of(matrix);
  require(partition.rows.size() > 0, "The deal.II matrix is empty.");
  HostRows<Number> host = Communicator(partition.communicator).agree_on([&] {
    auto given = read_rows(matrix, partition);
    require_range<Number>(given, partition.rows);
    if constexpr (std::is_same_v<Number, typename HostMatrix::value_type>)
      return given;
    else
      return HostRows<Number>{given.n_columns,
                              std::move(given.row_starts),
                              std::move(given.columns),
                              {given.values.begin(), given.values.end()}};
  });
  return upload_matrix(device, partition, std::move(host), data);
}

/// Puts the entries of `source` into the pattern of `target`, whose columns it sorts.
template <typename Number, typename HostNumber>
void fit_into(HostRows<HostNumber> &target, const HostRows<Number> &source,
              const dealii::IndexSet &rows)
{
  GlobalIndex *columns = target.columns.data();
  for (Size row = 0; row < rows.n_elements(); ++row)
    std::sort(columns + target.row_starts[row], columns + target.row_starts[row + 1]);
  std::fill(target.values.begin(), target.values.end(), 0);
  visit_entries(source, [&](const Size row, const GlobalIndex column, const Number value) {
    GlobalIndex *end = columns + target.row_starts[row + 1];
    const GlobalIndex *found = std::lower_bound(columns + target.row_starts[row], end, column);
    if (found != end && *found == column)
      target.values[found - columns] = static_cast<HostNumber>(value);
    else if (value != 0)
      fail("The pattern of the deal.II matrix lacks entry (", rows.nth_index_in_set(row), ", ",
           column, ").");
  });
}

/// Those that this rank has in the user's program.
template <typename Number>
HostRows<Number> own_rows(const AssembledMatrix<Number> &matrix)
{
  HostRows<Number> stored;
  matrix.range->communicator.agree_if_shared([&] { stored = matrix.download(); });
  return rows_from_leader(*matrix.range, std::move(stored));
}

template <typename Number, typename HostMatrix>
void download_matrix(const AssembledMatrix<Number> &source, HostMatrix &matrix)
{
  using HostNumber = typename HostMatrix::value_type;
  const SparsePattern &pattern = *source.pattern;
  const Partition partition = partition_of(matrix);
  const HostRows<Number> entries = own_rows(source);
  HostRows<HostNumber> host;
  pattern.communicator().agree([&] {
    require(partition.rows.size() == pattern.range->size &&
                partition.columns.size() == pattern.domain->size,
            "The deal.II matrix is ", partition.rows.size(), " x ", partition.columns.size(),
            ", not ", pattern.range->size, " x ", pattern.domain->size, ".");
    require(partition.rows == owned_set(*pattern.range),
            "The rows of the deal.II matrix are partitioned in another way.");
    host = read_rows(matrix, partition);
    require_range<HostNumber>(entries, partition.rows);
    fit_into(host, entries, partition.rows);
  });

  const std::vector<dealii::types::global_dof_index> columns(host.columns.begin(),
                                                             host.columns.end());
  const GlobalIndex *start = host.row_starts.data();
  for (const auto row : partition.rows) {
    if (start[1] > start[0])
      matrix.set(row, start[1] - start[0], &columns[*start], &host.values[*start], false);
    ++start;
  }
  matrix.compress(dealii::VectorOperation::insert);
}
} // namespace

template <typename Number>
template <typename OtherNumber>
SparseMatrix<Number>::SparseMatrix(const Device &device,
                                   const dealii::SparseMatrix<OtherNumber> &matrix,
                                   const AdditionalData &data)
    : shared(upload_matrix<Number>(device, matrix, data))
{
}

template <typename Number>
SparseMatrix<Number>::SparseMatrix(const Device &device, const TrilinosMatrix &matrix,
                                   const AdditionalData &data)
    : shared(upload_matrix<Number>(device, matrix, data))
{
}

template <typename Number>
template <typename Integer>
SparseMatrix<Number>::SparseMatrix(const Device &device, const CsrArrays<Number, Integer> &arrays,
                                   const AdditionalData &data)
{
  HostRows<Number> host = convert_indices<GlobalIndex>(arrays);
  check_structure(host);
  const Partition partition = on_one_rank((host.row_starts.size() - 1) * host.block_height,
                                          host.n_columns * host.block_width);
  shared = upload_matrix(device, partition, std::move(host), data);
}

template <typename Number>
template <typename OtherNumber>
void SparseMatrix<Number>::copy_to(dealii::SparseMatrix<OtherNumber> &matrix) const
{
  download_matrix(assembled(), matrix);
}

template <typename Number>
void SparseMatrix<Number>::copy_to(TrilinosMatrix &matrix) const
{
  download_matrix(assembled(), matrix);
}

template <typename Number>
template <typename Integer>
void SparseMatrix<Number>::copy_to(CsrArrays<Number, Integer> &arrays) const
{
  arrays = convert_indices<Integer>(own_rows(assembled()));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOBATTO_INSTANTIATE_IN(Number, ...)                                                        \
  template SparseMatrix<Number>::SparseMatrix(const Device &, const __VA_ARGS__ &,                 \
                                              const AdditionalData &);                             \
  template void SparseMatrix<Number>::copy_to(__VA_ARGS__ &) const;

#define LOBATTO_INSTANTIATE(Number)                                                                \
  LOBATTO_INSTANTIATE_IN(Number, dealii::SparseMatrix<float>)                                      \
  LOBATTO_INSTANTIATE_IN(Number, dealii::SparseMatrix<double>)                                     \
  LOBATTO_INSTANTIATE_IN(Number, TrilinosMatrix)                                                   \
  LOBATTO_INSTANTIATE_IN(Number, CsrArrays<Number, int>)                                           \
  LOBATTO_INSTANTIATE_IN(Number, CsrArrays<Number, unsigned int>)                                  \
  LOBATTO_INSTANTIATE_IN(Number, CsrArrays<Number, long>)                                          \
  LOBATTO_INSTANTIATE_IN(Number, CsrArrays<Number, unsigned long>)                                 \
  LOBATTO_INSTANTIATE_IN(Number, CsrArrays<Number, long long>)                                     \
  LOBATTO_INSTANTIATE_IN(Number, CsrArrays<Number, unsigned long long>)
// NOLINTEND(bugprone-macro-parentheses)

LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE_IN
#undef LOBATTO_INSTANTIATE
} // namespace lobatto
