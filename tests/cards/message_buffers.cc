// Where messages lie under other MPI libraries. This file stands in for their two queries.

#include "algebra/ghost_exchange.h"
#include "command.h"
#include "idle_gpu.h"

#include <cstring>
#include <iostream>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace lobatto::testing::message_buffers
{
using namespace internal;

enum class Answer { no, yes, abort };

struct Library
{
  const char *version;
  Answer takes_gpu_memory;
};

Library library = {"", Answer::no};

void report(const char *title, const Library &pretended, const char *setting = "")
{
  library = pretended;
  setenv("LOBATTO_MPI_BUFFERS", setting, 1);
  std::cout << title << (*setting != '\0' ? ", with " : "") << setting << ": " << std::flush;

  GhostPlan plan;
  plan.n_ghosts = 1;
  const GhostExchange<double> on_cpu(*cpu_backend(), Communicator(), plan);
  IdleGpu gpu(0);
  const GhostExchange<double> on_gpu(gpu, Communicator(), plan);
  std::cout << (gpu.allocations.at(0) == Memory::device ? "device" : "pinned") << '\n';
}

int run()
{
#if !defined(MPIX_CUDA_AWARE_SUPPORT) && !defined(MPIX_GPU_SUPPORT_CUDA)
  std::cout << "Skipped: this MPI has no query to stand in for.\n";
  return status_skipped;
#endif
  MPI_Init(nullptr, nullptr);
  const Library open_mpi_4 = {"Open MPI v4.1.4, package: Debian OpenMPI", Answer::yes};
  report("MPICH 3.4, whose query aborts", {"MPICH Version:\t3.4.2\n", Answer::abort});
  report("MPICH 4 without CUDA", {"MPICH Version:      4.2.0\n", Answer::no});
  report("MPICH 4 with CUDA", {"MPICH Version:      4.2.0\n", Answer::yes});
  report("An unknown library", {"MVAPICH2 Version      :\t2.3.7\n", Answer::abort});
  report("Open MPI 4 built with CUDA", open_mpi_4);
  report("Open MPI 4 built with CUDA", open_mpi_4, "device");
  report("Open MPI 5 without CUDA", {"Open MPI v5.0.7", Answer::no}, "auto");
  report("Open MPI 5 with CUDA", {"Open MPI v5.0.7", Answer::yes}, "auto");
  report("Open MPI 5 with a query that aborts", {"Open MPI v5.0.7", Answer::abort}, "pinned");
  try {
    report("A misspelling", open_mpi_4, "host");
  } catch (const std::exception &error) {
    std::cout << error.what() << '\n';
  }
  MPI_Finalize();
  return 0;
}

const Command command("message-buffers", run);
} // namespace lobatto::testing::message_buffers

extern "C" int MPI_Get_library_version(char *version, int *length)
{
  std::strcpy(version, lobatto::testing::message_buffers::library.version);
  *length = static_cast<int>(std::strlen(version));
  return MPI_SUCCESS;
}

extern "C" int MPIX_Query_cuda_support()
{
  using namespace lobatto::testing::message_buffers;
  if (library.takes_gpu_memory == Answer::abort)
    std::abort();
  return library.takes_gpu_memory == Answer::yes ? 1 : 0;
}
