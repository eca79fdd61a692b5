#include "space/traces.h"

#include "backend/loops.h"
#include "base/fail.h"
#include "space/faces.h"

namespace lobatto::internal
{
namespace
{
std::shared_ptr<const ElementSet> trace_elements(const FunctionSpace &space, const FaceSet &faces,
                                                 const TraceLayout &layout)
{
  require((Size(faces.empty_slot()) / faces.n_sides + 1) * layout.per_face() < no_index,
          "A rank has too many faces: their traces must have fewer than 2^32 entries.");
  const Field field{basis_on_faces(space.basis, space.dim()), layout.per_face() / layout.n_nodes,
                    false};
  return std::make_shared<const ElementSet>(
      faces.geometry, Fields{field},
      Buffer<Index>::in_pieces(
          space.backend(), faces.order.n_places, 1,
          [&](const Size place, Index *first) { *first = Index(place) * layout.per_face(); }),
      std::vector<HangingMask>(), nullptr);
}
} // namespace

std::vector<Matrix> piece_matrices(const Basis &basis)
{
  std::vector<Matrix> matrices;
  for (int piece = 0; piece < FaceMap::n_pieces; ++piece) {
    std::vector<double> points = basis.nodes;
    for (double &x : points)
      x = FaceMap::coordinate(piece, x);
    matrices.push_back(basis.coefficients_of(basis.values_at(points)));
  }
  return matrices;
}

template <typename Number>
Traces<Number>::Traces(const FunctionSpace &space, std::shared_ptr<const FaceSet> set,
                       const Index n_kinds)
    : faces(std::move(set)), layout{faces->n_sides, n_kinds, space.numbering.n_components,
                                    Index(power(space.basis.n_nodes(), space.dim() - 1))},
      elements(trace_elements(space, *faces, layout)),
      values(Buffer<Number>::zeros(space.backend(),
                                   layout.start(faces->empty_slot(), 0) + layout.per_face())),
      backend(space.backend()), n_nodes_1d(space.basis.n_nodes()),
      exchange(*faces, [&](const Index slot, std::vector<Index> &positions) {
        for (Index trace = 0; trace < layout.n_components * n_kinds; ++trace)
          for (Index node = 0; node < layout.n_nodes; ++node)
            positions.push_back(layout.start(slot, 0, trace) + node);
      })
{
  if (faces->pairs.empty())
    return;
  TraceSpec spec{space.dim(), space.basis.n_nodes(), int(n_kinds), false};
  take_traces = trace_kernel<Number>(backend, spec, space.basis);
  spec.lift = true;
  lift_traces = trace_kernel<Number>(backend, spec, space.basis);
  std::vector<Number> entries;
  for (const Matrix &matrix : piece_matrices(space.basis))
    entries.insert(entries.end(), matrix.entries.begin(), matrix.entries.end());
  pieces = {backend, entries};
}

template <typename Number>
void Traces<Number>::start(const Number *field)
{
  const Buffer<Index> &empty = faces->slots_without_cells;
  for_each(backend, empty.size() * layout.per_face() / layout.n_sides,
           ClearTraces<Number>{empty.data(), layout, values.data()});
  if (take_traces)
    take_traces(work(const_cast<Number *>(field)));
  split();
  exchange.start(values.data());
}

template <typename Number>
void Traces<Number>::finish()
{
  exchange.finish(values.data());
}

template <typename Number>
void Traces<Number>::lift(Number *vector)
{
  join();
  if (lift_traces)
    lift_traces(work(vector));
}

template <typename Number>
void Traces<Number>::interpolate(const bool transpose)
{
  const Size n_rows = transpose ? faces->n_split : faces->split_sides.size();
  for_each(backend, n_rows * layout.per_face() / layout.n_sides,
           SplitTraces<Number>{
               faces->split_sides.data(), transpose ? faces->first_split_sides.data() : nullptr,
               layout, n_nodes_1d, layout.n_nodes / n_nodes_1d, pieces.data(), values.data()});
}

template class Traces<float>;
template class Traces<double>;
} // namespace lobatto::internal
