#include "operators/assembly.h"

#include "operators/face_matrices.h"

namespace lobatto::internal
{
namespace
{
using Rows = std::vector<GlobalIndex>;

Rows rows_of(const std::vector<Index> &positions, const Rows &numbers)
{
  Rows rows;
  rows.reserve(positions.size());
  for (const Index position : positions)
    rows.push_back(numbers[position]);
  return rows;
}

Rows by_position(const FunctionSpace &space, const Rows &by_dof)
{
  const OnHost positions(space.backend(), space.restriction.positions());
  Rows numbers(by_dof.size());
  for (Index dof = 0; dof < by_dof.size(); ++dof)
    numbers[positions[dof]] = by_dof[dof];
  if (space.is_discontinuous()) {
    const Rows others = names_across_faces(space, numbers);
    numbers.insert(numbers.end(), others.begin(), others.end());
  }
  return numbers;
}
} // namespace

std::vector<GlobalIndex> names_by_position(const FunctionSpace &space)
{
  Rows names(space.numbering.dofs.size());
  for (Index dof = 0; dof < names.size(); ++dof)
    names[dof] = space.numbering.dofs.name(dof);
  return by_position(space, names);
}

std::vector<GlobalIndex> number_globally(const FunctionSpace &space,
                                         const std::vector<Index> &selection)
{
  Rows owned(space.n_owned(), no_name);
  GlobalIndex next = space.communicator().offset(selection.size());
  for (const Index position : selection)
    owned[position] = next++;
  const OnHost positions(space.backend(), space.restriction.positions());
  Rows by_dof(space.n_owned());
  for (Index dof = 0; dof < space.n_owned(); ++dof)
    by_dof[dof] = owned[positions[dof]];
  const DofTable &dofs = space.numbering.dofs;
  const Rows of_ghosts =
      dofs.ask_owners(dofs.ghosts_by_owner(), [&](const Index dof) { return by_dof[dof]; });
  by_dof.insert(by_dof.end(), of_ghosts.begin(), of_ghosts.end());
  return by_position(space, by_dof);
}

template <typename Number>
void assemble_pattern(const MatrixFreeOperator<Number> &matrix, const Rows &numbers,
                      const std::function<void(const Rows &)> &couple)
{
  Rows diagonal(1);
  for (Index position = 0; position < matrix.space->n_owned(); ++position)
    if (diagonal[0] = numbers[position]; diagonal[0] != no_name)
      couple(diagonal);
  for (const auto &term : matrix.terms())
    term->for_each_pattern(
        [&](const std::vector<Index> &positions) { couple(rows_of(positions, numbers)); });
}

Graph groups_by_element(const MatrixFreeOperator<double> &matrix, const std::vector<Index> &groups,
                        const Index n_groups)
{
  Graph elements{n_groups};
  std::vector<Index> last_elements(n_groups, no_index);
  for (const auto &term : matrix.terms())
    term->for_each_pattern([&](const std::vector<Index> &positions) {
      for (const Index position : positions)
        if (std::exchange(last_elements[groups[position]], elements.n_rows()) != elements.n_rows())
          elements.columns.push_back(static_cast<int>(groups[position]));
      elements.end_row();
    });
  return elements;
}

template <typename Number>
void assemble_entries(const MatrixFreeOperator<Number> &matrix, const Rows &numbers,
                      const std::function<void(const Rows &, const double *)> &add)
{
  for (const auto &term : matrix.terms())
    term->for_each_matrix([&](const ElementMatrix &element) {
      add(rows_of(element.positions, numbers), element.entries.data());
    });
  const FunctionSpace &space = *matrix.space;
  const double identity = 1;
  const OnHost is_constrained(space.backend(), space.restriction.is_constrained);
  for (Index position = 0; position < space.n_owned(); ++position)
    if (is_constrained[position] != 0 && numbers[position] != no_name)
      add({numbers[position]}, &identity);
}

#define LOBATTO_INSTANTIATE(Number)                                                                \
  template void assemble_pattern(const MatrixFreeOperator<Number> &, const Rows &,                 \
                                 const std::function<void(const Rows &)> &);                       \
  template void assemble_entries(const MatrixFreeOperator<Number> &, const Rows &,                 \
                                 const std::function<void(const Rows &, const double *)> &);
LOBATTO_INSTANTIATE(float)
LOBATTO_INSTANTIATE(double)
#undef LOBATTO_INSTANTIATE
} // namespace lobatto::internal
