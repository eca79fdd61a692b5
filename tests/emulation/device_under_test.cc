#include "device_under_test.h"

#include "api/access.h"
#include "api/shared_device.h"
#include "emulated_gpu.h"

#include <cstdlib>
#include <iostream>
#include <map>
#include <sstream>
#include <string>

namespace lobatto::testing
{
namespace
{
Device unshared_device()
{
  const char *setting = std::getenv("LOBATTO_TEST_DEVICE");
  if (setting == nullptr)
    return Device::automatic();
  if (std::string(setting) == "emulated")
    return internal::Access::device(emulated_gpu());

  const std::map<std::string, std::string> names = {
      {"portable", "CPU (portable)"}, {"avx2", "CPU (AVX2)"}, {"avx512", "CPU (AVX-512)"}};
  if (Device::cpu().name() != names.at(setting)) {
    std::cout << "Skipped: the device is " << Device::cpu().name() << '.' << std::endl;
    std::_Exit(77);
  }
  return Device::cpu();
}
} // namespace

Device shared_as_under_test(const std::function<Device()> &own)
{
  const char *setting = std::getenv("LOBATTO_TEST_CREWS");
  if (setting == nullptr)
    return own();
  int rank = 0, end = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::istringstream sizes(setting);
  for (int size = 0; end <= rank && sizes >> size;)
    end += size;
  return internal::share_device(
      MPI_COMM_WORLD, "card " + std::to_string(end),
      [&] { return std::shared_ptr(internal::Access::shared(static_cast<const Device &>(own()))); },
      own);
}

Device device_under_test()
{
  static const Device device = shared_as_under_test(unshared_device);
  return device;
}

Device any_cpu()
{
  const Device device = device_under_test();
  return device.is_gpu() ? Device::cpu() : device;
}

Device any_gpu()
{
  const Device device = device_under_test();
  return device.is_gpu() ? device : internal::Access::device(emulated_gpu());
}
} // namespace lobatto::testing
