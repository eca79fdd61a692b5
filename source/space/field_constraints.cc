#include "space/field_constraints.h"

#include "backend/loops.h"
#include "base/fail.h"
#include "space/function_space.h"

#include <algorithm>
#include <cmath>

namespace lobatto::internal
{
namespace
{
/// From a rank's own numbers to its leader's.
Inhomogeneities gather_values(const SpaceOrigin &origin, const Inhomogeneities &own)
{
  const std::vector<Size> first_dofs = origin.gathering.starts(origin.owned.size());
  const auto incoming = origin.gathering.send_to_host(own);
  Inhomogeneities gathered;
  for (Size rank = 0; rank < incoming.size(); ++rank)
    for (const auto &[dof, value] : incoming[rank])
      gathered.push_back({static_cast<Index>(first_dofs[rank] + dof), value});
  return gathered;
}
} // namespace

DeviceInhomogeneities::DeviceInhomogeneities(const FunctionSpace &space, const Inhomogeneities &own)
    : restriction(&space.restriction), all_zero(!space.communicator().any(!own.empty()))
{
  if (all_zero)
    return;
  space.communicator().agree([&] {
    for (const auto &[dof, value] : own)
      if (!std::isfinite(value))
        fail("The inhomogeneity of DoF ", space.layout()->user_owned[dof], " is not finite.");
  });
  const Inhomogeneities gathered =
      space.origin ? gather_values(*space.origin, own) : Inhomogeneities();
  space.communicator().agree([&] { values = {space.backend(), space.origin ? gathered : own}; });
}

template <typename Number>
void DeviceInhomogeneities::add_to(Number *field, const double factor) const
{
  for_each(restriction->layout->backend(), values.size(),
           AddDofValues<Number>{values.data(), restriction->positions().data(), field, factor});
}

const DeviceInhomogeneities &FieldConstraints::device_values()
{
  if (!uploaded)
    uploaded.emplace(space, host_values);
  return *uploaded;
}

void FieldConstraints::set_values(Inhomogeneities own)
{
  const auto by_dof = [](const DofValue &a, const DofValue &b) { return a.dof < b.dof; };
  if (!std::is_sorted(own.begin(), own.end(), by_dof))
    std::sort(own.begin(), own.end(), by_dof);
  host_values = std::move(own);
  uploaded.reset();
}

const FieldConstraints::Rows &FieldConstraints::rows()
{
  if (!known_rows)
    known_rows = space.communicator().agree_on([&] {
      DofSet dofs = space.numbering.constraints.present();
      dofs.erase_from(space.n_owned());
      const Buffer<Index> &positions = space.restriction.positions();
      return std::make_unique<Rows>(
          Rows{{space.numbering, dofs, positions},
               {space.backend(), entries_at(space.backend(), positions.data(), dofs.all())}});
    });
  return *known_rows;
}

template <typename Number>
LocalVector<const Number> FieldConstraints::with_ghosts(const Number *field)
{
  auto &halo = std::get<std::unique_ptr<Halo<Number>>>(halos);
  if (!halo)
    halo = space.communicator().agree_on(
        [&] { return std::make_unique<Halo<Number>>(space.restriction); });
  halo->import_from(field);
  return halo->source(field);
}

template <typename Number>
void FieldConstraints::distribute(Number *field)
{
  const Rows &all = rows();
  const DeviceInhomogeneities &inhomogeneities = device_values();
  for_each(
      space.backend(), all.entries.size(),
      SetFromMasters<Number>{all.masters.rows(), all.entries.data(), with_ghosts(field), field});
  inhomogeneities.add_to(field, 1);
}

template <typename Number>
void FieldConstraints::set_zero(Number *field)
{
  const Rows &all = rows();
  for_each(space.backend(), all.entries.size(),
           SetFromMasters<Number>{{}, all.entries.data(), {}, field});
}

bool FieldConstraints::couple_components()
{
  const Numbering &numbering = space.numbering;
  const Communicator &ranks = space.communicator();
  if (numbering.n_components == 1 || !ranks.any(!numbering.constraints.combined().empty()))
    return false;
  const Rows &all = rows();
  Buffer<float> components = space.layout()->allocate<float>();
  ranks.agree([&] {
    components.set_zero();
    for_each(space.backend(), space.cells->indices.size(),
             WriteComponents<float>{space.cells->plain_indices(), numbering.n_nodes,
                                    numbering.n_components, space.n_owned(), components.data()});
  });
  const CountCoupledRows<float> count{
      {}, all.masters.rows(), all.entries.data(), with_ghosts(components.data())};
  return ranks.any(reduce(space.backend(), all.entries.size(), count)[0] > 0);
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template void DeviceInhomogeneities::add_to(Number *, double) const;                             \
  template void FieldConstraints::distribute(Number *);                                            \
  template void FieldConstraints::set_zero(Number *);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
