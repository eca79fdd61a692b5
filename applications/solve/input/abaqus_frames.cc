#include "abaqus_frames.h"

#include "errors.h"

namespace solve::abaqus
{
namespace
{
Position unit_vector(const Position &direction, const DataLine &line)
{
  const double length = length_of(direction);
  if (!std::isnormal(length))
    fail("The points in line ", line.number, " do not define an axis.");
  return 1 / length * direction;
}
} // namespace

Frame frame_of_instance(const Block &block)
{
  Frame frame;
  if (!block.data.empty())
    frame.origin = block.data[0].position_at(0);
  if (block.data.size() < 2)
    return frame;

  const DataLine &line = block.data[1];
  if (line.fields().size() != 7 || block.data.size() > 2)
    fail("Line ", line.number, " must end the instance's data, with two points and an angle.");
  const double angle = line.to_real(line.fields()[6]) * M_PI / 180;
  if (angle == 0)
    return frame;
  const Position pivot = line.position_at(0);
  const Position axis = unit_vector(line.position_at(3) - pivot, line);
  // Rodrigues' formula.
  const auto rotated = [&](const Position &v) {
    return std::cos(angle) * v + std::sin(angle) * cross(axis, v) +
           (1 - std::cos(angle)) * dot(axis, v) * axis;
  };
  frame.origin = pivot + rotated(frame.origin - pivot);
  for (Position &direction : frame.axes)
    direction = rotated(direction);
  return frame;
}

Frame frame_of_system(const Block &block)
{
  Frame frame;
  if (block.data.empty())
    return frame;
  const DataLine &line = block.data[0];
  frame.origin = line.position_at(0);
  if (line.fields().size() <= 3)
    return frame;

  auto &[x, y, z] = frame.axes;
  const Position along_x = line.position_at(3) - frame.origin;
  // Without a third point, the z-axis stays.
  if (block.data.size() > 1)
    z = unit_vector(cross(along_x, block.data[1].position_at(0) - frame.origin), block.data[1]);
  y = unit_vector(cross(z, along_x), line);
  x = cross(y, z);
  return frame;
}
} // namespace solve::abaqus
