// The CPU's fast path depends on this form of the mass matrix, and falls back without a word.

#include "base/gauss.h"

#include <gtest/gtest.h>

namespace lobatto::internal
{
TEST(SplitMass, HasTheLobattoWeightsOnItsDiagonalAtEveryDegree)
{
  for (int degree = 1; degree <= 10; ++degree) {
    const auto split = standard_basis(degree).split_mass();
    ASSERT_TRUE(split) << "degree " << degree;
    const double end_weight = 1. / (degree * (degree + 1));
    EXPECT_NEAR(split->lumped.front(), end_weight, 1e-15);
    // The exact entry is smaller by the factor 2 p / (2 p + 1).
    EXPECT_NEAR(split->column.front() * split->row.front(), -end_weight / (2 * degree + 1), 1e-15);
  }
}

TEST(SplitMass, IsDiagonalForCollocation)
{
  const std::vector<double> nodes = {0, 0.5, 1}, weights = {1. / 6, 4. / 6, 1. / 6};
  const auto split = Basis(nodes, {nodes, weights}).split_mass();
  ASSERT_TRUE(split);
  EXPECT_EQ(split->lumped, weights);
  EXPECT_EQ(split->row, std::vector<double>(3));
}

TEST(SplitMass, DoesNotExistForEquidistantNodes)
{
  EXPECT_FALSE(Basis({0, 1. / 3, 2. / 3, 1}, standard_basis(3).rule).split_mass());
}
} // namespace lobatto::internal
