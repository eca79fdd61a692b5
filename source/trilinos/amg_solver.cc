#include "multigrid/coarse_solver.h"
#include "multigrid/near_null_space.h"
#include "multigrid/null_space.h"
#include "operators/assembly.h"
#include "trilinos/trilinos_matrix.h"

#include <deal.II/lac/trilinos_precondition.h>
#include <deal.II/lac/trilinos_vector.h>

#include <Teuchos_ParameterList.hpp>
#include <ml_MultiLevelPreconditioner.h>

namespace lobatto::internal
{
namespace
{
Teuchos::ParameterList amg_parameters(NearNullSpace &null_space)
{
  Teuchos::ParameterList parameters;
  ML_Epetra::SetDefaults("SA", parameters);
  parameters.set("ML output", 0);
  parameters.set("max levels", 12);
  parameters.set("aggregation: type", "Uncoupled");
  parameters.set("aggregation: threshold", 1e-4);
  parameters.set("initialize random seed", true);
  parameters.set("smoother: type", "Chebyshev");
  parameters.set("smoother: sweeps", 3);
  parameters.set("smoother: Chebyshev alpha", 15.);
  parameters.set("coarse: type", "Amesos-KLU");
  parameters.set("coarse: max size", 500);
  parameters.set("PDE equations", null_space.block_size);
  parameters.set("null space: type", "pre-computed");
  parameters.set("null space: dimension", null_space.n_modes);
  // ML refuses a null pointer, even from a rank with no rows.
  null_space.modes.push_back(0);
  parameters.set("null space: vectors", null_space.modes.data());
  return parameters;
}

template <typename Number>
class AmgSolver final : public LinearMap<Number>
{
public:
  explicit AmgSolver(const MatrixFreeOperator<double> &source)
      : LinearMap<Number>(source.domain, source.range), space(source.space),
        near_null_space(*space, source.traits().rigid_body_modes), host(space->n_owned())
  {
    const std::vector<GlobalIndex> numbers = number_globally(*space, near_null_space.row_positions);
    dealii::IndexSet owned(space->layout()->size);
    if (!host.empty()) {
      const GlobalIndex first = numbers[near_null_space.row_positions[0]];
      owned.add_range(first, first + host.size());
    }
    assemble(source, numbers, owned, matrix);

    std::vector<double> diagonal;
    for (const auto row : owned)
      diagonal.push_back(matrix.diag_element(row));
    space->communicator().agree(
        [&] { std::for_each(diagonal.begin(), diagonal.end(), require_positive_diagonal_entry); });

    for (const auto row : owned)
      matrix.add(row, row, shift * matrix.diag_element(row));
    matrix.compress(dealii::VectorOperation::add);

    amg.initialize(matrix, amg_parameters(near_null_space));
    input.reinit(owned, space->communicator().original());
    output.reinit(input);
    constexpr Size max_null_vectors = 200;
    null_space = NullSpace(space->communicator(), diagonal);
    null_space.find([&](std::vector<double> &mode) { return iterate_inversely(mode, diagonal); },
                    shift, max_null_vectors);
  }

  void multiply(Number *x, const Number *rhs) override
  {
    const std::vector<Index> &positions = near_null_space.row_positions;
    space->backend().download(host.data(), rhs, sizeof(Number) * host.size());
    for (Size row = 0; row < host.size(); ++row)
      input.begin()[row] = host[positions[row]];
    cycle();
    for (Size row = 0; row < host.size(); ++row)
      host[positions[row]] = static_cast<Number>(output.begin()[row]);
    space->backend().upload(x, host.data(), sizeof(Number) * host.size());
  }

private:
  /// The direct solver at the bottom needs a regular matrix, so this part of the diagonal is added.
  static constexpr double shift = 1e-9;

  /// From `input` to `output`.
  void cycle()
  {
    null_space.remove_from_residual(input.begin());
    amg.vmult(output, input);
    null_space.remove_from_solution(output.begin());
  }

  double iterate_inversely(std::vector<double> &mode, const std::vector<double> &diagonal)
  {
    std::transform(mode.begin(), mode.end(), diagonal.begin(), input.begin(), std::multiplies());
    cycle();
    std::copy_n(output.begin(), mode.size(), mode.begin());
    null_space.orthonormalise(mode);
    std::copy(mode.begin(), mode.end(), input.begin());
    matrix.vmult(output, input);
    return input * output - shift;
  }

  std::shared_ptr<const FunctionSpace> space;
  NearNullSpace near_null_space;
  NullSpace null_space;
  std::vector<Number> host;
  dealii::TrilinosWrappers::SparseMatrix matrix;
  dealii::TrilinosWrappers::PreconditionAMG amg;
  dealii::TrilinosWrappers::MPI::Vector input, output;
};
} // namespace

template <typename Number>
std::unique_ptr<LinearMap<Number>> make_amg_solver(const MatrixFreeOperator<double> &matrix)
{
  start_mpi_for_trilinos();
  return std::make_unique<AmgSolver<Number>>(matrix);
}

template std::unique_ptr<LinearMap<float>> make_amg_solver(const MatrixFreeOperator<double> &);
template std::unique_ptr<LinearMap<double>> make_amg_solver(const MatrixFreeOperator<double> &);
} // namespace lobatto::internal
