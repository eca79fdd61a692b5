#pragma once

#include "errors.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>
#include <utility>

namespace solve
{
/// Reads a text word by word. Errors give the line.
class Words
{
public:
  explicit Words(const std::string_view text) : text(text) {}

  std::string_view next()
  {
    const std::size_t start = text.find_first_not_of(" \n", position);
    if (start == std::string_view::npos)
      fail("The file ends early.");
    position = text.find_first_of(" \n", start);
    return text.substr(start, position - start);
  }

  template <typename Number = long>
  Number number()
  {
    const std::string_view word = next();
    const char *end = word.data() + word.size();
    Number value = 0;
    const auto result = std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), end, value);
    if (result.ec == std::errc() && result.ptr == end && std::isfinite(value))
      return value;
    require_more();
    fail("Line ", line(), " has \"", word, "\" in place of a number.");
  }

  void skip_numbers(const long count)
  {
    for (long i = 0; i < count; ++i)
      number<double>();
  }

  void skip_past(const std::string_view word)
  {
    while (next() != word) {
    }
  }

  /// The rest of this line counts as one.
  void skip_lines(const int count)
  {
    for (int i = 0; i < count; ++i) {
      require_more();
      position = text.find('\n', position) + 1;
    }
  }

  void skip_comment_lines()
  {
    while (position < text.size() && (text[position] == '#' || text[position] == '\n'))
      position = text.find('\n', position) + 1;
  }

  void expect(const std::string_view word)
  {
    const std::string_view found = next();
    if (found == word)
      return;
    require_more();
    fail("Line ", line(), " has \"", found, "\" in place of ", word, ".");
  }

  /// A last word that makes no sense has been cut off.
  void require_more() const
  {
    if (position + 1 >= text.size())
      fail("The file ends early.");
  }

  bool is_at_end() const
  {
    return text.find_first_not_of(" \n", position) == std::string_view::npos;
  }

  /// The next word, which stays unread.
  std::string_view peek() const { return Words(*this).next(); }

  unsigned int n_left_in_line() const
  {
    Words rest(Words(*this).rest_of_line());
    unsigned int count = 0;
    for (; !rest.is_at_end(); rest.next())
      ++count;
    return count;
  }

  std::string_view rest_of_line()
  {
    const std::size_t start = std::exchange(position, text.find('\n', position));
    return text.substr(start, position - start);
  }

  bool has_ahead(const std::string_view word) const
  {
    return text.find(word, position) != std::string_view::npos;
  }

  long line() const { return 1 + std::count(text.begin(), text.begin() + position, '\n'); }

private:
  std::string_view text;
  std::size_t position = 0;
};
} // namespace solve
