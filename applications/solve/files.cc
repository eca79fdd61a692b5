#include "files.h"

#include "errors.h"

#include <boost/algorithm/string.hpp>

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

namespace solve
{
namespace fs = std::filesystem;

std::string read_text_file(const fs::path &path)
{
  std::ifstream file(path);
  std::string text;
  for (std::string piece; std::getline(file, piece);) {
    std::replace(piece.begin(), piece.end(), '\t', ' ');
    // A carriage return ends a line too, unless a line feed follows.
    std::istringstream lines(boost::trim_right_copy(piece) + '\r');
    for (std::string line; std::getline(lines, line, '\r');)
      text += boost::trim_right_copy(line) + '\n';
  }
  if (!file.eof())
    fail("Cannot read ", path.string(), ": ", std::strerror(errno), ".");
  if (text.find('\0') != std::string::npos)
    fail(path.string(), " is binary or UTF-16. Save it as ASCII or UTF-8 text.");
  const std::string byte_order_mark = "\xEF\xBB\xBF";
  return boost::starts_with(text, byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

std::string extension_of(const fs::path &path)
{
  return boost::to_lower_copy(path.extension().string());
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
