#pragma once

#include <lobatto/device.h>

#include <functional>
#include <string>

namespace bench
{
/// Rank 0 holds the lock of the file, if one is named, for as long as the object lives. Collective.
class Turn
{
public:
  explicit Turn(const std::string &file);
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;
  ~Turn();

private:
  int descriptor = -1;
};

/// Times work on a device by the wall clock of the slowest rank. All calls are collective.
class Stopwatch
{
public:
  using Work = std::function<void()>;

  explicit Stopwatch(lobatto::Device device);

  double once(const Work &work) const;

  /// The seconds of one call after a warm-up. Short work is timed in batches. `wait` is for
  /// work that is not in the device's queue.
  double median(
      const Work &work, const Work &wait = [] {}) const;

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
};

double sum_over_ranks(double value);

/// The sum of each process's largest resident memory so far.
double peak_host_bytes();
} // namespace bench
