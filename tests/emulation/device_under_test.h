#pragma once

#include <lobatto/device.h>

#include "emulated_gpu.h"

#include <cstdlib>
#include <string>

namespace lobatto::testing
{
/// The emulated GPU if LOBATTO_TEST_DEVICE is "emulated", else `Device::automatic()`.
inline Device device_under_test()
{
  const char *setting = std::getenv("LOBATTO_TEST_DEVICE");
  return setting != nullptr && std::string(setting) == "emulated" ? Device(emulated_gpu())
                                                                  : Device::automatic();
}

/// The real GPU if there is one, else the emulated one.
inline Device any_gpu()
{
  const Device device = device_under_test();
  return device.is_gpu() ? device : Device(emulated_gpu());
}
} // namespace lobatto::testing
