#include "operators/face_term.h"

#include "operators/element_matrices.h"
#include "operators/face_matrices.h"
#include "operators/local_products.h"
#include "operators/point_map.h"

namespace lobatto::internal
{
namespace
{
template <typename Number>
class FaceTerm final : public Term<Number>
{
public:
  FaceTerm(const FunctionSpace &space, std::shared_ptr<const FaceSet> set, const Index n_kinds,
           const CellIntegrand<Number> &integrand)
      : space(space), traces(space, std::move(set), n_kinds), faces(*traces.faces),
        integral(traces.elements, *integrand.function, integrand.coefficients),
        n_coupled(integrand.function->traits(faces.order.dim).n_components /
                  (faces.n_sides * n_kinds))
  {
    integral.time = integrand.time;
    for (Size batch = 0; batch < integral.n_batches(); ++batch)
      integral.launcher(batch, ElementTask::product);
  }

  void set_time(const double time) override { integral.time = time; }

  void add_product(Part /*part*/, bool /*fused*/, const LocalVector<const Number> &source,
                   const Destination<Number> &destination) override
  {
    if (source.owned != nullptr)
      traces.start(source.owned);
    else
      traces.values.set_zero();
    integrate(false);
    if (source.owned != nullptr)
      traces.finish();
    integrate(true);
    traces.lift(destination.shared.owned);
  }

  void add_residual(const LocalVector<const Number> &field,
                    const LocalVector<Number> &sums) override
  {
    add_product(Part::whole, false, field, {0, nullptr, sums, {}});
  }

  void prepare_smoothing() override {}

  /// A DoF has one node of each trace, so a product for each of those serves all of a line.
  void add_diagonal(const LocalVector<Number> &sums) override
  {
    Backend &backend = space.backend();
    const TraceLayout &layout = traces.layout;
    const Buffer<TraceEnds<Number>> ends(backend, std::vector{trace_ends<Number>(space.basis)});
    const int n = space.basis.n_nodes();
    const Size n_items = faces.cells.size() * 2 * space.dim() * layout.n_components / n_coupled;
    for (Index trace = 0; trace < faces.n_sides * n_coupled * layout.n_kinds; ++trace)
      for (int node = 0; node < int(layout.n_nodes); ++node) {
        ProbeTraces<Number> probe{traces.work(nullptr),
                                  ends.data(),
                                  space.dim(),
                                  n,
                                  n_coupled,
                                  trace % faces.n_sides,
                                  trace / faces.n_sides % n_coupled,
                                  trace / faces.n_sides / n_coupled,
                                  node % n,
                                  node / n};
        traces.values.set_zero();
        for_each(backend, n_items, probe);
        traces.split();
        integrate(false);
        integrate(true);
        traces.join();
        probe.work.vector = sums.owned;
        for_each(backend, n_items, probe);
      }
  }

  void for_each_matrix(const std::function<void(const ElementMatrix &)> &visit) override
  {
    FaceMatrices matrices(space, traces.layout);
    const Size width = traces.layout.per_face();
    HostArray<Number> local;
    for (Size b = 0; b < integral.n_batches(); ++b) {
      const Batch &batch = faces.order.batches[b];
      for_each_chunk(space.backend(), batch, width * width, [&](const ElementRange range) {
        find_local_matrices(space.backend(), integral, b, range, local);
        for (Size k = 0; k < range.count; ++k)
          visit(matrices.expand(faces.pairs[faces.order.elements[batch.first + range.offset + k]],
                                [&](const Index row, const Index column) {
                                  return local[(column * Size(range.count) + k) * width + row];
                                }));
      });
    }
  }

  void for_each_pattern(const std::function<void(const std::vector<Index> &)> &visit) const override
  {
    FaceMatrices matrices(space, traces.layout);
    for (const FaceSet::Pair &face : faces.pairs)
      visit(matrices.positions(face));
  }

private:
  /// Replaces the traces by what is tested against them, on the faces that ranks share or the
  /// others.
  void integrate(const bool shared)
  {
    for (Size batch = 0; batch < integral.n_batches(); ++batch)
      if (faces.order.batches[batch].touches_halo == shared)
        integral.run(batch, ElementTask::product, Part::whole,
                     [&](ElementWork<Number> &work, Size /*place*/) {
                       work.source = traces.source();
                       work.destination.exclusive = traces.values.data();
                     });
  }

  const FunctionSpace &space;
  Traces<Number> traces;
  const FaceSet &faces;
  ElementIntegral<Number> integral;
  /// Components of the space.
  Index n_coupled;
};
} // namespace

template <typename Number>
std::unique_ptr<Term<Number>>
make_face_term(const FunctionSpace &space, std::shared_ptr<const FaceSet> faces,
               const Index n_kinds, const CellIntegrand<Number> &integrand)
{
  return std::make_unique<FaceTerm<Number>>(space, std::move(faces), n_kinds, integrand);
}

std::shared_ptr<const PointArray<double>> traces_at_points(const FunctionSpace &space,
                                                           std::shared_ptr<const FaceSet> faces,
                                                           const Index n_kinds, const double *field,
                                                           const bool gradient)
{
  const Communicator &ranks = space.communicator();
  const auto traces =
      ranks.agree_on([&] { return std::make_unique<Traces<double>>(space, faces, n_kinds); });
  traces->start(field);
  traces->finish();
  return ranks.agree_on([&] {
    const ElementSet &elements = *traces->elements;
    const auto array = std::make_shared<PointArray<double>>(
        elements.order, elements.basis.rule,
        elements.n_components * (gradient ? elements.order.dim : 1));
    make_point_reader<double>(traces->elements, gradient)
        ->store_at_points(traces->source(), array->data(), false);
    return array;
  });
}

template std::unique_ptr<Term<float>> make_face_term(const FunctionSpace &,
                                                     std::shared_ptr<const FaceSet>, Index,
                                                     const CellIntegrand<float> &);
template std::unique_ptr<Term<double>> make_face_term(const FunctionSpace &,
                                                      std::shared_ptr<const FaceSet>, Index,
                                                      const CellIntegrand<double> &);
} // namespace lobatto::internal
