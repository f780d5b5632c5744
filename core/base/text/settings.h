#ifndef GLITCHWATCH_BASE_TEXT_SETTINGS_H_
#define GLITCHWATCH_BASE_TEXT_SETTINGS_H_

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace glitchwatch {

// One [section] of a settings file. Each getter notes its key as valid, and keeps the first error
// for Finish, so a reader asks for everything and checks once.
class Section {
 public:
  struct Entry {
    std::string key;
    std::string value;
    int line = 0;
    std::string typed;  // The rest of its line, with any quotes and comment.
  };

  Section() = default;
  Section(std::string name, int line) : name_(std::move(name)), line_(line) {}

  const std::string& name() const { return name_; }
  int line() const { return line_; }
  const std::vector<Entry>& entries() const { return entries_; }
  void Add(Entry entry) { entries_.push_back(std::move(entry)); }

  std::optional<std::string> Text(std::string_view key);
  std::string Required(std::string_view key);
  // Required, and in the syntax of a shell, which has its own quotes and comments.
  std::string ShellCommand(std::string_view key);
  // For a key that may be repeated.
  std::vector<std::string> All(std::string_view key);
  bool Flag(std::string_view key, bool otherwise);
  double Number(std::string_view key, double otherwise, double least, double most);
  double Seconds(std::string_view key, double otherwise);

  // Records an error about the key's value, or the section if it has no such key.
  void Refuse(std::string_view key, std::string_view cause);

  // The line of the key, or of the section if it has no such key.
  int LineOf(std::string_view key) const;

  // A key that nothing asked for, or else the first error. Both name the line.
  absl::Status Finish() const;

 private:
  std::optional<std::string> NumberText(std::string_view key);

  std::string name_;
  int line_ = 0;
  std::vector<Entry> entries_;
  std::vector<std::string> valid_keys_;
  absl::Status status_;
};

// `[section]` lines and `key = value` lines, as people type them. Names and keys come back in lower
// case, with underscores for spaces and hyphens. # and ; start a comment line, and " # " ends any
// line but inside quotes.
//
// inih cuts a command at " ;" and a line at 200 bytes, and joins an indented key to the value
// above. SimpleIni merges sections of one name.
absl::StatusOr<std::vector<Section>> ParseSettings(std::string_view text);
absl::StatusOr<std::vector<Section>> LoadSettings(const std::filesystem::path& path);

// As names and keys come back.
std::string SettingWord(std::string_view text);

// "line 3: unknown key 'secnds'; the nearest is 'seconds'"
absl::Status UnknownWord(int line, std::string_view what, std::string_view word,
                         std::span<const std::string> valid);

// As a value that ParseSettings gives back unchanged. `text` must be one line.
std::string SettingValue(std::string_view text);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_BASE_TEXT_SETTINGS_H_
