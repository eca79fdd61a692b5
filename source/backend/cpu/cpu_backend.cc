#include "backend/backend.h"
#include "backend/cpu/instruction_set.h"
#include "base/host_array.h"

#include <array>
#include <cstdlib>
#include <cstring>

namespace lobatto::internal
{
namespace
{
class CpuBackend final : public Backend
{
public:
  std::string name() const override
  {
    constexpr std::array names = {"CPU (portable)", "CPU (AVX2)", "CPU (AVX-512)"};
    return names.at(static_cast<int>(set));
  }

  void upload(void *destination, const void *source, const std::size_t bytes) override
  {
    copy(destination, source, bytes);
  }

  void download(void *destination, const void *source, const std::size_t bytes) override
  {
    copy(destination, source, bytes);
  }

  void copy(void *destination, const void *source, const std::size_t bytes) override
  {
    if (bytes > 0)
      std::memcpy(destination, source, bytes);
  }

  void set_zero(void *destination, const std::size_t bytes) override
  {
    if (bytes > 0)
      std::memset(destination, 0, bytes);
  }

private:
  void *try_allocate(const std::size_t bytes, Memory /*kind*/) override
  {
    return allocate_on_host(bytes);
  }

  void deallocate(void *memory, Memory /*kind*/) noexcept override { std::free(memory); }

  InstructionSet set = instruction_set();
};
} // namespace

std::shared_ptr<Backend> cpu_backend()
{
  // Never destroyed: deal.II's vector pool frees memory after `main`.
  static const auto *const backend = new std::shared_ptr<Backend>(std::make_shared<CpuBackend>());
  return *backend;
}
} // namespace lobatto::internal
