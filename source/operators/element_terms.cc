#include "operators/element_terms.h"

#include "base/phases.h"
#include "operators/element_matrices.h"
#include "operators/kronecker_integral.h"
#include "space/faces.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
/// Runs the general kernel on cells or faces. Alone it serves boundary faces, which have no
/// exclusive DoF.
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

  void add_product(const Part part, bool /*fused*/, const LocalVector<const Number> &source,
                   const Destination<Number> &destination) override
  {
    for (Size batch = 0; batch < integral.n_batches(); ++batch)
      run_batch(batch, ElementTask::product, part, source, destination);
  }

  void add_residual(const LocalVector<const Number> &field,
                    const LocalVector<Number> &sums) override
  {
    const ElementSet &elements = *integral.elements;
    integral.run(ElementTask::product, [&](ElementWork<Number> &work, const Size place) {
      work.plain_indices = elements.plain_indices() + place * elements.n_element_dofs();
      work.source = field;
      work.destination.shared = sums;
    });
  }

  void prepare_smoothing() override
  {
    for (Size batch = 0; batch < integral.n_batches(); ++batch)
      integral.launcher(batch, integral.elements->order.batches[batch].ties == Ties::none
                                   ? ElementTask::diagonal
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
                 const LocalVector<const Number> &source, const Destination<Number> &destination)
  {
    integral.run(batch, task, part, [&](ElementWork<Number> &work, Size /*place*/) {
      work.source = source;
      work.destination = destination;
    });
  }

  ElementIntegral<Number> integral;

private:
  const Restriction &restriction;
};

/// Its products take the Kronecker form where that applies.
template <typename Number>
class CellTerm final : public ElementTerm<Number>
{
public:
  CellTerm(const FunctionSpace &space, const CellIntegrand<Number> &integrand)
      : ElementTerm<Number>(space.restriction, space.cells, *integrand.function,
                            integrand.coefficients),
        kronecker(space, integrand)
  {
    for (Size batch = 0; batch < this->integral.n_batches(); ++batch)
      if (!kronecker.takes(space.cells->order.batches[batch])) {
        general_batches.push_back(batch);
        this->integral.launcher(batch, ElementTask::product);
      }
  }

  Index n_exclusive() const override { return kronecker.n_exclusive(); }

  void prepare_smoothing() override
  {
    ElementTerm<Number>::prepare_smoothing();
    if (n_exclusive() == 0)
      return;
    kronecker.prepare_fused_products();
    for (const Size batch : general_batches)
      this->integral.launcher(batch, ElementTask::fused_product);
  }

  void add_product(const Part part, const bool fused, const LocalVector<const Number> &source,
                   const Destination<Number> &destination) override
  {
    kronecker.run(part, fused, source, destination);
    for (const Size batch : general_batches)
      this->run_batch(batch, fused ? ElementTask::fused_product : ElementTask::product, part,
                      source, destination);
  }

private:
  KroneckerIntegral<Number> kronecker;
  std::vector<Size> general_batches;
};

template <typename Number>
std::unique_ptr<Term<Number>> make_boundary_term(const FunctionSpace &space,
                                                 const BoundaryIntegrand &integrand)
{
  const std::shared_ptr<const ElementSet> faces = face_elements(space, integrand.faces);
  const auto array =
      std::make_shared<PointArray<Number>>(faces->order, faces->basis.rule, integrand.n_entries);
  array->upload([&](const Index face, double *row) {
    std::copy_n(&integrand.values[face * array->row_width()], array->row_width(), row);
  });
  return std::make_unique<ElementTerm<Number>>(space.restriction, faces, *integrand.function,
                                               entries_of<Number>(array));
}
} // namespace

template <typename Number>
Terms<Number> make_terms(const FunctionSpace &space, const Form<Number> &form)
{
  const PhaseScope phase(Phase::terms);
  Terms<Number> terms;
  terms.push_back(std::make_unique<CellTerm<Number>>(space, form.cells));
  for (const BoundaryIntegrand &integrand : form.boundary)
    if (!integrand.faces.empty())
      terms.push_back(make_boundary_term<Number>(space, integrand));
  return terms;
}

template Terms<float> make_terms(const FunctionSpace &, const Form<float> &);
template Terms<double> make_terms(const FunctionSpace &, const Form<double> &);
} // namespace lobatto::internal
