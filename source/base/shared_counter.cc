#include "base/shared_counter.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <thread>

namespace lobatto::internal
{
void SharedCounter::raise()
{
  ++count;
  if (n_sleepers > 0)
    syscall(SYS_futex, &count, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
}

void SharedCounter::wait_for(const std::uint32_t target, const std::chrono::microseconds patience,
                             MPI_Comm communicator)
{
  const auto falls_short = [&](const std::uint32_t seen) {
    return std::int32_t(seen - target) < 0;
  };
  const auto bedtime = std::chrono::steady_clock::now() + patience;
  for (unsigned int poll = 1; falls_short(count); ++poll) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
    if (poll % 64 != 0)
      continue;
    if (std::chrono::steady_clock::now() < bedtime) {
      std::this_thread::yield();
      continue;
    }
    // The program's own messages may need this rank now and then.
    int ignored = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &ignored, MPI_STATUS_IGNORE);
    const timespec longest_sleep{0, 10'000'000};
    ++n_sleepers;
    if (const std::uint32_t seen = count; falls_short(seen))
      syscall(SYS_futex, &count, FUTEX_WAIT, seen, &longest_sleep, nullptr, 0);
    --n_sleepers;
  }
}
} // namespace lobatto::internal
