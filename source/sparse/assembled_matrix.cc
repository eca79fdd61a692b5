#include "sparse/assembled_matrix.h"

#include "backend/elementwise/on_demand/sparse_entries.h"
#include "backend/loops.h"
#include "backend/portable/random.h"
#include "backend/sparse_loops.h"

namespace lobatto::internal
{
template <typename Number>
AssembledMatrix<Number>::AssembledMatrix(std::shared_ptr<const SparsePattern> shared_pattern)
    : SystemMatrix<Number>(shared_pattern->range, shared_pattern->domain),
      pattern(std::move(shared_pattern))
{
  Backend &backend = pattern->backend();
  pattern->communicator().agree([&] {
    values = Buffer<Number>(backend, pattern->n_local_values());
    ghost_values = Buffer<Number>(backend, pattern->ghosts.n_ghosts);
    exchange =
        std::make_unique<GhostExchange<Number>>(backend, pattern->communicator(), pattern->ghosts);
  });
}

template <typename Number>
HostRows<Number> AssembledMatrix<Number>::download() const
{
  HostRows<Number> host = pattern->download<Number>();
  host.values = values.download();
  return host;
}

template <typename Number>
LocalVector<const Number> AssembledMatrix<Number>::with_ghosts(const Number *owned)
{
  exchange->start_import(owned);
  exchange->finish_import(ghost_values.data());
  return {owned, ghost_values.data(), pattern->domain->n_owned};
}

template <typename Number>
template <typename Body>
void AssembledMatrix<Number>::visit(const Body &body, Number *results) const
{
  for_each_entry(pattern->backend(), pattern->tiles.size(),
                 EntryLoop<Number, Body>{pattern->view(), values.data(), results, body});
}

template <typename Number>
void AssembledMatrix<Number>::scale(AssembledMatrix &result,
                                    const std::optional<const Number *> left,
                                    const std::optional<const Number *> right)
{
  Number *results = result.values.data();
  if (left && right)
    visit(sparse::Scale<Number, true, true>{*left, with_ghosts(*right)}, results);
  else if (left)
    visit(sparse::Scale<Number, true, false>{*left, {}}, results);
  else if (right)
    visit(sparse::Scale<Number, false, true>{nullptr, with_ghosts(*right)}, results);
  else
    pattern->backend().copy(results, values.data(), sizeof(Number) * values.size());
}

template <typename Number>
void AssembledMatrix<Number>::find_norms(const Norm norm, const Number *left, const Number *right,
                                         Number *row_norms, Number *column_norms)
{
  Backend &backend = pattern->backend();
  const Index n_columns = pattern->domain->n_owned;
  backend.set_zero(row_norms, sizeof(Number) * pattern->range->n_owned);
  backend.set_zero(column_norms, sizeof(Number) * n_columns);
  auto ghost_norms = pattern->communicator().agree_on(
      [&] { return Buffer<Number>::zeros(backend, ghost_values.size()); });
  const LocalVector<Number> columns{column_norms, ghost_norms.data(), n_columns};
  if (norm == Norm::largest)
    visit(sparse::FindNorms<Number, false>{left, with_ghosts(right), row_norms, columns});
  else
    visit(sparse::FindNorms<Number, true>{left, with_ghosts(right), row_norms, columns});
  exchange->start_export(ghost_norms.data());
  exchange->finish_export(column_norms, norm == Norm::largest ? Merge::keep_largest : Merge::add);
}

template <typename Number>
void AssembledMatrix<Number>::require_square(const char *user) const
{
  require(pattern->range->size == pattern->domain->size, user,
          " needs a square matrix, not one of ", pattern->range->size, " x ", pattern->domain->size,
          ".");
  require(pattern->range == pattern->domain, user,
          " needs a matrix whose rows and columns are partitioned alike.");
}

template <typename Number>
void AssembledMatrix<Number>::multiply(Number *dst, const Number *x)
{
  Backend &backend = pattern->backend();
  SparseProduct<Number> task{
      pattern->view(), values.data(), {x, ghost_values.data(), pattern->domain->n_owned}, dst};
  exchange->start_import(x);
  if (pattern->has_empty_or_split_rows)
    backend.set_zero(dst, sizeof(Number) * pattern->range->n_owned);
  if (pattern->n_inner_tiles > 0) {
    multiply_sparse(backend, pattern->n_inner_tiles, task);
    task.pattern.tiles += pattern->n_inner_tiles;
  }
  exchange->finish_import(ghost_values.data());
  multiply_sparse(backend, pattern->tiles.size() - pattern->n_inner_tiles, task);
}

template <typename Number>
void AssembledMatrix<Number>::multiply_transposed(Number *dst, const Number *x)
{
  const Index n_columns = pattern->domain->n_owned;
  pattern->backend().set_zero(dst, sizeof(Number) * n_columns);
  ghost_values.set_zero();
  visit(sparse::AddTransposedProduct<Number>{x, {dst, ghost_values.data(), n_columns}});
  exchange->start_export(ghost_values.data());
  exchange->finish_export(dst);
}

template <typename Number>
void AssembledMatrix<Number>::compute_diagonal(Number *diagonal)
{
  pattern->backend().set_zero(diagonal, sizeof(Number) * pattern->range->n_owned);
  visit(sparse::ExtractDiagonal<Number>{diagonal});
}

template <typename Number>
void AssembledMatrix<Number>::fill_start_vector(Number *vector)
{
  std::vector<Number> host;
  for (const GlobalIndex row : pattern->range->owned.all())
    host.push_back(static_cast<Number>(noise(row)));
  pattern->backend().upload(vector, host.data(), sizeof(Number) * host.size());
}

template class AssembledMatrix<float>;
template class AssembledMatrix<double>;
} // namespace lobatto::internal
