#pragma once

#include "operators/term.h"
#include "space/traces.h"

namespace lobatto::internal
{
/// Turns matrices between the traces on a face into matrices between the DoFs of its cells. A face
/// that two ranks share belongs to that of its inside. Nothing here communicates.
class FaceMatrices
{
public:
  FaceMatrices(const FunctionSpace &space, const TraceLayout &layout);

  /// Valid until the next call. Faces of another rank's inside have none.
  const std::vector<Index> &positions(const FaceSet::Pair &face);

  /// `entry(row, column)` gives those between its traces.
  const ElementMatrix &expand(const FaceSet::Pair &face,
                              const std::function<double(Index, Index)> &entry);

private:
  /// Of one component: `local` counts [kind][node of the face], and `position` in the cell.
  const std::vector<ProbeEntry> &trace_weights(int number, FaceMap map);

  const FunctionSpace &space;
  TraceLayout layout;
  Matrix ends;
  std::vector<Matrix> pieces;
  std::map<std::pair<int, int>, std::vector<ProbeEntry>> known_weights;
  /// By the cell and the face of the inside: the number of the outside among those of other ranks.
  std::map<std::pair<Index, int>, Index> foreign_cells;

  /// By side: where its cell starts in `matrix`.
  std::array<Index, 2> starts{};
  ElementMatrix matrix;
};

/// Names for the positions beyond the owned ones that `FaceMatrices` gives. `owned` is by position.
/// Collective.
std::vector<GlobalIndex> names_across_faces(const FunctionSpace &space,
                                            const std::vector<GlobalIndex> &owned);
} // namespace lobatto::internal
