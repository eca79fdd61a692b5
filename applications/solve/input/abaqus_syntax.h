#pragma once

#include "position.h"

#include <map>
#include <string_view>
#include <vector>

namespace solve::abaqus
{
struct DataLine
{
  long number;
  std::string_view text;

  /// Without the empty one after a last comma.
  std::vector<std::string_view> fields() const;
  long to_label(std::string_view field) const;
  /// An empty field is 0.
  double to_real(std::string_view field) const;
  /// Of three fields from `first` on. Those that are missing are 0.
  Position position_at(std::size_t first) const;
};

/// A keyword line, and the data lines after it.
struct Block
{
  long line;
  /// In upper case and without blanks, like the keys of the options.
  std::string keyword;
  std::map<std::string, std::string> options;
  std::vector<DataLine> data;

  bool has(const std::string &option) const { return options.count(option) > 0; }
  /// Throws if the option is missing.
  const std::string &value_of(const std::string &option) const;
};

/// Comments and empty lines are left out. The blocks refer to `text`.
std::vector<Block> split_into_blocks(std::string_view text);
} // namespace solve::abaqus
