#include "samples.h"

#include "input/generator_arguments.h"

namespace solve::testing
{
namespace
{
double n_generated(const std::string &generator, const std::string &arguments,
                   const unsigned int dimension = 2)
{
  return check_generator_arguments({{}, generator, arguments, 0}, dimension);
}
} // namespace

TEST(Generators, RefuseSwappedRadii)
{
  for (const char *shell : {"hyper_shell", "half_hyper_shell", "quarter_hyper_shell"})
    EXPECT_REFUSAL(n_generated(shell, "0,0 : 2 : 1 : 0 : true"), "The inner radius is 2");
  EXPECT_REFUSAL(n_generated("hyper_shell", "0,0 : 1 : 1 : 0 : true"), "The inner radius is 1");
  EXPECT_REFUSAL(n_generated("cylinder_shell", "1 : 2 : 1 : 0 : 0", 3), "The inner radius is 2");
  EXPECT_REFUSAL(n_generated("torus", "1 : 2 : 6 : 6.28", 3), "The inner radius is 2");
}

TEST(Generators, RefuseWrongCounts)
{
  EXPECT_REFUSAL(n_generated("subdivided_hyper_cube", "-2 : 0 : 1 : true"),
                 "from 1 to 2e9, not -2.");
  EXPECT_REFUSAL(n_generated("subdivided_hyper_rectangle", "2, 0 : 0,0 : 1,1 : true"), "not 0.");
  EXPECT_REFUSAL(n_generated("subdivided_hyper_rectangle", "2, 2 : 0,0,0 : 1,1,1 : true", 3),
                 "needs 3 entries");
  EXPECT_REFUSAL(n_generated("hyper_shell", "0,0 : 1 : 2 : -2 : true"), "not -2.");
  EXPECT_REFUSAL(n_generated("hyper_shell", "0,0,0 : 1 : 2 : 8 : true", 3),
                 "6, 12, 24, 48, ... cells, not 8.");
  EXPECT_REFUSAL(n_generated("hyper_shell", "0,0 : 1 : 2 : 2 : true"), "3 cells or more, not 2.");
  EXPECT_REFUSAL(n_generated("cheese", "-2, 1"), "not -2.");
  EXPECT_REFUSAL(n_generated("hyper_cross", "1, 1, 1, -2 : false"), "not -2.");
  EXPECT_REFUSAL(n_generated("general_cell", "0,0; 1,0; 0,1 : false"), "needs 4 entries");
  EXPECT_REFUSAL(n_generated("cylinder_shell", "-1 : 1 : 2 : 0 : 0", 3), "must be positive");
  EXPECT_REFUSAL(n_generated("truncated_cone", "1 : 0.5 : -1", 3), "must be positive");
  EXPECT_REFUSAL(n_generated("plate_with_a_hole", "0.4:1:2:2:-1:1:0,0:0:1:1:2:false"), "A width");
  EXPECT_REFUSAL(n_generated("plate_with_a_hole", "0.4:1:2:2:1:1:0,0,0:0:1:1:1:false", 3),
                 "from 2");
}

TEST(Generators, CountTheirCells)
{
  EXPECT_EQ(n_generated("subdivided_hyper_cube", "1000 : 0 : 1 : true", 3), 1e9);
  EXPECT_EQ(n_generated("subdivided_hyper_rectangle", "2, 3 : 0,0 : 1,1 : true"), 6);
  EXPECT_EQ(n_generated("subdivided_hyper_rectangle", "0.25, 0.75; 1 : 0,0 : 1,1 : true"), 2);
  EXPECT_GT(n_generated("truncated_cone", "1e-12 : 1e-12 : 1", 3), 1e11);
  EXPECT_GT(n_generated("plate_with_a_hole", "0.4:1:2:2:1e12:1:0,0:0:1:1:2:false"), 1e11);
  EXPECT_GT(n_generated("hyper_shell", "0,0 : 1 : 1.000000000001 : 0 : true"), 1e11);
}
} // namespace solve::testing
