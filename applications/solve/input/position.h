#pragma once

#include <array>
#include <cmath>
#include <sstream>
#include <string>

namespace solve
{
/// A point or a direction, for the parts of the program that do without deal.II.
struct Position : std::array<double, 3>
{
  Position() : Position(0, 0, 0) {}
  Position(const double x, const double y, const double z) : array{{x, y, z}} {}

  friend Position operator+(const Position &a, const Position &b)
  {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
  }

  friend Position operator*(const double factor, const Position &a)
  {
    return {factor * a[0], factor * a[1], factor * a[2]};
  }

  friend Position operator-(const Position &a, const Position &b) { return a + -1. * b; }
};

inline double dot(const Position &a, const Position &b)
{
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Position cross(const Position &a, const Position &b)
{
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double length_of(const Position &a)
{
  return std::sqrt(dot(a, a));
}

/// Such as "(0.5, 1)".
inline std::string to_text(const Position &position, const unsigned int dimension)
{
  std::ostringstream text;
  for (unsigned int axis = 0; axis < dimension; ++axis)
    text << (axis == 0 ? "(" : ", ") << position[axis] + 0.; // The sum turns -0 into 0.
  return text.str() + ')';
}

/// From a point of deal.II.
template <typename Point>
Position to_position(const Point &point)
{
  Position position{};
  for (unsigned int axis = 0; axis < Point::dimension; ++axis)
    position[axis] = point[axis];
  return position;
}
} // namespace solve
