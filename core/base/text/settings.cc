#include "base/text/settings.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "base/text/text.h"

namespace glitchwatch {
namespace {

constexpr uint64_t kLargestSettingsFile = 16 << 20;
constexpr size_t kLongestQuoted = 60;

absl::Status AtLine(int line, std::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat("line ", line, ": ", cause));
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

// A # that is part of a word, as in a ticket's number, stays.
std::string_view WithoutComment(std::string_view text) {
  for (size_t i = 1; i < text.size(); ++i) {
    const bool alone = absl::ascii_isspace(text[i - 1]) &&
                       (i + 1 == text.size() || !absl::ascii_isdigit(text[i + 1]));
    if (alone && (text[i] == '#' || text[i] == ';'))
      return absl::StripAsciiWhitespace(text.substr(0, i));
  }
  return text;
}

// Word processors curl quotes.
std::string_view BareValue(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  for (const auto& [open, close] : {std::pair<std::string_view, std::string_view>("\"", "\""),
                                    {"'", "'"},
                                    {"“", "”"},
                                    {"‘", "’"}}) {
    const size_t end = text.rfind(close);
    if (!text.starts_with(open) || end == std::string_view::npos || end < open.size()) continue;
    if (WithoutComment(text.substr(end)) == close)
      return text.substr(open.size(), end - open.size());
  }
  return WithoutComment(text);
}

}  // namespace

std::string SettingWord(std::string_view text) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(absl::StripAsciiWhitespace(text)),
                             {{" ", "_"}, {"-", "_"}});
}

absl::Status UnknownWord(int line, std::string_view what, std::string_view word,
                         std::span<const std::string> valid) {
  word = word.substr(0, kLongestQuoted);
  const auto nearest = std::ranges::min_element(
      valid, {}, [word](const std::string& other) { return EditDistance(word, other); });
  return AtLine(line,
                absl::StrFormat("unknown %s '%s'; the nearest is '%s'", what, word, *nearest));
}

std::vector<std::string> Section::All(std::string_view key) {
  valid_keys_.emplace_back(key);
  std::vector<std::string> values;
  for (const Entry& entry : entries_) {
    if (entry.key == key) values.push_back(entry.value);
  }
  return values;
}

std::optional<std::string> Section::Text(std::string_view key) {
  const std::vector<std::string> values = All(key);
  if (values.size() > 1) Refuse(key, "is given twice");
  return values.empty() ? std::nullopt : std::optional(values.front());
}

std::string Section::Required(std::string_view key) {
  std::string value = Text(key).value_or("");
  if (value.empty()) Refuse(key, "is missing");
  return value;
}

std::string Section::ShellCommand(std::string_view key) {
  std::string value = Required(key);
  if (value.empty()) return value;
  const std::string& typed = std::ranges::find(entries_, key, &Entry::key)->typed;
  const size_t opening = typed.find(value);
  const bool wholly_quoted = opening > 0 && !absl::StrContains(value, typed.substr(0, opening)) &&
                             typed.find(';', opening + value.size()) == std::string::npos;
  return wholly_quoted ? value : typed;
}

std::optional<std::string> Section::NumberText(std::string_view key) {
  std::optional<std::string> text = Text(key);
  if (text.has_value() && MayBeThousands(*text)) {
    Refuse(key,
           absl::StrFormat("is ambiguous; write %s or %g", absl::StrReplaceAll(*text, {{",", ""}}),
                           ParseNumber(*text).value_or(0)));
  }
  return text;
}

bool Section::Flag(std::string_view key, bool otherwise) {
  const std::optional<std::string> text = Text(key);
  if (!text.has_value()) return otherwise;
  bool flag = absl::EqualsIgnoreCase(*text, "on");
  if (!flag && !absl::EqualsIgnoreCase(*text, "off") && !absl::SimpleAtob(*text, &flag))
    Refuse(key, "must be true or false");
  return flag;
}

double Section::Number(std::string_view key, double otherwise, double least, double most) {
  const std::optional<std::string> text = NumberText(key);
  if (!text.has_value()) return otherwise;
  const std::optional<double> value = ParseNumber(*text);
  if (value.has_value() && *value >= least && *value <= most) return *value;
  Refuse(key, absl::StrFormat("must be a number from %g to %g", least, most));
  return otherwise;
}

double Section::Seconds(std::string_view key, double otherwise) {
  const std::optional<std::string> text = NumberText(key);
  if (!text.has_value()) return otherwise;
  const std::optional<double> seconds = ParseSeconds(*text);
  if (!seconds.has_value()) Refuse(key, "must be a time, such as 83.5 or 1:23.5");
  return seconds.value_or(otherwise);
}

int Section::LineOf(std::string_view key) const {
  const auto entry = std::ranges::find(entries_.rbegin(), entries_.rend(), key, &Entry::key);
  return entry == entries_.rend() ? line_ : entry->line;
}

void Section::Refuse(std::string_view key, std::string_view cause) {
  status_.Update(AtLine(LineOf(key), absl::StrFormat("'%s' in [%s] %s", key, name_, cause)));
}

absl::Status Section::Finish() const {
  for (const Entry& entry : entries_) {
    if (std::ranges::count(valid_keys_, entry.key) == 0)
      return UnknownWord(entry.line, "key", entry.key, valid_keys_);
  }
  return status_;
}

absl::StatusOr<std::vector<Section>> ParseSettings(std::string_view text) {
  const std::string lines = PlainText(text);
  std::vector<Section> sections;
  int number = 0;
  for (std::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
    if (line.starts_with("<<<<<<<"))
      return AtLine(number, "starts a merge conflict; keep one side, and remove git's marks");
    const std::string where = absl::StrCat("line ", number);
    const std::string_view bare = WithoutComment(line);
    GW_RETURN_IF_ERROR(About(where, CheckUtf8(bare)));
    if (bare.starts_with('[') && bare.ends_with(']')) {
      sections.emplace_back(SettingWord(bare.substr(1, bare.size() - 2)), number);
      continue;
    }
    const size_t split = line.find_first_of("=:");
    if (split == std::string_view::npos)
      return AtLine(number, "is neither a [section] nor key = value");
    if (sections.empty()) return AtLine(number, "comes before any [section]");
    const std::string typed(absl::StripAsciiWhitespace(line.substr(split + 1)));
    const std::string value(BareValue(typed));
    GW_RETURN_IF_ERROR(About(where, CheckUtf8(value)));
    sections.back().Add({SettingWord(line.substr(0, split)), value, number, typed});
  }
  return sections;
}

absl::StatusOr<std::vector<Section>> LoadSettings(const std::filesystem::path& path) {
  if (std::error_code ignored; std::filesystem::file_size(path, ignored) == 0)
    return std::vector<Section>();
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kLargestSettingsFile));
  absl::StatusOr<std::vector<Section>> sections = ParseSettings(text);
  if (!sections.ok()) return About(path.string(), sections.status());
  return sections;
}

std::string SettingValue(std::string_view text) {
  return BareValue(text) == text ? std::string(text) : absl::StrCat("\"", text, "\"");
}

}  // namespace glitchwatch
