#pragma once

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace solve
{
/// A part of a file for a message: in quotes, short, and without control characters.
inline std::string excerpt(const std::string_view text)
{
  constexpr std::size_t longest = 60;
  std::string start(text.substr(0, longest));
  std::replace_if(
      start.begin(), start.end(), [](const unsigned char c) { return c < ' ' || c == 127; }, '?');
  return '"' + start + (text.size() > longest ? "...\"" : "\"");
}

inline std::string_view trimmed(const std::string_view text)
{
  const std::size_t start = std::min(text.find_first_not_of(' '), text.size());
  return text.substr(start, text.find_last_not_of(' ') + 1 - start);
}

/// Without blanks and then double quotes at the ends.
inline std::string_view unquoted(std::string_view text)
{
  text = trimmed(text);
  const bool is_quoted = text.size() > 1 && text.front() == '"' && text.back() == '"';
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

/// The trimmed parts between the separators that are outside double quotes.
inline std::vector<std::string_view> split_fields(const std::string_view text, const char separator)
{
  std::vector<std::string_view> fields;
  std::size_t start = 0;
  bool in_quotes = false;
  for (std::size_t i = 0; i <= text.size(); ++i)
    if (i == text.size() || (text[i] == separator && !in_quotes)) {
      fields.push_back(trimmed(text.substr(start, i - start)));
      start = i + 1;
    } else if (text[i] == '"')
      in_quotes = !in_quotes;
  return fields;
}

inline std::string upper_case(const std::string_view text)
{
  std::string result(text);
  for (char &character : result)
    character = static_cast<char>(std::toupper(static_cast<unsigned char>(character)));
  return result;
}

/// Empty unless the whole word is a finite number of this type.
template <typename Number>
std::optional<Number> to_number(std::string_view word)
{
  if (!word.empty() && word[0] == '+')
    word.remove_prefix(1);
  const char *end = word.data() + word.size();
  Number value = 0;
  const auto result = std::from_chars(word.data(), end, value);
  if (result.ec == std::errc() && result.ptr == end && std::isfinite(value))
    return value;
  return std::nullopt;
}
} // namespace solve
