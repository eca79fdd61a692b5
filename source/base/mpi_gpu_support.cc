#include "base/mpi_gpu_support.h"

#include "base/communicator.h"
#include "base/fail.h"

#include <array>
#include <cstdlib>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace lobatto::internal
{
namespace
{
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
/// The query may abort before MPICH 4. Before Open MPI 5 it tells how the library was built, not
/// what the transport in use can do. Clusters swap the library after a build, so ask at run time.
bool cuda_query_is_reliable()
{
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> library{};
  int length = 0;
  MPI_Get_library_version(library.data(), &length);
  const auto is_at_least = [&](const std::string &prefix, const long major) {
    return prefix.compare(0, prefix.size(), library.data(), prefix.size()) == 0 &&
           std::strtol(library.data() + prefix.size(), nullptr, 10) >= major;
  };
  return is_at_least("Open MPI v", 5) || is_at_least("MPICH Version:", 4);
}

bool mpi_reports_cuda_support()
{
  return mpi_is_running() && cuda_query_is_reliable() && MPIX_Query_cuda_support() == 1;
}
#else
bool mpi_reports_cuda_support()
{
  return false;
}
#endif
} // namespace

bool mpi_takes_gpu_memory()
{
  const char *setting = std::getenv("LOBATTO_MPI_BUFFERS");
  const std::string choice = setting != nullptr ? setting : "";
  if (choice == "pinned" || choice == "device")
    return choice == "device";
  require(choice.empty() || choice == "auto", "LOBATTO_MPI_BUFFERS is \"", choice,
          "\", but must be auto, pinned or device.");
  return mpi_reports_cuda_support();
}
} // namespace lobatto::internal
