#include "operators/element_terms.h"

#include "base/phases.h"
#include "operators/box_penalty.h"
#include "operators/brick_integral.h"
#include "operators/element_matrices.h"
#include "operators/face_term.h"
#include "operators/kronecker_integral.h"
#include "space/face_selection.h"
#include "space/faces.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
/// Runs the general kernel on cells or faces. Alone it sums all entries, as boundary faces,
/// loads and nonlinear physics need.
template <typename Number>
class ElementTerm : public Term<Number>
{
public:
  ElementTerm(const Restriction &restriction, std::shared_ptr<const ElementSet> elements,
              const PointFunction &function,
              const std::vector<CoefficientEntry<Number>> &coefficients)
      : integral(std::move(elements), function, coefficients), restriction(restriction)
  {
  }

  /// Asks for the kernels, so that a fault in a point function shows at once.
  void prepare_products()
  {
    for (Size batch = 0; batch < integral.n_batches(); ++batch)
      integral.launcher(batch, ElementTask::product);
  }

  void set_time(const double time) override { integral.time = time; }

  void add_product(const Part part, bool /*fused*/, const LocalVector<const Number> &source,
                   const Destination<Number> &destination) override
  {
    Destination<Number> next = destination;
    for (Size batch = 0; batch < integral.n_batches(); ++batch)
      run_batch(batch, ElementTask::product, part, source, next, 0);
  }

  void add_residual(const LocalVector<const Number> &field,
                    const LocalVector<Number> &sums) override
  {
    const ElementSet &elements = *integral.elements;
    integral.run(ElementTask::product, [&](ElementWork<Number> &work, const Size place) {
      work.plain_indices = elements.plain_indices(place);
      work.source = field;
      work.destination.shared = sums;
    });
  }

  void prepare_smoothing() override
  {
    for (Size batch = 0; batch < integral.n_batches(); ++batch)
      integral.launcher(batch, integral.has_diagonal_kernel(batch) ? ElementTask::diagonal
                                                                   : ElementTask::product);
  }

  void add_diagonal(const LocalVector<Number> &sums) override
  {
    internal::add_diagonal(restriction, integral, sums);
  }

  void for_each_matrix(const std::function<void(const ElementMatrix &)> &visit) override
  {
    for_each_element_matrix(restriction, integral, visit);
  }

  void for_each_pattern(const std::function<void(const std::vector<Index> &)> &visit) const override
  {
    for_each_element_pattern(restriction, *integral.elements, visit);
  }

protected:
  void run_batch(const Size batch, const ElementTask task, const Part part,
                 const LocalVector<const Number> &source, Destination<Number> &destination,
                 const Index n_exclusive)
  {
    integral.run(batch, task, part, [&](ElementWork<Number> &work, Size /*place*/) {
      work.source = source;
      work.destination = for_next_launch(destination, n_exclusive);
    });
  }

  ElementIntegral<Number> integral;
  const Restriction &restriction;
};

/// Its products take the Kronecker form, or else bricks, where they can.
template <typename Number>
class CellTerm final : public ElementTerm<Number>
{
public:
  CellTerm(const FunctionSpace &space, const CellIntegrand<Number> &integrand)
      : ElementTerm<Number>(space.restriction, space.cells, *integrand.function,
                            integrand.coefficients),
        kronecker(space, integrand), finished(kronecker.takes_bricks)
  {
    for (Size batch = 0; batch < this->integral.n_batches(); ++batch) {
      if (kronecker.takes(kind(batch)))
        continue;
      if (auto found = BrickIntegral<Number>::of_batch(space, this->integral, batch)) {
        finished[kind(batch).brick_batch - 1] = found->takes_whole_bricks();
        bricks.push_back(std::move(*found));
      } else {
        single_batches.push_back(batch);
        this->integral.launcher(batch, ElementTask::product);
      }
    }
  }

  std::vector<bool> finished_bricks() const override { return finished; }

  void prepare_smoothing() override
  {
    ElementTerm<Number>::prepare_smoothing();
    kronecker.prepare_fused_products();
    for (const Size batch : single_batches)
      this->integral.launcher(batch, task(batch, true));
    for (BrickIntegral<Number> &batch : bricks)
      batch.launcher(true);
  }

  void add_product(const Part part, const bool fused, const LocalVector<const Number> &source,
                   const Destination<Number> &destination) override
  {
    Destination<Number> next = destination;
    for (const Size batch : single_batches)
      this->run_batch(batch, task(batch, fused), part, source, next,
                      this->restriction.n_exclusive(kind(batch)));
    for (BrickIntegral<Number> &batch : bricks)
      batch.run(part, fused, source, next);
    kronecker.run(part, fused, source, next);
  }

private:
  const Batch &kind(const Size batch) const
  {
    return this->integral.elements->order.batches[batch];
  }

  ElementTask task(const Size batch, const bool fused) const
  {
    return fused && this->restriction.n_exclusive(kind(batch)) > 0 ? ElementTask::fused_product
                                                                   : ElementTask::product;
  }

  KroneckerIntegral<Number> kronecker;
  std::vector<Size> single_batches;
  std::vector<BrickIntegral<Number>> bricks;
  std::vector<bool> finished;
};

/// On a discontinuous space with a `box_penalty`. Beside the cells, it has the faces between boxes.
template <typename Number>
class PenalisedCellTerm final : public ElementTerm<Number>
{
public:
  PenalisedCellTerm(const FunctionSpace &space, const Form<Number> &form)
      : ElementTerm<Number>(space.restriction, space.cells, *form.cells.function,
                            form.cells.coefficients),
        boxes(space, form)
  {
    for (Size batch = 0; batch < this->integral.n_batches(); ++batch)
      if (!is_box(space.cells->order.batches[batch].geometry))
        this->integral.launcher(other_batches.emplace_back(batch), ElementTask::product);
  }

  bool finishes_all_cells() const override { return other_batches.empty(); }

  void prepare_smoothing() override
  {
    ElementTerm<Number>::prepare_smoothing();
    boxes.launcher(finishes_all_cells());
  }

  void add_product(const Part part, const bool fused, const LocalVector<const Number> &source,
                   const Destination<Number> &destination) override
  {
    Destination<Number> next = destination;
    for (const Size batch : other_batches)
      this->run_batch(batch, ElementTask::product, part, source, next, 0);
    boxes.run(fused, source.owned, next);
  }

  void add_diagonal(const LocalVector<Number> &sums) override
  {
    ElementTerm<Number>::add_diagonal(sums);
    boxes.add_diagonal(sums);
  }

  void for_each_matrix(const std::function<void(const ElementMatrix &)> &visit) override
  {
    ElementTerm<Number>::for_each_matrix(visit);
    boxes.for_each_matrix(visit);
  }

  void for_each_pattern(const std::function<void(const std::vector<Index> &)> &visit) const override
  {
    ElementTerm<Number>::for_each_pattern(visit);
    boxes.for_each_pattern(visit);
  }

private:
  BoxPenalty<Number> boxes;
  std::vector<Size> other_batches;
};

template <typename Number>
std::unique_ptr<Term<Number>> make_boundary_term(const FunctionSpace &space,
                                                 const BoundaryIntegrand &integrand)
{
  const auto inputs_on = [&](const ElementOrder &order) {
    const auto array = std::make_shared<PointArray<Number>>(
        order, basis_on_faces(space.basis, space.dim()).rule, integrand.n_entries);
    array->upload([&](const Index face, double *row) {
      std::copy_n(&integrand.values[face * array->row_width()], array->row_width(), row);
    });
    return entries_of<Number>(array);
  };
  if (space.is_discontinuous()) {
    const auto faces = std::make_shared<const FaceSet>(*space.mesh, space.basis, integrand.faces);
    return make_face_term<Number>(space, faces, 1,
                                  {integrand.function, inputs_on(faces->order), integrand.time});
  }
  const std::shared_ptr<const ElementSet> faces =
      face_elements(space, integrand.faces, integrand.n_components);
  auto term = std::make_unique<ElementTerm<Number>>(space.restriction, faces, *integrand.function,
                                                    inputs_on(faces->order));
  term->set_time(integrand.time);
  term->prepare_products();
  return term;
}
} // namespace

template <typename Number>
Terms<Number> make_terms(const FunctionSpace &space, const Form<Number> &form)
{
  const PhaseScope phase(Phase::terms);
  Terms<Number> terms;
  const std::vector<Batch> &batches = space.cells->order.batches;
  if (form.fluxes.box_penalty != 0 &&
      std::any_of(batches.begin(), batches.end(),
                  [](const Batch &batch) { return is_box(batch.geometry); }))
    terms.push_back(std::make_unique<PenalisedCellTerm<Number>>(space, form));
  else if (form.cells.function->traits(space.dim()).linear)
    terms.push_back(std::make_unique<CellTerm<Number>>(space, form.cells));
  else {
    auto term = std::make_unique<ElementTerm<Number>>(
        space.restriction, space.cells, *form.cells.function, form.cells.coefficients);
    term->prepare_products();
    terms.push_back(std::move(term));
  }
  terms[0]->set_time(form.cells.time);
  for (const BoundaryIntegrand &integrand : form.boundary)
    if (!integrand.faces.empty())
      terms.push_back(make_boundary_term<Number>(space, integrand));
  for (const FaceIntegrand<Number> &integrand : form.fluxes.integrands)
    if (const auto &faces = integrand.faces->set; !faces->pairs.empty())
      terms.push_back(make_face_term<Number>(space, faces, integrand.n_kinds, integrand));
  return terms;
}

template Terms<float> make_terms(const FunctionSpace &, const Form<float> &);
template Terms<double> make_terms(const FunctionSpace &, const Form<double> &);
} // namespace lobatto::internal
