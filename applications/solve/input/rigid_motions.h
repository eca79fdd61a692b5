#pragma once

#include "position.h"

#include <optional>
#include <vector>

namespace solve
{
/// A body that may move, in the coordinates of the mesh.
struct FreeMotion
{
  /// The body is the only one.
  bool is_whole_mesh;
  /// A point in it.
  Position place;
  /// The axis along which it may shift. Empty if it rotates.
  std::optional<unsigned int> shift;
  /// A point on the axis of rotation, and its direction.
  Position pivot, axis;
};

/// As the message that refuses it.
std::string to_text(const FreeMotion &motion, unsigned int dimension, unsigned int n_components);

/// Finds a motion without strain that the supports of a mesh leave free: a shift or rotation, or
/// for one component a constant. Cells that share a face form a body, and bodies may be hinged.
class RigidMotions
{
public:
  /// Each cell has its vertices, with x running fastest.
  RigidMotions(const std::vector<Position> &vertices,
               const std::vector<std::vector<unsigned int>> &cells, unsigned int dimension,
               unsigned int n_components);

  /// The cell does not move in this component at this point.
  void hold(unsigned int cell, const Position &point, unsigned int component);
  /// A point of one cell moves as a point of another does.
  void tie(unsigned int cell, const Position &point, unsigned int other_cell,
           const Position &other_point);

  /// Whether a call of `hold` on this cell would tell nothing new.
  bool is_known_to_be_held(unsigned int cell) const;

  /// What `hold` has gathered, for a sum over the ranks.
  std::vector<double> supports() const;
  std::optional<FreeMotion> find_free_motion(const std::vector<double> &all_supports) const;

private:
  struct Body
  {
    Position place, centre;
    double size;
  };

  struct Tie
  {
    std::array<unsigned int, 2> bodies;
    std::array<Position, 2> points;
  };

  std::array<double, 6> modes_at(unsigned int body, const Position &point,
                                 unsigned int component) const;
  std::vector<double> gram_matrix(const std::vector<unsigned int> &linked,
                                  const std::vector<const Tie *> &links,
                                  const std::vector<double> &all_supports) const;
  FreeMotion describe(unsigned int body, unsigned int last_mode, const double *weights) const;

  unsigned int n_components, n_modes;
  std::vector<unsigned int> body_of_cell;
  std::vector<Body> bodies;
  std::vector<Tie> ties;
  /// For each body, the sum of m mᵀ over the values m of its modes at the supports. Its zero pivots
  /// must show through millions of terms.
  std::vector<long double> sums;
};
} // namespace solve
