#include "backend/cuda/driver.h"

#include "base/fail.h"

#include <boost/preprocessor/stringize.hpp>

#include <dlfcn.h>

#include <array>

namespace lobatto::internal
{
namespace
{
Driver load_driver()
{
  Driver driver;
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (library == nullptr) {
    driver.problem = "no NVIDIA driver is installed";
    driver.is_absent = true;
    return driver;
  }
  const auto find = [&](auto &call, const char *name) {
    call = reinterpret_cast<std::remove_reference_t<decltype(call)>>(dlsym(library, name));
    if (call == nullptr)
      driver.problem = std::string("the NVIDIA driver is too old: it lacks ") + name;
  };
#define LOBATTO_FIND(call) find(driver.call, BOOST_PP_STRINGIZE(call));
  LOBATTO_DRIVER_CALLS(LOBATTO_FIND)
#undef LOBATTO_FIND
  if (driver.cuInit == nullptr || driver.cuGetErrorString == nullptr)
    return driver;
  if (const CUresult result = driver.cuInit(0); result != CUDA_SUCCESS) {
    driver.is_absent = result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY;
    driver.problem =
        (driver.is_absent ? "" : "the NVIDIA driver does not start: ") + driver.describe(result);
  }
  return driver;
}
} // namespace

const Driver &Driver::get()
{
  // Never destroyed: deal.II's vector pool frees memory after `main`.
  static const auto *const driver = new Driver(load_driver());
  return *driver;
}

std::string Driver::describe(const CUresult result) const
{
  const char *text = nullptr;
  cuGetErrorString(result, &text);
  return text != nullptr ? text : "error " + std::to_string(result);
}

void Driver::check(const CUresult result) const
{
  if (result != CUDA_SUCCESS)
    fail("CUDA failed: ", describe(result), ".");
}

std::string Driver::device_name(const CUdevice device) const
{
  std::array<char, 256> text{};
  check(cuDeviceGetName(text.data(), text.size(), device));
  return text.data();
}

int Driver::attribute(const CUdevice device, const CUdevice_attribute which) const
{
  int value = 0;
  check(cuDeviceGetAttribute(&value, which, device));
  return value;
}

int Driver::compute_capability(const CUdevice device) const
{
  return 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

std::string as_clause(const std::exception &error)
{
  const std::string message = error.what();
  return message.substr(0, message.find_last_not_of(". \n") + 1);
}
} // namespace lobatto::internal
