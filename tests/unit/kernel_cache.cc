#include "backend/cuda/kernel_cache.h"

#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <set>
#include <thread>

namespace lobatto::internal
{
namespace
{
namespace fs = std::filesystem;

class KernelCache : public ::testing::Test
{
protected:
  void SetUp() override
  {
    std::string pattern = fs::temp_directory_path() / "lobatto-cache-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder = pattern;
    if (const char *setting = std::getenv("LOBATTO_CACHE_DIR"))
      earlier_setting = setting;
    setenv("LOBATTO_CACHE_DIR", folder.c_str(), 1);
  }

  void TearDown() override
  {
    fs::remove_all(folder);
    setenv("LOBATTO_CACHE_DIR", earlier_setting.c_str(), 1);
  }

  void expect_whole(const std::optional<CompiledKernel> &found) const
  {
    ASSERT_TRUE(found.has_value());
    EXPECT_EQ(found->symbol, kernel.symbol);
    EXPECT_EQ(found->image, kernel.image);
  }

  fs::path only_file() const
  {
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), fs::directory_iterator()), 1);
    return fs::directory_iterator(folder)->path();
  }

  fs::path folder;
  std::string earlier_setting;
  const CompiledKernel kernel{"symbol", std::string("a\n\0\r\nb", 6) + std::string(100000, 'c')};
};

TEST_F(KernelCache, ReturnsWhatWasWrittenForTheSameRecipeOnly)
{
  KernelCacheEntry("recipe").write(kernel);
  expect_whole(KernelCacheEntry("recipe").read());
  EXPECT_FALSE(KernelCacheEntry("other recipe").read().has_value());
}

TEST_F(KernelCache, LetsOneOfManyMakeAMissingEntry)
{
  std::atomic<int> n_made{0};
  std::vector<std::thread> askers;
  askers.reserve(8);
  for (int k = 0; k < 8; ++k)
    askers.emplace_back([&] {
      expect_whole(KernelCacheEntry("recipe").read_or_make([&] {
        ++n_made;
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        return kernel;
      }));
    });
  for (std::thread &asker : askers)
    asker.join();
  EXPECT_EQ(n_made, 1);
  EXPECT_EQ(only_file().extension(), ".kernel");
}

TEST_F(KernelCache, IgnoresAndReplacesADamagedFile)
{
  const KernelCacheEntry entry("recipe");
  for (const std::uintmax_t length : {0, 20, 5000}) {
    entry.write(kernel);
    fs::resize_file(only_file(), length);
    EXPECT_FALSE(entry.read().has_value()) << length;
  }
  entry.write(kernel);
  std::fstream(only_file(), std::ios::in | std::ios::out).seekp(5000).put('x');
  EXPECT_FALSE(entry.read().has_value());
  entry.write(kernel);
  expect_whole(entry.read());
}

// A file in the way stops root too, which a read-only folder does not.
TEST_F(KernelCache, MissesWhereItCannotWrite)
{
  std::ofstream(folder / "file") << "not a folder";
  setenv("LOBATTO_CACHE_DIR", (folder / "file" / "cache").c_str(), 1);
  const KernelCacheEntry entry("recipe");
  entry.write(kernel);
  EXPECT_FALSE(entry.read().has_value());
}

TEST_F(KernelCache, StaysWholeUnderSixteenWriters)
{
  std::vector<std::thread> writers;
  for (int k = 0; k < 16; ++k)
    writers.emplace_back([&] {
      const KernelCacheEntry entry("recipe");
      for (int repeat = 0; repeat < 5; ++repeat) {
        entry.write(kernel);
        expect_whole(entry.read());
      }
    });
  for (std::thread &writer : writers)
    writer.join();
  EXPECT_EQ(only_file().extension(), ".kernel");
}

std::set<std::string> names_of_included_files(const KernelName &kernel)
{
  std::set<std::string> names;
  for (const SourceFile &file : kernel.included_files())
    EXPECT_TRUE(names.insert(file.name).second) << file.name;
  return names;
}

TEST(KernelRecipe, HasTheFilesThatAKernelIncludesAndNoOthers)
{
  std::set<std::string> expected = {"backend/cuda/kernels/block.cuh", "backend/portable/basics.h"};
  EXPECT_EQ(names_of_included_files({"backend/cuda/kernels/block.cuh", ""}), expected);
  expected.insert({"own.h", "backend/portable/update.h"});
  const SourceFile own{"own.h", "#include \"backend/portable/update.h\"\n"};
  EXPECT_EQ(names_of_included_files({"backend/cuda/kernels/block.cuh", "", {own}}), expected);
}
} // namespace
} // namespace lobatto::internal
