#include "backend/cuda/kernel_cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace lobatto::internal
{
namespace
{
/// FNV-1a with 128 bits, in hexadecimal. The Boost that deal.II bundles need not have a hash.
std::string digest(const std::string &bytes)
{
  using Word = __uint128_t;
  constexpr Word prime = (Word(1) << 88U) + 0x13b;
  Word hash = (Word(0x6c62272e07bb0142) << 64U) + 0x62b821756295c58d;
  for (const unsigned char byte : bytes)
    hash = (hash ^ byte) * prime;
  std::string text;
  for (int shift = 124; shift >= 0; shift -= 4)
    text += "0123456789abcdef"[(hash >> shift) % 16];
  return text;
}

std::string random_name()
{
  std::random_device random;
  return std::to_string(random()) + "-" + std::to_string(random());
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

/// It has the node in its name, since a network's file system may lock slowly or not at all. The
/// system ends the lock with its process. Without one, the work is only done twice.
class NodeLock
{
public:
  explicit NodeLock(const std::filesystem::path &entry)
  {
    std::array<char, 256> node{};
    gethostname(node.data(), node.size() - 1);
    path = entry.string() + '.' + digest(node.data()) + ".lock";
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    descriptor = open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
    flock(descriptor, LOCK_EX);
  }

  NodeLock(const NodeLock &) = delete;
  NodeLock &operator=(const NodeLock &) = delete;

  ~NodeLock()
  {
    unlink(path.c_str());
    close(descriptor);
  }

private:
  std::filesystem::path path;
  int descriptor;
};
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
  std::ostringstream image;
  image << file.rdbuf();
  kernel.image = image.str();
  if (checksum != digest(kernel.symbol + kernel.image))
    return std::nullopt;
  return kernel;
}

CompiledKernel KernelCacheEntry::read_or_make(const std::function<CompiledKernel()> &make) const
{
  if (path.empty())
    return make();
  if (std::optional<CompiledKernel> known = read())
    return std::move(*known);
  const NodeLock lock(path);
  if (std::optional<CompiledKernel> just_made = read())
    return std::move(*just_made);
  CompiledKernel kernel = make();
  write(kernel);
  return kernel;
}

void KernelCacheEntry::write(const CompiledKernel &kernel) const
{
  if (path.empty())
    return;
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  // The rename is atomic, so no reader sees half a file.
  const auto draft = path.parent_path() / random_name();
  std::ofstream file(draft, std::ios::binary);
  file << digest(kernel.symbol + kernel.image) << '\n' << kernel.symbol << '\n' << kernel.image;
  file.close();
  if (file)
    std::filesystem::rename(draft, path, error);
  std::filesystem::remove(draft, error);
}
} // namespace lobatto::internal
