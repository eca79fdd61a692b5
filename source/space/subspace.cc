#include "space/subspace.h"

#include "backend/elementwise/numbering_entries.h"
#include "backend/elementwise/vector_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "base/phases.h"
#include "space/derived_space.h"

namespace lobatto::internal
{
namespace
{
/// It still has all DoFs of the whole space.
Numbering lists_of_components(const FunctionSpace &whole, const Index first, const Fields &fields)
{
  const Numbering &all = whole.numbering;
  Numbering part = numbering_for(whole.backend(), fields, whole.dim());
  part.dofs = all.dofs;
  part.constraints = all.constraints;
  part.skeleton = all.skeleton;
  part.read_continuous = all.read_continuous;
  whole.communicator().agree([&] {
    part.cell_dofs = Buffer<Index>(whole.backend(), Size(all.n_cells()) * part.list_width);
    if (all.n_cells() == 0)
      return;
    ListView rows = all.lists();
    rows.lists += count_entries(some_components(whole.cells->fields, 0, first), whole.dim());
    rows.width = part.list_width;
    for_rows(whole.backend(), all.n_cells(), CopyRows{rows, part.cell_dofs.data()});
  });
  return part;
}

/// Whether a DoF of the set has a master outside it, or the reverse.
bool is_tied_to_others(const Numbering &numbering, const DofSet &set)
{
  DofSet inside = set, outside;
  numbering.constraints.combined().for_each([&](const Index dof) {
    if (dof < numbering.dofs.n_owned() && !set.contains(dof))
      outside.insert(dof);
  });
  add_masters(numbering, inside);
  add_masters(numbering, outside);
  const Index n_owned = numbering.dofs.n_owned();
  bool is_tied = inside.count_below(n_owned) != set.count_below(n_owned);
  outside.for_each([&](const Index dof) { is_tied = is_tied || set.contains(dof); });
  return numbering.dofs.communicator().any(is_tied);
}

/// From a leader's numbers to each rank's own.
DofSet spread_over_crew(const SpaceOrigin &origin, const DofSet &kept)
{
  const std::vector<Size> starts = origin.gathering.starts(origin.owned.size());
  std::vector<std::vector<Page>> replies(starts.size() - 1);
  for (Size rank = 0; rank < replies.size(); ++rank) {
    DofSet own(static_cast<Index>(starts[rank + 1] - starts[rank]));
    for (Size dof = starts[rank]; dof < starts[rank + 1]; ++dof)
      if (kept.contains(Index(dof)))
        own.insert(Index(dof - starts[rank]));
    if (starts[rank + 1] > starts[rank])
      replies[rank].assign(own.pages.begin(), own.pages.end());
  }
  const std::vector<Page> pages = origin.gathering.reply(replies);
  DofSet own(origin.owned.size());
  std::copy(pages.begin(), pages.end(), own.pages.begin());
  own.count();
  return own;
}

/// The members of `set` that are `kept`, by their numbers there.
DofSet within(const DofSet &kept, const DofSet &set)
{
  DofSet result;
  set.for_each([&](const Index dof) {
    if (kept.contains(dof))
      result.insert(kept.view().number(dof));
  });
  return result;
}

std::shared_ptr<const FunctionSpace> make_subspace(const FunctionSpace &whole, const Index first,
                                                   const Index count)
{
  const PhaseScope phase(Phase::numbering);
  const Communicator &ranks = whole.communicator();
  const Fields fields = some_components(whole.cells->fields, first, count);
  Numbering numbering = lists_of_components(whole, first, fields);
  DofSet kept = ranks.agree_on([&] { return numbering.named_dofs(); });
  numbering.dofs.flag_at_owners(kept);
  require(!is_tied_to_others(numbering, kept), "A constraint ties components ", first, " to ",
          first + count - 1, " to others, so they form no subspace.");
  add_masters(numbering, kept);
  kept.count();

  DofSet user_dofs = whole.origin ? spread_over_crew(*whole.origin, kept) : kept;
  const Index n_own = user_dofs.count_below(whole.layout()->user_owned.size());
  const OwnedNames names(ranks.offset(n_own), n_own);
  std::shared_ptr<const SpaceOrigin> origin;
  if (const SpaceOrigin *old = whole.origin.get())
    origin = std::make_shared<SpaceOrigin>(
        SpaceOrigin{old->mesh, old->gathering, names, within(user_dofs, old->constrained),
                    within(user_dofs, old->combined), old->skeleton});
  const OwnedNames stored = origin ? origin->gathering.names_on_host(names) : names;
  keep_dofs(numbering, kept, !origin || origin->gathering.is_host() ? stored : OwnedNames());

  const auto part = make_derived_space(whole.mesh, fields[0].basis, std::move(numbering), origin);
  ranks.agree([&] {
    Backend &backend = whole.backend();
    Buffer<Index> positions(backend, part->n_owned());
    for_each(backend, whole.n_owned(),
             MatchPositions{DeviceDofSet(backend, kept).view, whole.restriction.positions().data(),
                            part->restriction.positions().data(), positions.data()});
    part->embedding = {whole.layout(), first, std::move(user_dofs), std::move(positions)};
  });
  return part;
}
} // namespace

const std::shared_ptr<const FunctionSpace> &subspace_of(const FunctionSpace &whole,
                                                        const Index first, const Index count)
{
  const Index n_components = whole.numbering.n_components;
  require(count > 0 && first < n_components && count <= n_components - first, "The space has ",
          n_components, " components, so no subspace of ", count, " from component ", first,
          " on.");
  whole.require_current();
  std::shared_ptr<const FunctionSpace> &part = whole.subspaces[{first, count}];
  if (!part)
    part = make_subspace(whole, first, count);
  const DofSetView own = part->embedding.user_dofs.view();
  Inhomogeneities values;
  for (const auto &[dof, value] : whole.field_constraints.values())
    if (own.contains(dof))
      values.push_back({own.number(dof), value});
  part->field_constraints.set_values(std::move(values));
  return part;
}

template <typename Number>
void extract(const FunctionSpace &subspace, Number *part, const Number *whole)
{
  for_each(subspace.backend(), subspace.n_owned(),
           Gather<Number>{part, whole, subspace.embedding.positions.data()});
}

template <typename Number>
void insert(const FunctionSpace &subspace, Number *whole, const Number *part)
{
  for_each(subspace.backend(), subspace.n_owned(),
           Scatter<Number>{whole, part, subspace.embedding.positions.data()});
}

template void extract(const FunctionSpace &, float *, const float *);
template void extract(const FunctionSpace &, double *, const double *);
template void insert(const FunctionSpace &, float *, const float *);
template void insert(const FunctionSpace &, double *, const double *);
} // namespace lobatto::internal
