// The transfers between all levels of a hierarchy, through the library's internal headers.

#include "support/compare.h"
#include "support/driver.h"

#include "api/access.h"
#include "multigrid/coarse_forms.h"
#include "multigrid/transfers.h"
#include "operators/matrix_free_operator.h"

#include <numeric>

namespace lobatto::testing::transfers
{
using internal::FunctionSpace;
using Entries = std::vector<double>;
using DeviceEntries = internal::Buffer<double>;

/// This rank's part of a vector that is zero on constrained DoFs.
Entries on_free_dofs(const FunctionSpace &space, const std::function<double(std::size_t)> &entry)
{
  const auto is_constrained = space.restriction.is_constrained.download();
  Entries result(space.n_owned());
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = is_constrained[i] != 0 ? 0 : entry(i);
  return result;
}

Entries random_entries(const FunctionSpace &space, const unsigned int seed)
{
  return on_free_dofs(space, [&](const std::size_t i) { return noise(hash(seed, i)); });
}

double dot(const FunctionSpace &space, const Entries &u, const Entries &v)
{
  return space.communicator().sum(std::inner_product(u.begin(), u.end(), v.begin(), 0.));
}

/// A space, and the operator's form there.
struct Side
{
  Entries multiply(const Entries &values) const
  {
    const DeviceEntries source(space->backend(), values);
    DeviceEntries result(space->backend(), values.size());
    internal::MatrixFreeOperator<double>(space, form).multiply(result.data(), source.data());
    return result.download();
  }

  std::shared_ptr<const FunctionSpace> space;
  internal::Form<double> form;
};

struct LevelPair
{
  Entries to_fine(const Entries &values) const
  {
    const DeviceEntries source(fine.space->backend(), values);
    auto result = DeviceEntries::zeros(fine.space->backend(), fine.space->n_owned());
    transfer->add_to_fine(result.data(), source.data());
    return result.download();
  }

  Entries to_coarse(const Entries &values) const
  {
    const DeviceEntries source(fine.space->backend(), values);
    DeviceEntries result(fine.space->backend(), Entries(coarse.space->n_owned(), 7));
    transfer->to_coarse(result.data(), source.data());
    return result.download();
  }

  Side fine, coarse;
  std::unique_ptr<internal::Transfer<double>> transfer;
};

double error_of_ones(const LevelPair &pair)
{
  const auto one = [](std::size_t) { return 1.; };
  double error = 0;
  for (int repeat = 0; repeat < 2; ++repeat)
    error += relative_error(pair.to_fine(on_free_dofs(*pair.coarse.space, one)),
                            on_free_dofs(*pair.fine.space, one));
  return error;
}

double error_of_transpose(const LevelPair &pair)
{
  const FunctionSpace &fine = *pair.fine.space, &coarse = *pair.coarse.space;
  const Entries u = random_entries(coarse, 1), v = random_entries(fine, 2), Pu = pair.to_fine(u);
  const double difference = dot(fine, Pu, v) - dot(coarse, u, pair.to_coarse(v));
  return difference == 0 ? 0
                         : std::abs(difference) / std::sqrt(dot(fine, Pu, Pu) * dot(fine, v, v));
}

/// With constant coefficients on affine cells both operators are exact, so PᵀAP is the coarse one
/// if P embeds the coarse functions, and for no other interpolation.
double error_of_galerkin_product(const LevelPair &pair)
{
  const Entries u = random_entries(*pair.coarse.space, 3);
  return relative_error(pair.to_coarse(pair.fine.multiply(pair.to_fine(u))),
                        pair.coarse.multiply(u));
}

void run_case(const Settings &settings)
{
  const std::map<std::string, double (*)(const LevelPair &)> checks = {
      {"ones", error_of_ones},
      {"transpose", error_of_transpose},
      {"Galerkin product", error_of_galerkin_product}};
  const auto problem = Problem::create(settings);
  problem->describe();
  const Operator<double> A(problem->space(), problem->physics());
  const auto &matrix = *internal::Access::shared(A);
  MultigridData options;
  options.max_dense_size = 1;
  const auto levels = internal::level_sequence(matrix.space, {}, options);
  check("the mesh is coarsened", levels.back().space->layout()->size < problem->n_cells());

  std::vector<LevelPair> pairs;
  for (std::size_t l = 1; l < levels.size(); ++l) {
    const Side fine = l == 1 ? Side{matrix.space, matrix.form()} : pairs.back().coarse;
    const Side coarse{levels[l].space,
                      internal::coarsen_form<double>(fine.form, *fine.space, levels[l])};
    pairs.push_back({fine, coarse, internal::make_transfer<double>(*fine.space, levels[l])});
  }
  for (const std::string &name : settings.list("checks")) {
    double error = 0;
    for (const LevelPair &pair : pairs)
      error += checks.at(name)(pair);
    check_at_most(name + ", between all levels", error, tolerance<double>);
  }
}

const Driver driver("transfers", run_case);
} // namespace lobatto::testing::transfers
