#pragma once

#include "abaqus_syntax.h"

namespace solve::abaqus
{
/// Cartesian coordinates, given in the global ones.
struct Frame
{
  Position origin{};
  std::array<Position, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  Position to_global(const Position &local) const
  {
    return origin + local[0] * axes[0] + local[1] * axes[1] + local[2] * axes[2];
  }
};

/// A translation, and then a rotation about an axis through two points.
Frame frame_of_instance(const Block &block);

/// The origin, a point on the x-axis, and one in the x-y plane.
Frame frame_of_system(const Block &block);
} // namespace solve::abaqus
