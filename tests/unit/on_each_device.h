#pragma once

#include "emulation/device_under_test.h"

#include <gtest/gtest.h>

#include <string>

namespace lobatto::testing
{
/// A suite whose tests run on the CPU and on a GPU, which is emulated if there is none.
class OnEachDevice : public ::testing::TestWithParam<const char *>
{
protected:
  const Device device = std::string(GetParam()) == "cpu" ? any_cpu() : any_gpu();
};

/// Passes if `call` throws an exception whose message holds `words`.
template <typename Call>
::testing::AssertionResult is_refused(const std::string &words, const Call &call)
{
  try {
    call();
  } catch (const std::exception &error) {
    if (std::string(error.what()).find(words) != std::string::npos)
      return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "the message is: " << error.what();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}
} // namespace lobatto::testing

#define LOBATTO_SUITE_ON_EACH_DEVICE(Suite)                                                        \
  using Suite = lobatto::testing::OnEachDevice;                                                    \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values("cpu", "gpu"),                               \
                           [](const auto &test) { return std::string(test.param); })
