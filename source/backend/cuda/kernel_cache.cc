#include "backend/cuda/kernel_cache.h"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/nil_generator.hpp>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace lobatto::internal
{
namespace
{
std::string digest(const std::string &bytes)
{
  return to_string(boost::uuids::name_generator_sha1(boost::uuids::nil_uuid())(bytes));
}

std::filesystem::path cache_folder()
{
  for (const auto &[variable, below] :
       {std::pair("LOBATTO_CACHE_DIR", ""), std::pair("XDG_CACHE_HOME", "lobatto"),
        std::pair("HOME", ".cache/lobatto")})
    if (const char *folder = std::getenv(variable); folder != nullptr && *folder != '\0')
      return std::filesystem::path(folder) / below;
  return {};
}
} // namespace

KernelCacheEntry::KernelCacheEntry(const std::string &recipe)
{
  if (const auto folder = cache_folder(); !folder.empty())
    path = folder / (digest(recipe) + ".kernel");
}

// A file holds a line with the digest of its contents, a line with the symbol, and the image.
std::optional<CompiledKernel> KernelCacheEntry::read() const
{
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored))
    return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  std::string checksum;
  CompiledKernel kernel;
  std::getline(file, checksum);
  std::getline(file, kernel.symbol);
  kernel.image.assign(std::istreambuf_iterator<char>(file), {});
  if (checksum != digest(kernel.symbol + kernel.image))
    return std::nullopt;
  return kernel;
}

void KernelCacheEntry::write(const CompiledKernel &kernel) const
{
  if (path.empty())
    return;
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  // The rename is atomic, so no reader sees half a file.
  const auto draft = path.parent_path() / to_string(boost::uuids::random_generator()());
  std::ofstream file(draft, std::ios::binary);
  file << digest(kernel.symbol + kernel.image) << '\n' << kernel.symbol << '\n' << kernel.image;
  file.close();
  if (file)
    std::filesystem::rename(draft, path, error);
  std::filesystem::remove(draft, error);
}
} // namespace lobatto::internal
