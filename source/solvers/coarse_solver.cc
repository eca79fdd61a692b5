#include "solvers/coarse_solver.h"

#include "base/fail.h"

namespace lobatto::internal
{
void require_positive_diagonal_entry(const double entry)
{
  require(entry > 0,
          "The operator is not positive definite: on the coarsest level it has the diagonal entry ",
          entry, ".");
}

std::vector<GlobalIndex> number_globally(const Level &level, const std::vector<Index> &selection)
{
  const DofTable &dofs = level.space.dofs;
  std::vector<GlobalIndex> numbers(dofs.size());
  GlobalIndex next = level.communicator().offset(selection.size());
  for (const Index position : selection)
    numbers[position] = next++;

  std::vector<std::vector<GlobalIndex>> replies;
  for (const auto &requested : dofs.request(dofs.ghosts_by_owner())) {
    replies.emplace_back();
    for (const Index dof : requested)
      replies.back().push_back(numbers[level.positions[dof]]);
  }
  Index ghost = level.n_owned();
  for (const auto &of_owner : level.communicator().exchange(replies))
    for (const GlobalIndex number : of_owner)
      numbers[ghost++] = number;
  return numbers;
}
} // namespace lobatto::internal
