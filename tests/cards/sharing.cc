// Which ranks `Device::automatic(communicator)` puts on which GPU, and which of them open one.

#include "api/access.h"
#include "base/communicator.h"
#include "command.h"

#include <dlfcn.h>
#include <sys/resource.h>

#include <csignal>
#include <iostream>

namespace lobatto::testing::sharing
{
int run()
{
  MPI_Init(nullptr, nullptr);
  if (const char *bytes = std::getenv("LARGEST_FILE")) {
    const rlimit limit{std::stoul(bytes), std::stoul(bytes)};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  std::string line;
  try {
    const Device device = Device::automatic(MPI_COMM_WORLD);
    const internal::Crew *crew = internal::Access::crew(device);
    line = device.name() + (crew == nullptr ? ", alone" : crew->leads() ? ", leads" : ", follows");
    if (internal::Access::crew(Device::automatic(MPI_COMM_WORLD)) != crew)
      line += ", ANOTHER AT THE SECOND CALL";
  } catch (const std::exception &error) {
    line = error.what();
  }
  void *count = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "n_fake_contexts");
  line += "; contexts: " + std::to_string(reinterpret_cast<int (*)()>(count)()) + '\n';
  {
    const internal::Communicator ranks(MPI_COMM_WORLD);
    std::vector<std::vector<char>> outgoing(ranks.size());
    outgoing[0].assign(line.begin(), line.end());
    for (const std::vector<char> &letters : ranks.exchange(outgoing))
      std::cout << std::string(letters.begin(), letters.end()) << std::flush;
  }
  MPI_Finalize();
  return 0;
}

const Command command("sharing", run);
} // namespace lobatto::testing::sharing
