#pragma once

#include <string>
#include <vector>

namespace bench
{
/// The command line; `usage` explains it. A list that is empty takes each benchmark's default.
struct Options
{
  std::vector<std::string> kernels = {"laplace"};
  std::vector<std::string> meshes;
  std::vector<std::string> problems;
  std::vector<unsigned int> dimensions = {3};
  std::vector<unsigned int> degrees = {4};
  bool has_own_degrees = false;
  std::vector<double> sizes;
  std::vector<unsigned int> refinements = {0};
  std::vector<std::string> precisions = {"double"};
  std::vector<std::string> devices = {"auto"};
  std::vector<unsigned int> smoother_degrees;
  std::vector<std::string> smoothings = {"automatic"}, coarsenings = {"automatic"};
  std::vector<unsigned int> block_sizes = {1};
  bool print_summary = false;
  bool json = false;
  bool help = false;
  std::string lock_file;
};

extern const char *const usage;

/// Throws `std::runtime_error` with the cause.
Options parse_options(const std::vector<std::string> &words);

bool needs_mesh(const std::string &kernel);
} // namespace bench
