// Each argument is a `Command`, a device to ask for ("automatic", "cuda" or an ordinal), a setting
// NAME=value, or a title, which ends in a colon. A process chooses its GPU once, so the arguments
// after each title run in a process of their own; a fork is much faster than loading deal.II again.

#include "command.h"

#include <lobatto/device.h>

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

namespace
{
std::string name_of_device(const std::string &request)
{
  using lobatto::Device;
  const Device device = request == "automatic" ? Device::automatic()
                        : request == "cuda"    ? Device::cuda()
                                               : Device::cuda(std::stoi(request));
  return device.name();
}

int run(char **argument, char **const end)
{
  const auto &commands = lobatto::testing::Command::all();
  for (; argument != end; ++argument) {
    const std::string request = *argument;
    if (commands.count(request) > 0)
      return commands.at(request)();
    if (request.find('=') != std::string::npos) {
      putenv(*argument);
      continue;
    }
    try {
      const std::string name = name_of_device(request);
      std::cout << request << ": " << name << std::endl;
    } catch (const std::exception &error) {
      std::cout << request << " throws: " << error.what() << std::endl;
    }
  }
  return 0;
}

bool is_title(const std::string &argument)
{
  return !argument.empty() && argument.back() == ':';
}
} // namespace

int main(int argc, char **argv)
{
  char **const end = argv + argc;
  char **title = std::find_if(argv + 1, end, is_title);
  if (title == end)
    return run(argv + 1, end);
  while (title != end) {
    char **const next = std::find_if(title + 1, end, is_title);
    std::cout << '\n' << *title << std::endl;
    if (fork() == 0)
      return run(title + 1, next);
    if (int status = 0; wait(&status) < 0 || status != 0)
      return 1;
    title = next;
  }
  return 0;
}
