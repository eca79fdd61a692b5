#include "operators/matrix_free_operator.h"

#include "backend/elementwise/constraint_entries.h"
#include "backend/elementwise/solver_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "base/phases.h"
#include "operators/form_views.h"

namespace lobatto::internal
{
namespace
{
/// Where position 0 would be, for an array that starts at `first`. Lower positions are not used.
template <typename Number>
Number *shifted(Number *array, const Index first)
{
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<Number *>(reinterpret_cast<std::uintptr_t>(array) -
                                    sizeof(Number) * first);
}
} // namespace

template <typename Number>
MatrixFreeOperator<Number>::MatrixFreeOperator(std::shared_ptr<const FunctionSpace> shared_space,
                                               Form<Number> form)
    : SystemMatrix<Number>(shared_space->layout(), shared_space->layout()),
      space(std::move(shared_space))
{
  space->communicator().agree([&] {
    halo = std::make_unique<Halo<Number>>(space->restriction);
    current_terms = make_terms(*space, form);
    summed.emplace(space->restriction, current_terms[0]->finished_bricks());
  });
  current_form = std::move(form);
}

template <typename Number>
std::shared_ptr<MatrixFreeOperator<Number>>
MatrixFreeOperator<Number>::derive(std::shared_ptr<const FunctionSpace> target, FormRule rule)
{
  auto result = std::make_shared<MatrixFreeOperator>(std::move(target), rule(current_form));
  space->communicator().agree([&] { space->backend().finish_kernels(); });
  derived.erase(std::remove_if(derived.begin(), derived.end(),
                               [](const auto &entry) { return entry.first.expired(); }),
                derived.end());
  derived.emplace_back(result, std::move(rule));
  return result;
}

template <typename Number>
const std::shared_ptr<MatrixFreeOperator<Number>> &MatrixFreeOperator<Number>::transposed()
{
  require_linear("The transpose");
  if (!transpose)
    transpose = derive(space, [dim = space->dim()](const Form<Number> &form) {
      return transposed_form(form, dim);
    });
  return transpose;
}

template <typename Number>
void MatrixFreeOperator<Number>::prepare_form(Form<Number> form,
                                              std::vector<std::function<void()>> &commits)
{
  for (const auto &[weak, rule] : derived)
    if (const auto other = weak.lock())
      other->prepare_form(rule(form), commits);
  struct Parts
  {
    Form<Number> form;
    Terms<Number> terms = {};
    std::optional<SummedPositions> summed = {};
  };
  const auto next = std::make_shared<Parts>(Parts{std::move(form)});
  space->communicator().agree([&] {
    next->terms = make_terms(*space, next->form);
    next->summed.emplace(space->restriction, next->terms[0]->finished_bricks());
    space->backend().finish_kernels();
  });
  commits.emplace_back([this, next] {
    current_terms = std::move(next->terms);
    current_form = std::move(next->form);
    summed = std::move(next->summed);
    shared_sums = {};
  });
}

template <typename Number>
void MatrixFreeOperator<Number>::replace_form(Form<Number> form)
{
  std::vector<std::function<void()>> commits;
  prepare_form(std::move(form), commits);
  for (const auto &commit : commits)
    commit();
}

template <typename Number>
void MatrixFreeOperator<Number>::set_time(const double time)
{
  current_form.cells.time = time;
  for_face_integrands(current_form, [&](auto &integrand) { integrand.time = time; });
  for (const auto &term : current_terms)
    term->set_time(time);
  for (const auto &entry : derived)
    if (const auto other = entry.first.lock())
      other->set_time(time);
}

template <typename Number>
void MatrixFreeOperator<Number>::require_linear(const char *user) const
{
  space->require_current();
  const auto check = [&](const PointFunction &function, const PointTraits &of_function) {
    require(of_function.linear, user, " needs linear physics, but the point function ",
            function.name, " is not linear. Use evaluate_residual, or the physics' jacobian_at.");
  };
  check(*form().cells.function, traits());
  for_face_integrands(form(), [&](const auto &integrand) {
    check(*integrand.function, integrand.traits(space->dim()));
  });
}

template <typename Number>
void MatrixFreeOperator<Number>::require_symmetric(const char *user) const
{
  require_linear(user);
  for (const BoundaryIntegrand &integrand : form().boundary)
    require(integrand.traits(space->dim()).symmetric, user,
            " needs a symmetric operator, but the boundary term ", integrand.function->name,
            " is not symmetric.");
  require(form().symmetric, user, " needs a symmetric operator, but the physics ",
          form().cells.function->name, " or its coefficient is not symmetric.");
  for (const FaceIntegrand<Number> &integrand : form().fluxes.integrands)
    require(integrand.traits(space->dim()).symmetric, user,
            " needs a symmetric operator, but the term on faces ", integrand.function->name,
            " is not symmetric.");
}

template <typename Number>
void MatrixFreeOperator<Number>::sum_products(const bool fused, const Number *x,
                                              const Destination<Number> &destination)
{
  halo->overlap(x, destination.shared.owned, [&](const Part part) {
    for (const auto &term : current_terms)
      term->add_product(part, fused, halo->source(x), destination);
  });
}

template <typename Number>
void MatrixFreeOperator<Number>::multiply(Number *dst, const Number *x)
{
  space->require_current();
  if (!space->is_discontinuous())
    summed->start(space->restriction, dst, x);
  sum_products(false, x, {0, dst, halo->sums(dst), {}});
}

template <typename Number>
void MatrixFreeOperator<Number>::multiply_and_update(const Update<Number> &update, const Number *x)
{
  space->require_current();
  const bool is_discontinuous = space->is_discontinuous();
  const bool is_finished = current_terms.size() == 1 && current_terms[0]->finishes_all_cells();
  const Index first = !is_discontinuous ? summed->lowest() : is_finished ? space->n_owned() : 0;
  // One entry more, so that no rank's array is empty and all ranks allocate in the same call.
  if (shared_sums.size() == 0)
    shared_sums = space->communicator().agree_on(
        [&] { return Buffer<Number>::zeros(space->backend(), space->n_owned() - first + 1); });
  Number *sums = shifted(shared_sums.data(), first);
  if (is_discontinuous && !is_finished) {
    multiply(sums, x);
    return for_each(space->backend(), space->n_owned(), UpdateWithProduct<Number>{update, x, sums});
  }
  sum_products(true, x, {0, nullptr, halo->sums(sums), update});
  if (!is_discontinuous)
    for_each(space->backend(), summed->size(),
             FinishSums<Number>{summed->view(), update, sums, x,
                                space->restriction.is_constrained.data()});
}

template <typename Number>
void MatrixFreeOperator<Number>::collect(
    Number *dst, const std::function<void(const LocalVector<Number> &)> &add)
{
  space->backend().set_zero(dst, sizeof(Number) * space->n_owned());
  halo->collect(dst, add);
}

template <typename Number>
void MatrixFreeOperator<Number>::evaluate_residual(Number *dst, const Number *field)
{
  // With no constraints there is no difference.
  if (space->is_discontinuous())
    return multiply(dst, field);
  space->require_current();
  halo->import_from(field);
  collect(dst, [&](const LocalVector<Number> &sums) {
    for (const auto &term : current_terms)
      term->add_residual(halo->source(field), sums);
  });
}

template <typename Number>
void MatrixFreeOperator<Number>::compute_diagonal(Number *diagonal)
{
  const PhaseScope phase(Phase::diagonals);
  require_linear("The diagonal");
  collect(diagonal, [&](const LocalVector<Number> &sums) {
    for (const auto &term : current_terms)
      term->add_diagonal(sums);
  });
  for_each(space->backend(), space->n_owned(),
           SetConstrained<Number>{diagonal, space->restriction.is_constrained.data(), 1});
}

template <typename Number>
void MatrixFreeOperator<Number>::compute_boundary_diagonal(Number *diagonal)
{
  collect(diagonal, [&](const LocalVector<Number> &sums) {
    for (Size k = 1; k < current_terms.size(); ++k)
      current_terms[k]->add_diagonal(sums);
  });
}

// Seeded by the cells, since the DoFs' numbers depend on the partition.
template <typename Number>
void MatrixFreeOperator<Number>::fill_start_vector(Number *vector)
{
  const ElementSet &cells = *space->cells;
  collect(vector, [&](const LocalVector<Number> &sums) {
    for_rows(space->backend(), cells.order.n_places,
             AddCellNoise<Number>{sums, cells.indices.data(), cells.order.device_elements.data(),
                                  space->mesh->cell_seeds(), cells.n_element_dofs()});
  });
}

template class MatrixFreeOperator<float>;
template class MatrixFreeOperator<double>;
} // namespace lobatto::internal
