#include "abaqus_syntax.h"

#include "errors.h"
#include "text.h"

namespace solve::abaqus
{
namespace
{
std::string to_key(const std::string_view text)
{
  std::string key = upper_case(text);
  key.erase(std::remove(key.begin(), key.end(), ' '), key.end());
  return key;
}

void add_options(Block &block, const std::string_view text)
{
  for (const std::string_view option : split_fields(text, ',')) {
    const std::size_t sign = std::min(option.find('='), option.size());
    block.options[to_key(option.substr(0, sign))] =
        unquoted(option.substr(std::min(sign + 1, option.size())));
  }
}

/// Some programs end every keyword line with a comma, so the line after it may be data after all.
bool holds_options(const std::string_view line)
{
  const std::string key = to_key(split_fields(line, ',').front());
  return key.find('=') != std::string::npos || key == "GENERATE" || key == "INTERNAL" ||
         key == "UNSORTED";
}
} // namespace

std::vector<std::string_view> DataLine::fields() const
{
  std::vector<std::string_view> result = split_fields(text, ',');
  while (result.size() > 1 && result.back().empty())
    result.pop_back();
  return result;
}

long DataLine::to_label(const std::string_view field) const
{
  const auto label = to_number<int>(field);
  if (!label)
    fail("Line ", number, " has ", excerpt(field), " in place of a whole number.");
  return *label;
}

double DataLine::to_real(const std::string_view field) const
{
  // Fortran's exponents have a D.
  std::string spelling = field.empty() ? "0" : upper_case(field);
  std::replace(spelling.begin(), spelling.end(), 'D', 'E');
  const auto value = to_number<double>(spelling);
  if (!value)
    fail("Line ", number, " has ", excerpt(field), " in place of a number.");
  return *value;
}

Position DataLine::position_at(const std::size_t first) const
{
  const std::vector<std::string_view> all = fields();
  Position position{};
  for (std::size_t i = first; i < std::min(first + 3, all.size()); ++i)
    position[i - first] = to_real(all[i]);
  return position;
}

const std::string &Block::value_of(const std::string &option) const
{
  if (!has(option) || options.at(option).empty())
    fail("Line ", line, " lacks the option ", option, ".");
  return options.at(option);
}

std::vector<Block> split_into_blocks(std::string_view text)
{
  std::vector<Block> blocks;
  bool may_continue_keyword = false;
  for (long number = 1; !text.empty(); ++number) {
    const std::size_t length = std::min(text.find('\n'), text.size());
    const std::string_view line = trimmed(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
    if (line.empty() || line.substr(0, 2) == "**")
      continue;

    if (line[0] == '*') {
      const std::size_t comma = std::min(line.find(','), line.size());
      blocks.push_back({number, to_key(line.substr(1, comma - 1)), {}, {}});
      add_options(blocks.back(), line.substr(comma));
    } else if (blocks.empty())
      fail("Line ", number, " has data before the first keyword.");
    else if (may_continue_keyword && holds_options(line))
      add_options(blocks.back(), line);
    else
      blocks.back().data.push_back({number, line});
    may_continue_keyword = line.back() == ',' && blocks.back().data.empty();
  }
  return blocks;
}
} // namespace solve::abaqus
