#include "results/report/formats/quoting.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/text/text.h"

namespace glitchwatch {
namespace {

std::string ShellWord(const std::string& word) {
  if (!word.empty() && std::ranges::all_of(word, [](char letter) {
        return absl::ascii_isalnum(letter) || absl::StrContains("_-./:=,+@", letter);
      }))
    return word;
  if (Printable(word) == word) return "'" + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + "'";
  return "$'" + Printable(absl::StrReplaceAll(word, {{"\\", R"(\\)"}, {"'", R"(\')"}})) + "'";
}

}  // namespace

std::string EscapeMarkdown(std::string_view text) {
  const std::string plain = Printable(text);
  std::string result;
  for (size_t i = 0; i < plain.size(); ++i) {
    const char letter = plain[i];
    // Any other colon may belong to a link or an emoji.
    const bool in_a_time = letter == ':' && i > 0 && absl::ascii_isdigit(plain[i - 1]) &&
                           absl::ascii_isdigit(plain[i + 1]);
    const bool special =
        absl::ascii_ispunct(letter) && !absl::StrContains(",.-/()=';%?", letter) && !in_a_time;
    special ? absl::StrAppend(&result, "&#", int{letter}, ";") : result.push_back(letter);
  }
  return result;
}

// Indented, for a fence could be closed from within.
std::string MarkdownCode(std::string_view line) { return "    " + Printable(line) + "\n"; }

std::string ShellLine(std::span<const std::string> words) {
  return absl::StrJoin(
      words, " ", [](std::string* line, const std::string& word) { *line += ShellWord(word); });
}

}  // namespace glitchwatch
