// How long a coefficient's function lives.

#include <lobatto/load.h>
#include <lobatto/physics.h>

#include <gtest/gtest.h>

namespace coefficient_tests
{
template <typename Base>
struct Counted : Base
{
  explicit Counted(std::shared_ptr<int> token) : token(std::move(token)) {}

  std::shared_ptr<int> token;
};

using Scalar = Counted<dealii::Function<2>>;
using Tensor = Counted<dealii::TensorFunction<2, 2>>;

TEST(Coefficient, KeepsATemporaryFunctionAsLongAsItself)
{
  const auto token = std::make_shared<int>();
  {
    lobatto::Load load;
    load.source = Scalar(token);
    load.boundary_fluxes.emplace(1, Scalar(token));
    const lobatto::Physics physics = lobatto::Laplace(Tensor(token)).with_robin(0, Scalar(token));
    EXPECT_EQ(token.use_count(), 1 + 4);
  }
  EXPECT_EQ(token.use_count(), 1);
}

TEST(Coefficient, DoesNotCopyANamedFunction)
{
  Scalar function(std::make_shared<int>());
  const lobatto::Coefficient plain = function, constant = std::as_const(function);
  EXPECT_EQ(function.token.use_count(), 1);
}
} // namespace coefficient_tests
