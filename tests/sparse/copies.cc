// Matrices go from deal.II and Trilinos to the device, are multiplied and scaled there, and come
// back. Entries are small whole numbers, so results are exact.

#include <lobatto/sparse_matrix.h>

#include "emulation/device_under_test.h"
#include "host_matrices.h"
#include "support/driver.h"

#include <deal.II/lac/sparse_matrix.h>
#include <deal.II/lac/vector.h>

namespace lobatto::testing::sparse_copies
{
using dealii::IndexSet;

double left_factor(const unsigned int i)
{
  return 2 + i % 5;
}

double right_factor(const unsigned int j)
{
  return 1 + j % 7;
}

double full(const unsigned int i, const unsigned int j)
{
  return 1 + 6 * i + j;
}

/// Not symmetric, with empty rows, and with gaps in its blocks and on its diagonal.
double scattered(const unsigned int i, const unsigned int j)
{
  return i % 11 == 3 || (7 * i + 3 * j + i * j) % 5 > 1 ? 0 : 1 + (i + 2 * j) % 9;
}

/// Tiles far from a rank's borders need no column of another rank.
double banded(const unsigned int i, const unsigned int j)
{
  return i < j + 20 && j < i + 20 ? scattered(i, j) : 0;
}

Entries scaled(const Entries &entries)
{
  return
      [=](const auto i, const auto j) { return left_factor(i) * entries(i, j) * right_factor(j); };
}

template <typename Matrix>
bool holds(const Matrix &matrix, const IndexSet &rows, const Entries &entries)
{
  for (const auto i : rows)
    for (unsigned int j = 0; j < matrix.n(); ++j)
      if (matrix.el(i, j) != entries(i, j))
        return false;
  return true;
}

template <typename Number>
void test_trilinos(const std::string &name, const IndexSet &rows, const IndexSet &columns,
                   const Entries &entries, const lobatto::SparseMatrixData &data = {})
{
  TrilinosMatrix host;
  assemble(host, rows, columns, entries);
  lobatto::SparseMatrix<Number> matrix(device_under_test(), host, data);

  const TrilinosVector left = make_vector(rows, left_factor);
  const TrilinosVector right = make_vector(columns, right_factor);
  TrilinosVector expected = left, actual = left;
  host.vmult(expected, right);
  matrix.vmult(actual, right);
  report(name + ", product equals Trilinos's", (actual -= expected).l1_norm() == 0);
  TrilinosVector expected_back = right, back = right;
  host.Tvmult(expected_back, left);
  matrix.Tvmult(back, left);
  report(name + ", and so does that of the transpose", (back -= expected_back).l1_norm() == 0);

  matrix.scale(left, right);
  matrix.copy_to(host);
  report(name + ", scaled entries are l a r", holds(host, rows, scaled(entries)));
}

void test_serial(const std::string &name, const unsigned int m, const unsigned int n,
                 const lobatto::SparseMatrixData &data = {})
{
  dealii::DynamicSparsityPattern entries(m, n);
  find_pattern(entries, scattered);
  dealii::SparsityPattern pattern;
  pattern.copy_from(entries);
  dealii::SparseMatrix<double> host(pattern);
  fill(host, dealii::complete_index_set(m), scattered);
  lobatto::SparseMatrix<double> matrix(device_under_test(), host, data);

  dealii::Vector<double> left(m), right(n), expected(m), actual(m);
  for (unsigned int i = 0; i < m; ++i)
    left[i] = left_factor(i);
  for (unsigned int j = 0; j < n; ++j)
    right[j] = right_factor(j);
  host.vmult(expected, right);
  matrix.vmult(actual, right);
  report(name + ", product equals deal.II's", actual == expected);

  matrix.scale_rows(left);
  matrix.scale_columns(right);
  matrix.copy_to(host);
  report(name + ", scaled entries are l a r",
         holds(host, dealii::complete_index_set(m), scaled(scattered)));
}

/// Every column has its largest entry in the last row, which most ranks do not own.
void test_ruiz_across_ranks()
{
  const IndexSet rows = deal_out(6, 2), columns = deal_out(9, 3);
  TrilinosMatrix host;
  assemble(host, rows, columns,
           [](const auto i, const auto j) { return std::pow(2. + j, 3. * i); });
  lobatto::SparseMatrix<double> matrix(device_under_test(), host);
  matrix.equilibrate();
  matrix.copy_to(host);
  std::vector<double> maxima(6 + 9);
  for (const auto i : rows)
    for (unsigned int j = 0; j < 9; ++j)
      for (const auto k : {std::size_t(i), std::size_t(6 + j)})
        maxima[k] = std::max(maxima[k], host.el(i, j));
  dealii::Utilities::MPI::max(maxima, MPI_COMM_WORLD, maxima);
  report("Ruiz, all rows and columns reach 1",
         std::all_of(maxima.begin(), maxima.end(),
                     [](const double x) { return std::abs(x - 1) < 1e-3; }));
}

void test_refusals()
{
  const IndexSet owned = deal_out(6, 2);
  const Entries gap = [](const auto i, const auto j) { return i == 3 && j == 3 ? 0 : full(i, j); };
  TrilinosMatrix with_gap, without_gap, smaller;
  assemble(with_gap, owned, owned, gap);
  assemble(without_gap, owned, owned, full);
  assemble(smaller, deal_out(4, 2), owned, full);

  lobatto::SparseMatrix<double> matrix(device_under_test(), with_gap);
  report_refusal([&] { matrix.equilibrate({lobatto::EquilibrationData::Method::jacobi}); });
  report_refusal([&] { matrix.copy_to(smaller); });
  report_refusal(
      [&] { lobatto::SparseMatrix<double>(device_under_test(), without_gap).copy_to(with_gap); });
  TrilinosMatrix unfinished(owned, MPI_COMM_WORLD, 1);
  report_refusal([&] { return lobatto::SparseMatrix<double>(device_under_test(), unfinished); });
  matrix.copy_to(without_gap);
  report("The matrices are as they were",
         holds(with_gap, owned, gap) && holds(without_gap, owned, gap));
}

void run()
{
  test_trilinos<double>("4 x 6", deal_out(4, 2), deal_out(6, 3), full);
  test_trilinos<double>("Banded", deal_out(600, 200), deal_out(600, 200), banded);
  test_trilinos<float>("Float", deal_out(60, 20), deal_out(60, 25), scattered);
  test_trilinos<double>("Blocks of 2 x 3", deal_out(40, 4), deal_out(90, 6), scattered, {2, 3});
  test_serial("Diagonal first", 30, 30);
  test_serial("Rectangular, in blocks", 20, 33, {2, 3});
  test_ruiz_across_ranks();
  test_refusals();
}

const Driver driver("sparse_copies", run);
} // namespace lobatto::testing::sparse_copies
