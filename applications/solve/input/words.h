#pragma once

#include "errors.h"
#include "text.h"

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
    position = std::min(text.find_first_of(" \n", start), text.size());
    return text.substr(start, position - start);
  }

  template <typename Number = long>
  Number number()
  {
    const std::string_view word = next();
    if (const auto value = to_number<Number>(word))
      return *value;
    require_more();
    fail("Line ", line(), " has ", excerpt(word), " in place of a ",
         to_number<double>(word) ? "count, tag or index." : "number.");
  }

  std::string_view bytes(const std::size_t count)
  {
    if (count > text.size() - position)
      fail("The file ends early.");
    return text.substr(std::exchange(position, position + count), count);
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

  /// Or to the end. `part` need not be a word.
  void skip_text_past(const std::string_view part)
  {
    const std::size_t start = text.find(part, position);
    position = start == std::string_view::npos ? text.size() : start + part.size();
  }

  /// The rest of this line counts as one.
  void skip_lines(const int count)
  {
    for (int i = 0; i < count; ++i) {
      require_more();
      position = std::min(end_of_line() + 1, text.size());
    }
  }

  void skip_comment_lines()
  {
    while (position < text.size() && (text[position] == '#' || text[position] == '\n'))
      position = std::min(end_of_line() + 1, text.size());
  }

  void expect(const std::string_view word)
  {
    const std::string_view found = next();
    if (found == word)
      return;
    require_more();
    fail("Line ", line(), " has ", excerpt(found), " in place of ", word, ".");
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
    const std::size_t start = std::exchange(position, end_of_line());
    return text.substr(start, position - start);
  }

  long line() const { return 1 + std::count(text.begin(), text.begin() + position, '\n'); }

private:
  std::size_t end_of_line() const { return std::min(text.find('\n', position), text.size()); }

  std::string_view text;
  std::size_t position = 0;
};
} // namespace solve
