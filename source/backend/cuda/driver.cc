#include "backend/cuda/driver.h"

#include "base/fail.h"

#include <boost/preprocessor/stringize.hpp>

#include <dlfcn.h>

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
    return driver;
  }
  const auto find = [&](auto &call, const char *name) {
    call = reinterpret_cast<std::remove_reference_t<decltype(call)>>(dlsym(library, name));
    if (call == nullptr)
      driver.problem = "the NVIDIA driver is too old";
  };
#define LOBATTO_FIND(call) find(driver.call, BOOST_PP_STRINGIZE(call));
  LOBATTO_DRIVER_CALLS(LOBATTO_FIND)
#undef LOBATTO_FIND
  if (driver.problem.empty())
    if (const CUresult result = driver.cuInit(0); result != CUDA_SUCCESS)
      driver.problem = driver.describe(result);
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
} // namespace lobatto::internal
