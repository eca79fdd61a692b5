#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace solve
{
std::string read_file(const std::filesystem::path &path);

/// The lines of a UTF-8 or UTF-16 file in UTF-8, each ended by "\n", with no byte-order mark, tab
/// or trailing blank.
std::string to_clean_text(std::string_view bytes);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path &path);

using Writer = std::function<void(std::ostream &)>;

/// Adds to a draft, which may be another rank's. Errors name its `destination`.
void append_to_draft(const std::filesystem::path &draft, const std::filesystem::path &destination,
                     const Writer &writer);

/// A file that is written under another name, and replaces its destination only when complete.
class DraftFile
{
public:
  /// Creates the draft, empty. Throws if the destination cannot be written.
  explicit DraftFile(const std::filesystem::path &destination);
  DraftFile(const DraftFile &) = delete;
  DraftFile &operator=(const DraftFile &) = delete;
  ~DraftFile();

  const std::filesystem::path &path() const { return draft; }
  void write(const Writer &writer) const { append_to_draft(draft, destination, writer); }

  /// The file keeps the permissions of the one that it replaces.
  void publish() const;

private:
  std::filesystem::path destination, draft;
};
} // namespace solve
