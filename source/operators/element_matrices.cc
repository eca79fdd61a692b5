#include "operators/element_matrices.h"

#include "operators/local_products.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
OnHost<Index> lists_of(const ElementSet &set, const Size batch, const ElementRange range)
{
  const IndexLists<double> lists = set.lists<double>(batch, range.offset, range.count);
  return {set.order.backend, lists.indices, Size(range.count) * set.n_element_dofs()};
}

/// The rows of C for one element after the other. Its arrays are reused, for speed.
struct Expansion
{
  /// For one of the `lists`.
  void find(const Restriction &restriction, const OnHost<Index> &lists, const Size element,
            const Index width)
  {
    entries.clear();
    for (Index i = 0; i < width; ++i)
      restriction.for_each_master(lists[element * width + i],
                                  [&](const Index position, const double weight) {
                                    entries.push_back({i, position, weight});
                                  });
    std::sort(entries.begin(), entries.end(),
              [](const ProbeEntry &a, const ProbeEntry &b) { return a.position < b.position; });
    positions.clear();
    for (ProbeEntry &entry : entries) {
      if (positions.empty() || positions.back() != entry.position)
        positions.push_back(entry.position);
      entry.position = static_cast<Index>(positions.size() - 1);
    }
  }

  /// Sorted by master. `local` counts within the element, and `position` among the masters.
  std::vector<ProbeEntry> entries;
  /// Of the masters, ascending.
  std::vector<Index> positions;
};

/// Where masks or repeated DoFs tie an element's nodes together, eᵢᵀ A eᵢ takes a product for each
/// node, of every element at once.
template <typename Number>
void add_diagonal_by_nodes(ElementIntegral<Number> &integral, const Size batch,
                           const ElementRange range, const LocalVector<Number> &diagonal)
{
  const ElementSet &set = *integral.elements;
  const Index *indices = set.lists<Number>(batch, range.offset, range.count).indices;
  const Index width = set.n_element_dofs();
  LocalProducts<Number> products(integral, batch, range);
  for (Index node = 0; node <= width; ++node) {
    if (node > 0)
      products.multiply();
    for_rows(
        set.order.backend, range.count,
        ProbeNode<Number>{indices, width, node, products.in.data(), products.out.data(), diagonal});
  }
}

/// With slots it takes one for each master. Round r does the r-th master of every element at once.
template <typename Number>
void add_diagonal_by_masters(const Restriction &restriction, ElementIntegral<Number> &integral,
                             const Size batch, const ElementRange range,
                             const LocalVector<Number> &diagonal)
{
  const ElementSet &set = *integral.elements;
  const ElementOrder &order = set.order;
  const OnHost<Index> lists = lists_of(set, batch, range);
  std::vector<std::vector<ProbeEntry>> rounds;
  Expansion expansion;
  const auto &[of_element, positions] = expansion;
  for (Index k = 0; k < range.count; ++k) {
    expansion.find(restriction, lists, k, set.n_element_dofs());
    rounds.resize(std::max(rounds.size(), positions.size()));
    for (const auto &[local, round, weight] : of_element)
      rounds[round].push_back({Index(k * set.n_element_dofs() + local), positions[round], weight});
  }
  std::vector<ProbeEntry> joined;
  for (const auto &round : rounds)
    joined.insert(joined.end(), round.begin(), round.end());

  const Buffer<ProbeEntry> entries(order.backend, joined);
  LocalProducts<Number> products(integral, batch, range);
  const ProbeEntry *first = entries.data();
  for (const auto &round : rounds) {
    products.multiply(order.backend, first, round.size());
    for_each(order.backend, round.size(),
             AddProbedDiagonal<Number>{first, products.out.data(), diagonal});
    first += round.size();
  }
}

} // namespace

template <typename Number>
void find_local_matrices(Backend &backend, ElementIntegral<Number> &integral, const Size batch,
                         const ElementRange range, HostArray<Number> &result)
{
  const Index width = integral.elements->n_element_dofs();
  LocalProducts<Number> products(integral, batch, range);
  const Size n = products.out.size();
  result.resize(width * n);
  const OnDevice<Number> columns(backend, result.data(), result.size(), false);
  for (Index column = 0; column < width; ++column) {
    products.out.set_zero();
    for_rows(backend, range.count, SetUnitVectors<Number>{products.in.data(), width, column});
    products.multiply();
    backend.copy(columns.data() + column * n, products.out.data(), sizeof(Number) * n);
  }
  columns.download();
}

template <typename Number>
void add_diagonal(const Restriction &restriction, ElementIntegral<Number> &integral,
                  const LocalVector<Number> &diagonal)
{
  const ElementSet &set = *integral.elements;
  const ElementOrder &order = set.order;
  for (Size batch = 0; batch < order.batches.size(); ++batch)
    if (!integral.has_diagonal_kernel(batch))
      for_each_chunk(order.backend, order.batches[batch], set.n_element_dofs(),
                     [&](const ElementRange range) {
                       if (order.batches[batch].ties != Ties::general)
                         add_diagonal_by_nodes(integral, batch, range, diagonal);
                       else
                         add_diagonal_by_masters(restriction, integral, batch, range, diagonal);
                     });
    else
      integral.run(
          batch, ElementTask::diagonal, Part::whole,
          [&](ElementWork<Number> &work, Size /*place*/) { work.destination.shared = diagonal; });
}

template <typename Number>
void for_each_element_matrix(const Restriction &restriction, ElementIntegral<Number> &integral,
                             const std::function<void(const ElementMatrix &)> &visit)
{
  const ElementSet &set = *integral.elements;
  const ElementOrder &order = set.order;
  const Index width = set.n_element_dofs();
  ElementMatrix matrix;
  Expansion expansion;
  HostArray<Number> local;
  for (Size batch = 0; batch < order.batches.size(); ++batch)
    for_each_chunk(order.backend, order.batches[batch], Size(width) * width,
                   [&](const ElementRange range) {
                     find_local_matrices(order.backend, integral, batch, range, local);
                     const OnHost<Index> lists = lists_of(set, batch, range);
                     for (Size k = 0; k < range.count; ++k) {
                       expansion.find(restriction, lists, k, width);
                       matrix.positions = expansion.positions;
                       const Size n = matrix.positions.size();
                       matrix.entries.assign(n * n, 0.);
                       for (const ProbeEntry &column : expansion.entries)
                         for (const ProbeEntry &row : expansion.entries)
                           matrix.entries[row.position * n + column.position] +=
                               row.weight * column.weight *
                               local[(column.local * Size(range.count) + k) * width + row.local];
                       visit(matrix);
                     }
                   });
}

void for_each_element_pattern(const Restriction &restriction, const ElementSet &set,
                              const std::function<void(const std::vector<Index> &)> &visit)
{
  const Index width = set.n_element_dofs();
  Expansion expansion;
  for (Size batch = 0; batch < set.order.batches.size(); ++batch)
    for_each_chunk(set.order.backend, set.order.batches[batch], width,
                   [&](const ElementRange range) {
                     const OnHost<Index> lists = lists_of(set, batch, range);
                     for (Size k = 0; k < range.count; ++k) {
                       expansion.find(restriction, lists, k, width);
                       visit(expansion.positions);
                     }
                   });
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template void find_local_matrices(Backend &, ElementIntegral<Number> &, Size, ElementRange,      \
                                    HostArray<Number> &);                                          \
  template void add_diagonal(const Restriction &, ElementIntegral<Number> &,                       \
                             const LocalVector<Number> &);                                         \
  template void for_each_element_matrix(const Restriction &, ElementIntegral<Number> &,            \
                                        const std::function<void(const ElementMatrix &)> &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
