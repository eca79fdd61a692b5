#include "base/shared_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <random>

namespace lobatto::internal
{
SharedMemory allocate_shared(MPI_Comm ranks, const std::size_t bytes)
{
  int rank = 0;
  MPI_Comm_rank(ranks, &rank);
  std::random_device random;
  std::array<unsigned int, 2> key = {{random(), random()}};
  MPI_Bcast(key.data(), key.size(), MPI_UNSIGNED, 0, ranks);
  const std::string name = "/lobatto-" + std::to_string(key[0]) + "-" + std::to_string(key[1]);

  // Reserving the pages now turns a later bus error into an error here.
  const int descriptor = shm_open(name.c_str(), O_CREAT | O_RDWR, 0600);
  int error = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, off_t(bytes));
  void *start = MAP_FAILED;
  if (error == 0)
    start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, descriptor, 0);
  if (error == 0 && start == MAP_FAILED)
    error = errno;
  close(descriptor);
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_INT, MPI_MAX, ranks);
  shm_unlink(name.c_str());
  if (error == 0)
    return {start, ""};
  if (start != MAP_FAILED)
    munmap(start, bytes);
  return {nullptr, std::strerror(error)};
}
} // namespace lobatto::internal
