#include "backend/cuda/compile_queue.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>

namespace lobatto::internal
{
namespace
{
std::size_t n_usable_cores()
{
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::vector<CompiledProgram> group_into_programs(const std::vector<KernelName> &names)
{
  // Sorted, so that a program's key in the cache does not depend on the order of requests.
  std::map<std::string, std::map<std::string, std::size_t>> groups;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const bool is_loop = names[k].file == "backend/cuda/kernels/loops.cuh";
    groups[is_loop ? names[k].main_text() : names[k].instantiation][names[k].instantiation] = k;
  }
  std::vector<CompiledProgram> programs;
  for (const auto &group : groups) {
    programs.push_back({{}});
    for (const auto &member : group.second)
      programs.back().members.push_back(member.second);
  }
  return programs;
}
} // namespace

std::vector<CompiledProgram> compile_all(const std::vector<KernelName> &names,
                                         const int compute_capability)
{
  std::vector<CompiledProgram> programs = group_into_programs(names);
  std::atomic<std::size_t> next{0};
  const auto work = [&] {
    for (std::size_t k = next++; k < programs.size(); k = next++)
      try {
        std::vector<KernelName> members;
        for (const std::size_t member : programs[k].members)
          members.push_back(names[member]);
        programs[k].compiled = compile_kernels(members, compute_capability);
      } catch (...) {
        programs[k].error = std::current_exception();
      }
  };
  constexpr std::size_t max_threads = 16;
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min({n_usable_cores(), programs.size(), max_threads}))
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  work();
  helpers.clear();
  return programs;
}
} // namespace lobatto::internal
