#include "smoothers/cell_bound.h"

#include "backend/portable/random.h"
#include "mesh/grid_index.h"
#include "solvers/lanczos.h"

#include <algorithm>
#include <cmath>

namespace lobatto::internal
{
namespace
{
/// As in `KroneckerWork`, but they add up to 1.
using CellFactors = std::array<double, 4>;

/// The matrix of one box, on the host.
class BoxMatrix final : public LinearMap<double>
{
public:
  BoxMatrix(const Layout &layout, const int dim, const Basis &basis, const CellFactors &factors)
      : LinearMap(layout, layout), dim(dim), factors(factors), mass(basis.mass()),
        stiffness(basis.stiffness())
  {
  }

  void multiply(double *dst, const double *x) override
  {
    const Size size = range->n_owned, n = mass.n_rows;
    std::fill_n(dst, size, 0);
    std::vector<double> in, out(size);
    for (int term = 0; term <= dim; ++term) {
      in.assign(x, x + size);
      for (Size d = 0, inner = 1; d < Size(dim); ++d, inner *= n, in.swap(out))
        apply_along_axis(matrix(term, int(d)), size / inner / n, inner, in.data(), out.data());
      for (Size i = 0; i < size; ++i)
        dst[i] += factors[term] * in[i];
    }
  }

  double diagonal(const int node) const
  {
    const GridPoint point = grid_point(node, mass.n_rows);
    double sum = 0;
    for (int term = 0; term <= dim; ++term) {
      double product = factors[term];
      for (int d = 0; d < dim; ++d)
        product *= matrix(term, d)(point[d], point[d]);
      sum += product;
    }
    return sum;
  }

private:
  const Matrix &matrix(const int term, const int axis) const
  {
    return term == axis ? stiffness : mass;
  }

  int dim;
  CellFactors factors;
  Matrix mass, stiffness;
};

bool is_near(const double a, const double b)
{
  return std::abs(a - b) <= 1e-6 * b;
}

/// Those of this rank's cells, if they are all alike. A factor common to a cell plays no part.
template <typename Number>
std::optional<CellFactors> common_factors(const MatrixFreeOperator<Number> &matrix)
{
  const FunctionSpace &space = *matrix.space;
  const auto &coefficients = matrix.form().cells.coefficients;
  const auto &batches = space.cells->order.batches;
  const PointTraits &traits = matrix.traits();
  if (!traits.scalar_diffusion_reaction || !matrix.form().boundary.empty() ||
      std::any_of(coefficients.begin(), coefficients.end(),
                  [](const auto &entry) { return entry.by_point != nullptr; }) ||
      std::any_of(batches.begin(), batches.end(),
                  [](const Batch &batch) { return batch.ties != Ties::none; }) ||
      !space.mesh->has_equal_boxes())
    return std::nullopt;

  const auto physics_of = [&](const Index cell) {
    return std::pair(traits.tests_gradient ? coefficients.front().on_cell(cell) : 0,
                     traits.tests_value ? coefficients.back().on_cell(cell) : 0);
  };
  const double *widths = space.mesh->shapes.widths(0);
  const auto [diffusion, reaction] = physics_of(0);
  const bool varies = !matrix.form().cells.has_constant_coefficients();
  for (Index cell = 0; cell < (varies ? space.mesh->n_cells() : 1); ++cell) {
    const auto [a, c] = physics_of(cell);
    if (!(a >= 0 && c >= 0 && a + c > 0 && is_near(a * reaction, c * diffusion)))
      return std::nullopt;
  }
  CellFactors factors{};
  double sum = factors[space.dim()] = reaction;
  for (int d = 0; d < space.dim(); ++d)
    sum += factors[d] = diffusion / widths[d] / widths[d];
  for (double &factor : factors)
    factor /= sum;
  return std::isnormal(sum) ? std::optional(factors) : std::nullopt;
}
} // namespace

template <typename Number>
std::optional<double> ritz_value_of_one_cell(const MatrixFreeOperator<Number> &matrix,
                                             const unsigned int n_steps)
{
  // Where many DoFs are fixed, the cell's mode has no room.
  const FunctionSpace &space = *matrix.space;
  if (space.is_discontinuous() || 4 * space.restriction.n_unknowns < 3 * space.layout()->size)
    return std::nullopt;
  const Communicator &ranks = space.communicator();
  const bool has_cells = space.mesh->n_cells() > 0;
  const std::optional<CellFactors> own = has_cells ? common_factors(matrix) : std::nullopt;
  CellFactors factors = own.value_or(CellFactors());
  ranks.max(factors.data(), factors.size());
  if (ranks.any(has_cells &&
                !(own && std::equal(own->begin(), own->end(), factors.begin(), is_near))))
    return std::nullopt;

  const Index n = space.numbering.n_nodes;
  const auto layout =
      std::make_shared<VectorLayout>(cpu_backend(), Communicator(), OwnedNames(0, n));
  BoxMatrix box(layout, space.dim(), space.basis, factors);
  std::vector<double> inverse_diagonal(n), start(n);
  for (Index node = 0; node < n; ++node) {
    inverse_diagonal[node] = 1 / box.diagonal(static_cast<int>(node));
    start[node] = noise(node) / std::sqrt(inverse_diagonal[node]);
  }
  DiagonalMap<double> jacobi(layout, Buffer<double>(layout->backend(), inverse_diagonal));
  return ritz_values<double>(box, jacobi, start.data(), n_steps).back();
}

template std::optional<double> ritz_value_of_one_cell(const MatrixFreeOperator<float> &,
                                                      unsigned int);
template std::optional<double> ritz_value_of_one_cell(const MatrixFreeOperator<double> &,
                                                      unsigned int);
} // namespace lobatto::internal
