#include "coupled/blocks.h"

#include "multigrid/coarse_forms.h"
#include "multigrid/coarsening.h"
#include "operators/form_views.h"
#include "space/subspace.h"

namespace lobatto::internal
{
template <typename Number>
Form<Number> move_form(const Form<Number> &form, const FunctionSpace &whole,
                       const std::shared_ptr<const FunctionSpace> &subspace)
{
  return coarsen_form<Number>(form, whole, {subspace, same_cells(*whole.mesh)});
}

template <typename Number>
Form<Number> form_of_block(const Form<Number> &form, const FunctionSpace &whole,
                           const std::shared_ptr<const FunctionSpace> &subspace)
{
  return move_form(block_of_form(form, whole.dim(), subspace->embedding.first_component,
                                 subspace->numbering.n_components),
                   whole, subspace);
}

template <typename Number>
BlockProduct<Number>::BlockProduct(const FunctionSpace &whole)
    : input(whole.layout()->allocate<Number>()), output(whole.layout()->allocate<Number>())
{
}

template <typename Number>
void BlockProduct<Number>::put(const FunctionSpace &columns, const Number *part)
{
  insert(columns, input.data(), part);
}

template <typename Number>
void BlockProduct<Number>::take(const FunctionSpace &rows, Number *part) const
{
  extract(rows, part, output.data());
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template Form<Number> move_form(const Form<Number> &, const FunctionSpace &,                     \
                                  const std::shared_ptr<const FunctionSpace> &);                   \
  template Form<Number> form_of_block(const Form<Number> &, const FunctionSpace &,                 \
                                      const std::shared_ptr<const FunctionSpace> &);               \
  template class BlockProduct<Number>;
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
