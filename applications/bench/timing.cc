#include "timing.h"

#include <fcntl.h>
#include <mpi.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>
#include <vector>

namespace bench
{
Turn::Turn(const std::string &file)
{
  if (file.empty())
    return;
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    descriptor = open(file.c_str(), O_CREAT | O_RDONLY | O_CLOEXEC, 0666);
  if (sum_over_ranks(rank == 0 && flock(descriptor, LOCK_EX) != 0 ? 1 : 0) > 0)
    throw std::runtime_error("Cannot lock the file \"" + file + "\".");
}

Turn::~Turn()
{
  if (descriptor >= 0)
    close(descriptor);
}

Stopwatch::Stopwatch(lobatto::Device device) : device(std::move(device)) {}

double Stopwatch::once(const Work &work) const
{
  device.synchronize();
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  device.synchronize();
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

double Stopwatch::median(const Work &work, const Work &wait) const
{
  // A batch is long against the wait for the device, which takes some microseconds.
  constexpr double batch_seconds = 3e-3;
  const auto time_batch = [&](const int n_calls) {
    return once([&] {
      for (int k = 0; k < n_calls; ++k)
        work();
      wait();
    });
  };
  const double warm_up = time_batch(1);
  const double estimate = warm_up > 2 ? warm_up : time_batch(1);
  const int batch_size = static_cast<int>(std::min(std::ceil(batch_seconds / estimate), 1000.));
  std::vector<double> samples(estimate > 0.5 ? 3 : estimate > 0.02 ? 7 : 15);
  for (double &sample : samples)
    sample = time_batch(batch_size);
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2] / batch_size;
}

double peak_host_bytes()
{
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return sum_over_ranks(1024. * double(usage.ru_maxrss));
}

double sum_over_ranks(double value)
{
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return value;
}
} // namespace bench
