#include "operators/level_operator.h"

#include "backend/elementwise/constraint_entries.h"
#include "backend/loops.h"
#include "base/fail.h"
#include "operators/element_matrices.h"
#include "physics/functions.h"

namespace lobatto::internal
{
template <typename Number>
LevelOperator<Number>::LevelOperator(std::shared_ptr<const Level> level,
                                     Integrand<Number> integrand)
    : shared_level(std::move(level))
{
  shared_level->communicator().agree([&] {
    halo = std::make_unique<Halo<Number>>(*shared_level);
    cells = std::make_unique<ElementIntegral<Number>>(
        shared_level->cells, &shared_level->space.shapes, *integrand.function);
  });
  replace_integrand(std::move(integrand));
}

template <typename Number>
void LevelOperator<Number>::replace_integrand(Integrand<Number> integrand)
{
  DeviceCoefficients<Number> new_coefficients;
  std::unique_ptr<KroneckerIntegral<Number>> new_kronecker;
  std::unique_ptr<FaceIntegral<Number>> new_robin;
  level()->communicator().agree([&] {
    new_coefficients = DeviceCoefficients<Number>(level()->cells, integrand.coefficients);
    new_kronecker = std::make_unique<KroneckerIntegral<Number>>(*level(), integrand);
    new_robin = std::make_unique<FaceIntegral<Number>>(*level(), integrand.robin,
                                                       point_function<physics::Mass>());
    // Compiling here lets all ranks hear of an error in a user's physics.
    for (Size batch = 0; batch < level()->cells.batches.size(); ++batch)
      if (!new_kronecker->takes(level()->cells.batches[batch]))
        cells->launcher(batch, ElementTask::product);
  });
  current = std::move(integrand);
  cells->coefficients = std::move(new_coefficients);
  kronecker = std::move(new_kronecker);
  robin = std::move(new_robin);
  shared_sums = {};
}

template <typename Number>
void LevelOperator<Number>::require_linear(const char *user) const
{
  level()->require_current();
  require(current.function->traits(level()->space.dim).linear, user,
          " needs linear physics, but the point function ", current.function->name,
          " is not linear. Use evaluate_residual.");
}

template <typename Number>
void LevelOperator<Number>::require_symmetric(const char *user) const
{
  require_linear(user);
  require(current.symmetric, user, " needs a symmetric operator, but the physics ",
          current.function->name, " or its coefficient is not symmetric.");
}

template <typename Number>
void LevelOperator<Number>::sum_products(const bool fused, const Number *x,
                                         const Destination<Number> &destination)
{
  const LocalVector<const Number> source = halo->source(x);
  const auto connect = [&](ElementWork<Number> &work, Size /*place*/) {
    work.source = source;
    work.destination = destination;
  };
  halo->overlap(x, destination.shared.owned, destination.n_exclusive, [&](const Part part) {
    kronecker->run(part, fused, source, destination);
    for (Size batch = 0; batch < level()->cells.batches.size(); ++batch)
      if (!kronecker->takes(level()->cells.batches[batch]))
        cells->run(batch, fused ? ElementTask::fused_product : ElementTask::product, part, connect);
    // No DoF of a face is exclusive.
    robin->integral.run(ElementTask::product, part, connect);
  });
}

template <typename Number>
void LevelOperator<Number>::multiply(Number *dst, const Number *x)
{
  level()->require_current();
  const Index first = kronecker->n_exclusive();
  for_each(level()->backend(), level()->n_owned() - first,
           StartSums<Number>{dst + first, x + first, level()->is_constrained.data() + first});
  sum_products(false, x, {first, dst, halo->sums(dst + first, first), {}});
}

template <typename Number>
void LevelOperator<Number>::multiply_and_update(const Update<Number> &update, const Number *x)
{
  level()->require_current();
  const Index first = kronecker->n_exclusive(), n_shared = level()->n_owned() - first;
  // One entry more, so that no rank's array is empty and all ranks allocate in the same call.
  if (shared_sums.size() == 0)
    shared_sums = level()->communicator().agree_on(
        [&] { return Buffer<Number>::zeros(level()->backend(), n_shared + 1); });
  sum_products(first > 0, x, {first, nullptr, halo->sums(shared_sums.data(), first), update});
  for_each(
      level()->backend(), n_shared,
      FinishSums<Number>{update, shared_sums.data(), x, level()->is_constrained.data(), first});
}

template <typename Number>
void LevelOperator<Number>::evaluate_residual(Number *dst, const Number *field)
{
  level()->require_current();
  const Index *plain_cell_indices = level()->plain_indices();
  level()->backend().set_zero(dst, sizeof(Number) * level()->n_owned());
  halo->import_from(field);
  const auto integrate = [&](ElementIntegral<Number> &integral, const Index *plain_indices) {
    integral.run(ElementTask::product, Part::whole,
                 [&](ElementWork<Number> &work, const Size place) {
                   work.plain_indices = plain_indices + place * integral.elements.n_element_dofs();
                   work.source = halo->source(field);
                   work.destination.shared = halo->sums(dst);
                 });
  };
  integrate(*cells, plain_cell_indices);
  integrate(robin->integral, robin->faces.plain_indices.data());
  halo->export_to(dst);
}

template <typename Number>
void LevelOperator<Number>::for_each_integral(
    const std::function<void(ElementIntegral<Number> &, const ResolvedLists &)> &visit)
{
  visit(*cells, level()->cell_lists);
  visit(robin->integral, robin->faces.lists);
}

template <typename Number>
void LevelOperator<Number>::compute_diagonal(Number *diagonal)
{
  require_linear("The diagonal");
  level()->communicator().agree([&] {
    level()->backend().set_zero(diagonal, sizeof(Number) * level()->n_owned());
    for_each_integral([&](ElementIntegral<Number> &integral, const ResolvedLists &lists) {
      add_diagonal(*level(), integral, lists, halo->sums(diagonal));
    });
  });
  halo->export_to(diagonal);
  for_each(level()->backend(), level()->n_owned(),
           SetConstrained<Number>{diagonal, level()->is_constrained.data(), 1});
}

// Seeded by the cells, since the DoFs' numbers depend on the partition.
template <typename Number>
void LevelOperator<Number>::fill_start_vector(Number *vector)
{
  const ElementSet &set = level()->cells;
  level()->communicator().agree([&] {
    std::vector<unsigned long long> hashes;
    for (const TreePosition &cell : level()->space.tree)
      hashes.push_back(cell.hash());
    const Buffer<unsigned long long> seeds = set.arrange(hashes, 1, 0ULL);
    level()->backend().set_zero(vector, sizeof(Number) * level()->n_owned());
    for_each(level()->backend(), set.indices.size(),
             AddCellNoise<Number>{halo->sums(vector), set.indices.data(), seeds.data(),
                                  set.n_element_dofs()});
  });
  halo->export_to(vector);
}

template class LevelOperator<float>;
template class LevelOperator<double>;
} // namespace lobatto::internal
