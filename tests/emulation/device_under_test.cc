#include "device_under_test.h"

#include "api/access.h"
#include "emulated_gpu.h"

#include <cstdlib>
#include <iostream>
#include <map>
#include <string>

namespace lobatto::testing
{
Device device_under_test()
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
