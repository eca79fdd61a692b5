#pragma once

#include <map>
#include <string>
#include <vector>

namespace lobatto::testing
{
/// One test case. The parameters and their defaults are listed in settings.cc.
class Settings
{
public:
  Settings();

  /// A copy with one parameter changed. Throws for an unknown name.
  Settings with(const std::string &name, const std::string &value) const;
  Settings with(const std::string &name, long value) const;

  const std::string &text(const std::string &name) const;
  double number(const std::string &name) const;
  int integer(const std::string &name) const;
  bool is(const std::string &name, const std::string &value) const { return text(name) == value; }

  /// The comma-separated parts of a parameter.
  std::vector<std::string> list(const std::string &name) const;
  std::vector<unsigned int> integers(const std::string &name) const;

  /// Throws, for a parameter whose value means nothing to the caller.
  [[noreturn]] void reject(const std::string &name) const;

  /// The parameters that differ from their defaults, as a parameter file.
  std::string as_file() const;

  /// What tells this case from the others of its file.
  std::string title;

private:
  std::map<std::string, std::string> values;
};

/// Reads lines of `set NAME = VALUE`. Each `subsection TITLE` up to its `end` is a case of its own
/// that starts from the lines above it, and `A | B` repeats a case for each alternative.
std::vector<Settings> read_cases(const std::string &file_name);
} // namespace lobatto::testing
