#include "samples.h"

#include "input/rigid_motions.h"

namespace solve::testing
{
namespace
{
/// Unit cells with their lowest corners at these points, which share the vertices that coincide.
RigidMotions unit_cells(const std::vector<Position> &corners, const unsigned int dimension,
                        const unsigned int n_components)
{
  std::vector<Position> vertices;
  std::vector<std::vector<unsigned int>> cells;
  for (const Position &corner : corners) {
    cells.emplace_back();
    for (unsigned int v = 0; v < 1U << dimension; ++v) {
      const Position vertex = corner + Position{1. * (v & 1), 1. * (v >> 1 & 1), 1. * (v >> 2)};
      cells.back().push_back(std::find(vertices.begin(), vertices.end(), vertex) -
                             vertices.begin());
      if (cells.back().back() == vertices.size())
        vertices.push_back(vertex);
    }
  }
  return {vertices, cells, dimension, n_components};
}

void hold_all(RigidMotions &motions, const unsigned int cell, const std::vector<Position> &points,
              const std::vector<unsigned int> &components)
{
  for (const Position &point : points)
    for (const unsigned int component : components)
      motions.hold(cell, point, component);
}

void expect_verdict(const RigidMotions &motions, const unsigned int dimension,
                    const unsigned int n_components, const std::string &start)
{
  const std::optional<FreeMotion> motion = motions.find_free_motion(motions.supports());
  EXPECT_EQ((motion ? to_text(*motion, dimension, n_components) : "Held").substr(0, start.size()),
            start);
}

const std::vector<Position> left_edge = {{0, 0, 0}, {0, 1, 0}},
                            bottom_edge = {{0, 0, 0}, {1, 0, 0}};
} // namespace

TEST(Motions, OfASquareOnRollers)
{
  RigidMotions square = unit_cells({{}}, 2, 2);
  hold_all(square, 0, bottom_edge, {0});
  expect_verdict(square, 2, 2, "Nothing holds the body in the direction y.");
  hold_all(square, 0, left_edge, {1});
  expect_verdict(square, 2, 2, "The body can rotate about the point (0, 0).");
  hold_all(square, 0, left_edge, {0});
  expect_verdict(square, 2, 2, "Held");
}

TEST(Motions, OfACubeOnASlantedAxle)
{
  RigidMotions cube = unit_cells({{}}, 3, 3);
  hold_all(cube, 0, {{0, 0, 0}, {1, 1, 0}}, {0, 1, 2});
  expect_verdict(
      cube, 3, 3,
      "The body can rotate about the axis along (0.707107, 0.707107, 0) through (0.5, 0.5, 0).");
  hold_all(cube, 0, {{1, 0, 0}}, {2});
  expect_verdict(cube, 3, 3, "Held");
}

TEST(Motions, OfSeparateParts)
{
  RigidMotions squares = unit_cells({{}, {5, 0, 0}}, 2, 1);
  squares.hold(0, {}, 0);
  expect_verdict(squares, 2, 1, "A part is not held: the one at (5.5, 0.5)");
  squares.tie(0, {}, 1, {6, 0, 0});
  expect_verdict(squares, 2, 1, "Held");
}

TEST(Motions, OfHingedParts)
{
  RigidMotions scalar = unit_cells({{}, {1, 1, 0}}, 2, 1);
  scalar.hold(0, {}, 0);
  expect_verdict(scalar, 2, 1, "Held");

  RigidMotions arch = unit_cells({{}, {1, 1, 0}}, 2, 2);
  hold_all(arch, 0, left_edge, {0, 1});
  expect_verdict(arch, 2, 2,
                 "A part is not held: the one at (1.5, 1.5) can rotate about the point (1, 1).");
  arch.hold(1, {2, 2, 0}, 0);
  expect_verdict(arch, 2, 2, "Held");
}

TEST(Motions, OfAPeriodicStripHaveNoRotation)
{
  RigidMotions strip = unit_cells({{}}, 2, 2);
  hold_all(strip, 0, {{}}, {0, 1});
  strip.tie(0, {}, 0, {1, 0, 0});
  expect_verdict(strip, 2, 2, "Held");
}

TEST(Motions, OfASlenderBeamAreHeldByItsEnd)
{
  RigidMotions beam = unit_cells({{}}, 2, 2);
  hold_all(beam, 0, {{0, 0, 0}, {0, 1e-5, 0}}, {0, 1});
  expect_verdict(beam, 2, 2, "Held");
}
} // namespace solve::testing
