#pragma once

#include "position.h"
#include "words.h"

#include <cstdint>
#include <cstring>

namespace solve
{
/// The numbers of an MSH file, by the types of its specification, from text or from bytes.
class GmshValues
{
public:
  explicit GmshValues(Words &words) : words(words) {}

  /// Reads the number 1 that tells the byte order. All values after it are binary.
  void switch_to_binary(const long bytes_of_size)
  {
    if (bytes_of_size != 4 && bytes_of_size != 8)
      fail("The data size is ", bytes_of_size, ", but must be 4 or 8.");
    binary = true;
    has_short_sizes = bytes_of_size == 4;
    start_block();
    const auto one = raw<std::int32_t>();
    reverses_bytes = one == 1 << 24;
    if (one != 1 && !reverses_bytes)
      fail("The binary file is damaged: its head lacks the number 1.");
  }

  bool is_binary() const { return binary; }

  /// Binary values start after the end of the line.
  void start_block()
  {
    if (binary)
      words.skip_lines(1);
  }

  long integer() { return binary ? raw<std::int32_t>() : words.number<std::int32_t>(); }

  std::uint64_t size()
  {
    if (!binary)
      return words.number<std::uint64_t>();
    return has_short_sizes ? raw<std::uint32_t>() : raw<std::uint64_t>();
  }

  Position position()
  {
    Position result{};
    for (double &coordinate : result) {
      coordinate = binary ? raw<double>() : words.number<double>();
      if (!std::isfinite(coordinate))
        fail("A node has the coordinate ", coordinate, ".");
    }
    return result;
  }

  /// They need not be finite.
  void skip_reals(const long count)
  {
    for (long i = 0; i < count; ++i)
      binary ? words.bytes(sizeof(double)) : words.next();
  }

private:
  template <typename Number>
  Number raw()
  {
    std::array<char, sizeof(Number)> bytes{};
    words.bytes(bytes.size()).copy(bytes.data(), bytes.size());
    if (reverses_bytes)
      std::reverse(bytes.begin(), bytes.end());
    Number number = 0;
    std::memcpy(&number, bytes.data(), bytes.size());
    return number;
  }

  Words &words;
  bool binary = false;
  bool has_short_sizes = false;
  bool reverses_bytes = false;
};
} // namespace solve
