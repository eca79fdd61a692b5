#pragma once

#include <lobatto/device.h>

#include <functional>
#include <string>

namespace bench
{
/// Times work on a device by the wall clock of the slowest rank. All calls are collective.
class Stopwatch
{
public:
  using Work = std::function<void()>;

  /// With a `lock_file`, `median` waits until no other process that names the file is in it.
  explicit Stopwatch(lobatto::Device device, std::string lock_file = {});

  double once(const Work &work) const;

  /// The seconds of one call after a warm-up. Short work is timed in batches. `wait` is for
  /// work that is not in the device's queue.
  double median(
      const Work &work, const Work &wait = [] {}) const;

  /// Runs `work`, which does its own timing, under the lock.
  void in_turn(const Work &work) const;

  /// Bytes read and written a second, over all ranks, by a copy of `vector` on the device.
  template <typename Vector>
  double copy_bandwidth(const Vector &vector) const
  {
    Vector copy = vector;
    return 2. * sizeof(typename Vector::value_type) * vector.size() /
           median([&] { copy = vector; });
  }

private:
  lobatto::Device device;
  std::string lock_file;
};

double sum_over_ranks(double value);
} // namespace bench
