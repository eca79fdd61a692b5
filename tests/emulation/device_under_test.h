#pragma once

#include <lobatto/device.h>

#include <functional>

namespace lobatto::testing
{
/// What LOBATTO_TEST_DEVICE names: the emulated GPU, or the CPU with one instruction set. If it is
/// not set, `Device::automatic()`. Ends the test as skipped if the CPU lacks the set. The
/// first call is collective if ranks are to share it.
Device device_under_test();

/// The device that `own` gives, shared by consecutive ranks in the numbers of LOBATTO_TEST_CREWS if
/// that is set, such as 1+2. Collective.
Device shared_as_under_test(const std::function<Device()> &own);

/// The CPU, with the instruction set under test.
Device any_cpu();

/// The real GPU if there is one, else the emulated one.
Device any_gpu();
} // namespace lobatto::testing
