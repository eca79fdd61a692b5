#include "backend/cuda/block_cache.h"

#include <gtest/gtest.h>

#include <map>
#include <memory>

namespace lobatto::internal
{
namespace
{
constexpr std::size_t mebibyte = std::size_t(1) << 20U;

/// A device of 1000 MiB, whose blocks are only addresses.
class BlockCacheOnDevice : public ::testing::Test
{
protected:
  std::size_t n_calls = 0, held = 0;
  std::map<void *, std::pair<std::unique_ptr<char>, std::size_t>> blocks;
  BlockCache cache{[this](const std::size_t bytes) -> void * {
                     ++n_calls;
                     if (bytes > 1000 * mebibyte - held)
                       return nullptr;
                     held += bytes;
                     auto address = std::make_unique<char>();
                     void *block = address.get();
                     blocks.emplace(block, std::pair(std::move(address), bytes));
                     return block;
                   },
                   [this](void *block) { held -= blocks.extract(block).mapped().second; }};
};

TEST_F(BlockCacheOnDevice, LendsABlockAgainButNeverTwice)
{
  void *first = cache.take(3000), *second = cache.take(3000);
  EXPECT_NE(first, second);
  cache.give_back(first);
  EXPECT_EQ(cache.take(4000), first);
  EXPECT_EQ(n_calls, 2U);
  EXPECT_GE(blocks.at(first).second, 4000U);
}

TEST_F(BlockCacheOnDevice, KeepsLittleOnceAllIsFree)
{
  for (void *block :
       {cache.take(300 * mebibyte), cache.take(50 * mebibyte), cache.take(40 * mebibyte)})
    cache.give_back(block);
  EXPECT_EQ(held, 40 * mebibyte);
}

TEST_F(BlockCacheOnDevice, LearnsWhatALoopNeedsAndLetsItGoAfterwards)
{
  void *lasting = cache.take(200 * mebibyte);
  const auto step = [&] {
    for (void *block : {cache.take(300 * mebibyte), cache.take(100 * mebibyte)})
      cache.give_back(block);
  };
  step();
  step();
  const std::size_t n_calls_to_learn = n_calls;
  step();
  step();
  EXPECT_EQ(n_calls, n_calls_to_learn);
  cache.give_back(lasting);
  EXPECT_EQ(held, 0U);
}

TEST_F(BlockCacheOnDevice, GivesUpWhatItKeepsBeforeItRefuses)
{
  ASSERT_NE(cache.take(600 * mebibyte), nullptr);
  cache.give_back(cache.take(300 * mebibyte));
  EXPECT_EQ(held, 900 * mebibyte);
  EXPECT_NE(cache.take(400 * mebibyte), nullptr);
  EXPECT_EQ(cache.take(1), nullptr);
  EXPECT_EQ(cache.take(~std::size_t(0)), nullptr);
}
} // namespace
} // namespace lobatto::internal
