#include "coupled/block_multigrid.h"

#include "algebra/sums.h"
#include "backend/elementwise/solver_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "coupled/blocks.h"
#include "coupled/flow_scales.h"
#include "coupled/schur_inverse.h"
#include "multigrid/hierarchy.h"
#include "operators/form_views.h"
#include "space/subspace.h"

namespace lobatto::internal
{
namespace
{
/// A subspace, with room for its parts of the residual and of the result.
template <typename Number>
struct Block
{
  Block(const FunctionSpace &whole, const Index first, const Index count, std::string name)
      : space(subspace_of(whole, first, count)), name(std::move(name)),
        rhs(space->layout()->allocate<Number>()), x(space->layout()->allocate<Number>())
  {
  }

  std::shared_ptr<const FunctionSpace> space;
  std::string name;
  Buffer<Number> rhs, x;
  /// Of the diagonal block. Null for a pressure.
  std::unique_ptr<AnyMultigrid<Number>> inverse;
};

template <typename Number>
class BlockMultigrid final : public AnyMultigrid<Number>
{
  using AnyMultigrid<Number>::matrix;

public:
  BlockMultigrid(std::shared_ptr<MatrixFreeOperator<Number>> given, const MultigridData &options)
      : AnyMultigrid<Number>(std::move(given)), whole(*matrix->space), options(options)
  {
    matrix->require_linear("Multigrid");
    const PhaseSeconds before = phase_seconds();
    Index first = 0;
    if (matrix->traits().saddle_point) {
      blocks.emplace_back(whole, 0, whole.dim(), "velocity");
      blocks.emplace_back(whole, whole.dim(), 1, "pressure");
      product = std::make_unique<BlockProduct<Number>>(whole);
      first = whole.dim() + 1;
    }
    for (const Field &field :
         some_components(whole.cells->fields, first, whole.numbering.n_components)) {
      const Index last = first + field.n_components - 1;
      blocks.emplace_back(whole, first, field.n_components,
                          first == last ? "component " + std::to_string(first)
                                        : "components " + std::to_string(first) + " to " +
                                              std::to_string(last));
      first = last + 1;
    }
    update();
    this->seconds = phase_seconds(before);
  }

  void update() override
  {
    matrix->require_linear("Multigrid");
    const PhaseSeconds before = phase_seconds();
    const Augmentation added =
        product ? choose_augmentation(*matrix, pressure().space) : Augmentation{};
    const Form<Number> form =
        added.gamma > 0 ? with_grad_div(matrix->form(), whole.dim(), added.gamma) : matrix->form();
    auto next =
        product ? std::make_unique<SchurInverse<Number>>(whole, form, pressure().space) : nullptr;
    for (Block<Number> &block : blocks)
      if (!product || &block != &pressure())
        update_block(block, form);
    if (next)
      measure_constant(*next);
    schur = std::move(next);
    augmentation = added;
    this->suits_cg = !product && std::all_of(blocks.begin(), blocks.end(), [](const auto &block) {
      return block.inverse->suits_cg;
    });
    this->seconds = phase_seconds(before);
  }

  void apply(Number *dst, const Number *src) override
  {
    whole.require_current();
    if (product)
      product->clear();
    for (Size b = blocks.size(); b-- > 0;) {
      Block<Number> &block = blocks[b];
      extract(*block.space, block.rhs.data(), src);
      if (product && b == 0) {
        product->multiply(*matrix);
        subtract_product(block);
      }
      if (block.inverse)
        block.inverse->apply(block.x.data(), block.rhs.data());
      else
        schur->apply(block.x.data(), block.rhs.data());
      insert(*block.space, dst, block.x.data());
      if (product && b > 0)
        put_into_product(block);
    }
  }

  std::vector<LevelSummary> summary(const bool measure_time) override
  {
    std::vector<LevelSummary> rows;
    for (const Block<Number> &block : blocks)
      for (LevelSummary &row :
           block.inverse ? block.inverse->summary(measure_time) : std::vector{schur->summary()}) {
        row.field = block.name;
        if (rows.empty() && augmentation.gamma > 0)
          row.reason += (row.reason.empty() ? "" : "; ") + std::string("grad-div against inertia");
        rows.push_back(std::move(row));
      }
    return rows;
  }

  std::string diagnosis() override
  {
    std::string text =
        product ? "The pressure is preconditioned by its mass matrix. Strong inertia, a "
                  "short time step, large jumps and a long, narrow domain all cost iterations. "
                  "Allow more, or build a preconditioner of the operator's blocks."
                : "Each field is preconditioned alone, so strong couplings cost iterations.";
    for (const Block<Number> &block : blocks)
      if (const std::string own = block.inverse ? block.inverse->diagnosis() : ""; !own.empty())
        text += " " + own;
    return text;
  }

  void require_balance(const Number *load, const double negligible) override
  {
    if (!schur || !schur->has_null_space())
      return;
    extract(*pressure().space, pressure().rhs.data(), load);
    schur->require_balance(pressure().rhs.data(), negligible);
  }

  void balance(Number *residual) override
  {
    if (!schur || !schur->has_null_space())
      return;
    extract(*pressure().space, pressure().rhs.data(), residual);
    schur->remove_net_flux(pressure().rhs.data());
    insert(*pressure().space, residual, pressure().rhs.data());
  }

  bool weigh(Number *residual, const bool undo) override
  {
    if (!schur || schur->row_weight == 1)
      return false;
    Number *rows = pressure().rhs.data();
    extract(*pressure().space, rows, residual);
    for_each(
        whole.backend(), pressure().rhs.size(),
        ScaledCopy<Number, Number>{rows, rows, undo ? 1 / schur->row_weight : schur->row_weight});
    insert(*pressure().space, residual, rows);
    return true;
  }

private:
  Block<Number> &pressure() { return blocks[1]; }

  /// Overwrites x.
  void put_into_product(Block<Number> &block)
  {
    if (&block == &pressure() && augmentation.share > 0)
      for_each(whole.backend(), block.x.size(),
               ScaledCopy<Number, Number>{block.x.data(), block.x.data(), 1 + augmentation.share});
    product->put(*block.space, block.x.data());
  }

  void update_block(Block<Number> &block, const Form<Number> &of_whole)
  {
    Form<Number> form = form_of_block(of_whole, whole, block.space);
    if (block.inverse) {
      block.inverse->matrix->replace_form(std::move(form));
      return block.inverse->update();
    }
    const auto own = std::make_shared<MatrixFreeOperator<Number>>(block.space, std::move(form));
    if (!product)
      require_diagonal(*own, block.name);
    if (block.space->numbering.is_mixed())
      block.inverse = std::make_unique<MassInverse<Number>>(own);
    else
      block.inverse = std::make_unique<Hierarchy<Number>>(own, options);
  }

  /// A direct solver would take an empty block for a singular one, and say nothing.
  static void require_diagonal(MatrixFreeOperator<Number> &block, const std::string &name)
  {
    Buffer<Number> diagonal = block.diagonal();
    const InvertDiagonal<Number> count{{}, diagonal.data(), !block.is_symmetric()};
    require(sum_over(*block.range, count) == 0, "The operator's block of ", name,
            " is not positive definite. Physics with a pressure must declare saddle_point.");
  }

  /// rhs -= the block's rows of the last product. Overwrites x.
  void subtract_product(Block<Number> &block)
  {
    product->take(*block.space, block.x.data());
    for_each(whole.backend(), block.x.size(),
             Combine<Number>{block.rhs.data(), 1, block.x.data(), -1});
  }

  // S 1 = C 1 - B A⁻¹ Bᵀ 1, with one cycle for the inverse.
  void measure_constant(SchurInverse<Number> &next)
  {
    Block<Number> &velocity = blocks[0];
    product->clear();
    product->put(*pressure().space, next.constant());
    product->multiply(*matrix);
    product->take(*pressure().space, pressure().rhs.data());
    product->take(*velocity.space, velocity.rhs.data());
    velocity.inverse->apply(velocity.x.data(), velocity.rhs.data());
    product->clear();
    product->put(*velocity.space, velocity.x.data());
    product->multiply(*matrix);
    subtract_product(pressure());
    next.measure_constant(pressure().rhs.data());
  }

  const FunctionSpace &whole;
  MultigridData options;
  std::vector<Block<Number>> blocks;
  // Both are null but for a saddle point.
  std::unique_ptr<BlockProduct<Number>> product;
  std::unique_ptr<SchurInverse<Number>> schur;
  Augmentation augmentation;
};
} // namespace

template <typename Number>
std::shared_ptr<AnyMultigrid<Number>>
make_multigrid(std::shared_ptr<MatrixFreeOperator<Number>> matrix, const MultigridData &options)
{
  const bool is_discontinuous = matrix->space->is_discontinuous();
  require(!is_discontinuous || !matrix->traits().saddle_point,
          "Multigrid takes no saddle point on a discontinuous space.");
  if (!is_discontinuous && (matrix->space->numbering.is_mixed() || matrix->traits().saddle_point))
    return std::make_shared<BlockMultigrid<Number>>(std::move(matrix), options);
  return std::make_shared<Hierarchy<Number>>(std::move(matrix), options);
}

template std::shared_ptr<AnyMultigrid<float>>
make_multigrid(std::shared_ptr<MatrixFreeOperator<float>>, const MultigridData &);
template std::shared_ptr<AnyMultigrid<double>>
make_multigrid(std::shared_ptr<MatrixFreeOperator<double>>, const MultigridData &);
} // namespace lobatto::internal
