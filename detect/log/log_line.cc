#include "detect/log/log_line.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/text/text.h"
#include "detect/log/hide_secrets.h"
#include "re2/re2.h"

namespace glitchwatch {
namespace {

constexpr size_t kLongestShownLine = 400;

std::string WithoutColours(std::string_view line) {
  static constexpr LazyRE2 kColour = {R"(\x1B\[[0-9;?]*[A-Za-z])"};
  std::string plain(line);
  RE2::GlobalReplace(&plain, *kColour, "");
  return plain;
}

const RE2& FileName() {
  static constexpr LazyRE2 kName = {R"(([\pL\pN_][\pL\pN_.-]*\.[A-Za-z][A-Za-z0-9]{1,7})\b)"};
  return *kName;
}

std::string WithoutFolders(std::string_view line) {
  static constexpr LazyRE2 kFolders = {R"([^\s"'`(<\[=]*[/\\]([\pL\pN_.]))"};
  std::string text(line);
  RE2::GlobalReplace(&text, *kFolders, "\\1");
  return text;
}

std::string WithoutNumbers(std::string_view words) {
  static constexpr LazyRE2 kDate = {
      R"((?i)\b(mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|[ap]m)\b)"};
  // With any unit. A word of four letters up to f, such as a part of a UUID, goes too.
  static constexpr LazyRE2 kNumber = {
      R"(\b[0-9A-Fa-f]*\d[[:alnum:]]*|\d+|\b[A-Fa-f]{4}-|-[A-Fa-f]{4}\b|\b[A-Fa-f]{8,}\b)"};
  static constexpr LazyRE2 kSeveral = {R"([-+ ]*#([-+#:.,/ ]*#)? *)"};
  static constexpr LazyRE2 kPlural = {R"((# [a-z]+)s\b)"};
  std::string text(words);
  RE2::GlobalReplace(&text, *kDate, "#");
  RE2::GlobalReplace(&text, *kNumber, "#");
  RE2::GlobalReplace(&text, *kSeveral, " # ");
  RE2::GlobalReplace(&text, *kPlural, "\\1");
  return text;
}

// A number in a file's name tells it from its neighbours, unless it is a date or a checksum.
std::string WithoutStamps(std::string name) {
  static constexpr LazyRE2 kStamp = {
      R"(\d{4}-\d\d-\d\d[-_.T\d]*\d|[0-9a-fA-F]{8}[-0-9a-fA-F]*|\d{5,})"};
  RE2::GlobalReplace(&name, *kStamp, "#");
  return name;
}

}  // namespace

std::string CleanLine(std::string_view line) {
  std::string plain = WithoutColours(line);
  std::ranges::replace(plain, '\t', ' ');
  return Shortened(HideSecrets(Printable(absl::StripAsciiWhitespace(plain))), kLongestShownLine);
}

bool SaysError(std::string_view line) {
  static constexpr LazyRE2 kError = {
      R"((?i:(^|[^\w./\\-])()"
      R"(errors?|err|fatal|critical|panic|exception|traceback|fail(s|ed|ure|ures)?|missing|)"
      R"(invalid|corrupt(ed)?|unsupported|unhandled|denied|can ?not|can't|could ?not|couldn't|)"
      R"(unable to|not (be )?(found|loaded)|no such|does(n't| not) exist|out of memory)"
      R"()($|[^\w./\\-]|\.($|\W)))|[a-z](Exception|Error)(:|$)|\bGL_INVALID_)",
      RE2::Latin1};
  // "0 errors" and "errors: 0", but not "0:12 error" or "error: 0:12".
  static constexpr LazyRE2 kNone = {
      R"((?i)(^|[^\w:.])(0|no|zero|without) (error|fail|missing|invalid)\w*|)"
      R"(\b(error|fail|missing|invalid)\w*( \w+)? ?[:=] ?(0|none|false)($|[\s,;)]))",
      RE2::Latin1};
  std::string plain = WithoutColours(line);
  if (!RE2::PartialMatch(plain, *kError)) return false;
  return RE2::GlobalReplace(&plain, *kNone, " ") == 0 || RE2::PartialMatch(plain, *kError);
}

std::string LineTemplate(std::string_view line) {
  const std::string text = WithoutFolders(line);
  std::string pattern;
  std::string_view rest = text;
  const char* from = rest.data();
  for (std::string_view name; RE2::FindAndConsume(&rest, FileName(), &name); from = rest.data())
    pattern += WithoutNumbers(std::string_view(from, name.data() - from)) +
               WithoutStamps(std::string(name));
  pattern += WithoutNumbers(rest);
  absl::RemoveExtraAsciiWhitespace(&pattern);
  return pattern;
}

std::string FileNamedIn(std::string_view line) {
  static constexpr LazyRE2 kPlace = {R"(^([:(] ?\d|\())"};
  const std::string text = WithoutFolders(line);
  std::string_view rest = text;
  for (std::string_view name; RE2::FindAndConsume(&rest, FileName(), &name);) {
    if (!RE2::PartialMatch(rest, *kPlace)) return std::string(name);
  }
  return "";
}

}  // namespace glitchwatch
