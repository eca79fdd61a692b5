#include "files.h"

#include "errors.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

namespace solve
{
namespace fs = std::filesystem;

namespace
{
/// Drops the byte-order mark.
std::string utf8_from_utf16(const std::string_view bytes)
{
  const std::size_t high = bytes[0] == '\xFE' ? 0 : 1;
  std::u16string units;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2)
    units += static_cast<char16_t>((bytes[i + high] & 0xFF) << 8 | (bytes[i + 1 - high] & 0xFF));
  try {
    // The one converter of C++17 that is not deprecated.
    return fs::path(units).string();
  } catch (const std::exception &) {
    fail("The file starts as UTF-16, but is damaged.");
  }
}
} // namespace

std::string read_file(const fs::path &path)
{
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (std::array<char, 1 << 16> block; file;) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), file.gcount());
  }
  if (!file.eof())
    fail("Cannot read ", path.string(), ": ", std::strerror(errno), ".");
  return bytes;
}

std::string to_clean_text(std::string_view bytes)
{
  std::string converted;
  if (bytes.substr(0, 2) == "\xFF\xFE" || bytes.substr(0, 2) == "\xFE\xFF")
    bytes = converted = utf8_from_utf16(bytes);
  if (bytes.find('\0') != std::string_view::npos)
    fail("The file is binary, UTF-32, or UTF-16 with no byte-order mark. Save it as ASCII or UTF-8 "
         "text.");
  if (const std::string_view byte_order_mark = "\xEF\xBB\xBF";
      bytes.substr(0, 3) == byte_order_mark)
    bytes.remove_prefix(byte_order_mark.size());

  // A carriage return ends a line too, unless only blanks lie between it and a line feed.
  const auto take_line = [](std::string_view &rest, const char line_end) {
    const std::string_view line = rest.substr(0, rest.find(line_end));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    return line.substr(0, line.find_last_not_of(" \t\r\f\v") + 1);
  };
  std::string text;
  while (!bytes.empty()) {
    std::string_view lines = take_line(bytes, '\n');
    do
      text.append(take_line(lines, '\r')).push_back('\n');
    while (!lines.empty());
  }
  std::replace(text.begin(), text.end(), '\t', ' ');
  return text;
}

std::string extension_of(const fs::path &path)
{
  std::string extension = path.extension().string();
  for (char &character : extension)
    character = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  return extension;
}

DraftFile::DraftFile(const fs::path &destination)
{
  // A link is followed, so that it is not replaced.
  std::error_code error;
  this->destination = fs::weakly_canonical(destination, error);
  if (error)
    fail("Cannot write ", destination.string(), ": ", error.message(), ".");
  if (fs::exists(destination) && !fs::is_regular_file(destination))
    fail("Cannot write ", destination.string(), ": it exists and is not a file.");

  draft = this->destination.parent_path() / (".draft-" + std::to_string(std::random_device()()));
  const bool is_protected = fs::exists(destination) && access(destination.c_str(), W_OK) != 0;
  if (is_protected || !std::ofstream(draft))
    fail("Cannot write ", destination.string(), ": ", std::strerror(errno), ".");
}

DraftFile::~DraftFile()
{
  std::error_code already_published;
  fs::remove(draft, already_published);
}

void append_to_draft(const fs::path &draft, const fs::path &destination, const Writer &writer)
{
  // It is not created here, so a rank that does not share the folder fails.
  std::ofstream file(draft, std::ios::in | std::ios::ate);
  try {
    writer(file);
  } catch (const std::exception &) {
    // deal.II's writers throw on a failed stream, without the reason.
    if (file)
      throw;
  }
  file.close();
  if (!file)
    fail("Cannot write ", destination.string(), ": ", std::strerror(errno), ".");
}

void DraftFile::publish() const
{
  // Otherwise a crash of the machine could leave an empty file in place of both.
  if (const int file = open(draft.c_str(), O_WRONLY | O_CLOEXEC); file >= 0) {
    fsync(file);
    close(file);
  }
  if (fs::exists(destination))
    fs::permissions(draft, fs::status(destination).permissions());
  fs::rename(draft, destination);
}
} // namespace solve
