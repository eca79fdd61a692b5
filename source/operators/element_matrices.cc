#include "operators/element_matrices.h"

#include "backend/elementwise/constraint_entries.h"
#include "backend/loops.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
/// Multiplies the elements of a range with vectors of their own, [element][component][node].
/// Hanging nodes are resolved as in any product.
template <typename Number>
class LocalProducts
{
public:
  LocalProducts(ElementIntegral<Number> &integral, const Size batch, const ElementRange range)
      : in(integral.elements->order.backend,
           Size(range.count) * integral.elements->n_element_dofs()),
        out(integral.elements->order.backend, in.size()),
        launcher(integral.launcher(batch, ElementTask::product)), work(integral.work(batch, range))
  {
    indices = Buffer<Index>(integral.elements->order.backend, in.size());
    for_each(integral.elements->order.backend, in.size(), CountUp{indices.data()});
    work.lists.indices = indices.data();
    work.source = {in.data(), nullptr, static_cast<Index>(in.size())};
    work.destination.shared = {out.data(), nullptr, static_cast<Index>(out.size())};
  }

  /// Adds to `out`.
  void multiply() { launcher(work); }

  /// `in` is zero but for these entries, which are on the device.
  void multiply(Backend &backend, const ProbeEntry *entries, const Size n_entries)
  {
    in.set_zero();
    out.set_zero();
    for_each(backend, n_entries, SetProbes<Number>{entries, in.data()});
    multiply();
  }

  Buffer<Number> in, out;

private:
  const Launcher<ElementWork, Number> &launcher;
  ElementWork<Number> work;
  Buffer<Index> indices;
};

OnHost<Index> lists_of(const ElementSet &set, const Size batch, const ElementRange range)
{
  const IndexLists<double> lists = set.lists<double>(batch, range.offset, range.count);
  return {set.order.backend, lists.indices, Size(range.count) * set.n_element_dofs()};
}

/// The rows of C for one of the `lists`, sorted by master. `local` counts within the element.
std::vector<ProbeEntry> expand(const Restriction &restriction, const OnHost<Index> &lists,
                               const Size element, const Index width)
{
  std::vector<ProbeEntry> entries;
  entries.reserve(width);
  for (Index i = 0; i < width; ++i)
    restriction.for_each_master(lists[element * width + i],
                                [&](const Index position, const double weight) {
                                  entries.push_back({i, position, weight});
                                });
  std::sort(entries.begin(), entries.end(),
            [](const ProbeEntry &a, const ProbeEntry &b) { return a.position < b.position; });
  return entries;
}

/// Replaces each entry's position by its rank among the distinct ones, which it returns.
std::vector<Index> number_masters(std::vector<ProbeEntry> &entries)
{
  std::vector<Index> positions;
  for (ProbeEntry &entry : entries) {
    if (positions.empty() || positions.back() != entry.position)
      positions.push_back(entry.position);
    entry.position = static_cast<Index>(positions.size() - 1);
  }
  return positions;
}

/// Calls `visit` with ranges that take about `budget` numbers, if an element takes `cost`.
template <typename Visit>
void for_each_chunk(Backend &backend, const Batch &batch, const Size cost, const Visit &visit)
{
  const Size budget = backend.gpu() != nullptr ? 1U << 22U : 1U << 16U;
  const Index alignment = element_alignment(backend);
  const auto step = static_cast<Index>((budget / cost / alignment + 1) * alignment);
  for (Index offset = 0; offset < batch.count; offset += step)
    visit(ElementRange{offset, std::min(step, batch.count - offset)});
}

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
  for (Index k = 0; k < range.count; ++k) {
    auto entries = expand(restriction, lists, k, set.n_element_dofs());
    const std::vector<Index> positions = number_masters(entries);
    rounds.resize(std::max(rounds.size(), positions.size()));
    for (const auto &[local, round, weight] : entries)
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

/// [column][element][row]
template <typename Number>
std::vector<Number> local_matrices(Backend &backend, ElementIntegral<Number> &integral,
                                   const Size batch, const ElementRange range)
{
  const Index width = integral.elements->n_element_dofs();
  std::vector<ProbeEntry> units;
  for (Index column = 0; column < width; ++column)
    for (Index k = 0; k < range.count; ++k)
      units.push_back({k * width + column, 0, 1.});
  const Buffer<ProbeEntry> entries(backend, units);

  LocalProducts<Number> products(integral, batch, range);
  const Size n = products.out.size();
  Buffer<Number> columns(backend, width * n);
  for (Size column = 0; column < width; ++column) {
    products.multiply(backend, entries.data() + column * range.count, range.count);
    backend.copy(columns.data() + column * n, products.out.data(), sizeof(Number) * n);
  }
  return columns.download();
}
} // namespace

template <typename Number>
void add_diagonal(const Restriction &restriction, ElementIntegral<Number> &integral,
                  const LocalVector<Number> &diagonal)
{
  const ElementSet &set = *integral.elements;
  const ElementOrder &order = set.order;
  for (Size batch = 0; batch < order.batches.size(); ++batch)
    if (const Ties ties = order.batches[batch].ties; ties != Ties::none)
      for_each_chunk(order.backend, order.batches[batch], set.n_element_dofs(),
                     [&](const ElementRange range) {
                       if (ties == Ties::local)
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
  for (Size batch = 0; batch < order.batches.size(); ++batch)
    for_each_chunk(
        order.backend, order.batches[batch], Size(width) * width, [&](const ElementRange range) {
          const std::vector<Number> local = local_matrices(order.backend, integral, batch, range);
          const OnHost<Index> lists = lists_of(set, batch, range);
          for (Size k = 0; k < range.count; ++k) {
            auto rows = expand(restriction, lists, k, width);
            matrix.positions = number_masters(rows);
            const Size n = matrix.positions.size();
            matrix.entries.assign(n * n, 0.);
            for (const ProbeEntry &column : rows)
              for (const ProbeEntry &row : rows)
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
  for (Size batch = 0; batch < set.order.batches.size(); ++batch)
    for_each_chunk(set.order.backend, set.order.batches[batch], width,
                   [&](const ElementRange range) {
                     const OnHost<Index> lists = lists_of(set, batch, range);
                     for (Size k = 0; k < range.count; ++k) {
                       auto rows = expand(restriction, lists, k, width);
                       visit(number_masters(rows));
                     }
                   });
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template void add_diagonal(const Restriction &, ElementIntegral<Number> &,                       \
                             const LocalVector<Number> &);                                         \
  template void for_each_element_matrix(const Restriction &, ElementIntegral<Number> &,            \
                                        const std::function<void(const ElementMatrix &)> &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
