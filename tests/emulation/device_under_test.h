#pragma once

#include <lobatto/device.h>

namespace lobatto::testing
{
/// What LOBATTO_TEST_DEVICE names: the emulated GPU, or the CPU with one instruction set. If it is
/// not set, `Device::automatic()`. Ends the test as skipped if the CPU lacks the set.
Device device_under_test();

/// The CPU, with the instruction set under test.
Device any_cpu();

/// The real GPU if there is one, else the emulated one.
Device any_gpu();
} // namespace lobatto::testing
