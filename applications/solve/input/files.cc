#include "files.h"

#include "errors.h"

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
  if (bytes.find('\0') != std::string_view::npos)
    fail("The file is binary or UTF-16. Save it as ASCII or UTF-8 text.");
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
  if (fs::exists(destination))
    fs::permissions(draft, fs::status(destination).permissions());
  fs::rename(draft, destination);
}
} // namespace solve
