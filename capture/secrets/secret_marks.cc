#include "capture/secrets/secret_marks.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "base/keys/secret_names.h"
#include "base/text/text.h"
#include "capture/secrets/shell_words.h"

namespace glitchwatch {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr int kDeepestScript = 4;

using Marks = std::vector<bool>;

bool IsOfName(char letter) {
  return absl::ascii_isalnum(letter) || absl::StrContains("_-.", letter);
}

// Finds the secrets of one command, and of the scripts within it.
class SecretFinder {
 public:
  explicit SecretFinder(SecretMarks& found) : found_(found) {}

  std::vector<Marks> InWords(std::span<const ScriptWord> words, int depth) {
    std::vector<Marks> marks;
    const bool logs_in = std::ranges::any_of(words, [](const ScriptWord& word) {
      return IsLogin(std::string_view(word.text).substr(0, word.text.find('=')));
    });
    for (size_t i = 0; i < words.size(); ++i) {
      const ScriptWord& word = words[i];
      // The words before it in its command.
      const auto before = [&](size_t back) -> std::string_view {
        const bool within = i >= back && std::ranges::none_of(words.subspan(i + 1 - back, back),
                                                              &ScriptWord::starts_command);
        return within ? std::string_view(words[i - back].text) : "";
      };
      marks.emplace_back(word.text.size());
      // Without a user's name, -p is more often a port or a path.
      if (IsValue(before(2), before(1), word.text) || (logs_in && before(1) == "-p")) {
        Mark(word, 0, word.text.size(), marks.back());
      } else if (IsLogin(before(1)) && absl::StrContains(word.text, ':')) {
        Mark(word, word.text.find(':') + 1, word.text.size(), marks.back());
      } else {
        InWord(word, IsScriptOption(before(1)), depth, marks.back());
      }
    }
    return marks;
  }

 private:
  static bool IsScheme(std::string_view word) {
    return IsOneOf(absl::AsciiStrToLower(word), {"bearer", "basic"});
  }

  static bool IsLogin(std::string_view option) {
    return IsOneOf(option, {"-u", "--user", "-user", "--username", "-username", "--login", "-login",
                            "--account"});
  }

  // As in sh -c and bash -ec.
  static bool IsScriptOption(std::string_view word) {
    return word.starts_with('-') && word.ends_with('c') && word.size() <= 4;
  }

  // As in `--password WORD`, `+set password WORD`, `Authorization: Bearer WORD`, and Steam's
  // `+login NAME WORD`.
  static bool IsValue(std::string_view second, std::string_view name, std::string_view word) {
    if (word.starts_with("--") || word.starts_with("+set") || IsScheme(word)) return false;
    if (IsScheme(name)) return name == "Bearer" || NamesASecret(second);
    if (second == "+login") return !word.starts_with('+');
    absl::ConsumePrefix(&second, "+");
    const bool named = absl::ConsumeSuffix(&name, ":") || name.starts_with('-') ||
                       absl::ConsumePrefix(&name, "+") ||
                       IsOneOf(second, {"set", "seta", "sets", "setu", "--set", "-set"}) ||
                       absl::ConsumePrefix(&name, "/");
    return named && std::ranges::all_of(name, IsOfName) && NamesASecret(name);
  }

  // What a shell takes from a variable stays, so that the command can still be run.
  void Mark(const ScriptWord& word, size_t from, size_t to, Marks& marks) {
    const std::string_view value = std::string_view(word.text).substr(from, to - from);
    if (std::string_view name = value; word.expands && absl::ConsumePrefix(&name, "$")) {
      if (name.starts_with('{') && name.ends_with('}')) name = name.substr(1, name.size() - 2);
      if (std::ranges::all_of(name, [](char c) { return absl::ascii_isalnum(c) || c == '_'; })) {
        found_.variables.emplace(name);
        return;
      }
    }
    if (IsOneOf(absl::AsciiStrToLower(value),
                {"", "0", "1", "true", "false", "yes", "no", "on", "off", "none"}))
      return;
    found_.values.emplace(value);
    for (size_t i = from; i < to; ++i) marks[i] = true;
  }

  void InWord(const ScriptWord& word, bool after_script_option, int depth, Marks& marks) {
    const std::string_view text = word.text;
    const size_t start = std::min(text.find_first_not_of("-+/"), text.size());
    size_t end = start;
    while (end < text.size() && IsOfName(text[end])) ++end;
    const std::string name(text.substr(start, end - start));
    const std::string_view rest = text.substr(end);
    const bool spaced = text.find_first_of(" \t\n") != kNowhere;
    const bool assigns = rest.starts_with('=') || (start > 0 && rest.starts_with(':'));
    const bool json = rest.substr(assigns ? 1 : 0).starts_with("{\"");
    if (assigns && !(after_script_option && spaced)) {
      if (NamesASecret(name) || found_.variables.contains(name))
        return Mark(word, end + 1, text.size(), marks);
      if (const size_t colon = text.find(':', end + 1);
          colon != kNowhere && IsLogin(text.substr(0, end)))
        return Mark(word, colon + 1, text.size(), marks);
    }
    if (spaced && !json && depth < kDeepestScript) {
      // An option's value may be a script too, as in --exec="set password WORD".
      return InScript(text, assigns && start > 0 ? end + 1 : 0, depth, marks);
    }
    InUserInfo(word, marks);
    InPairs(word, marks);
  }

  void InScript(std::string_view text, size_t start, int depth, Marks& marks) {
    const std::vector<ScriptWord> words = SplitScript(text.substr(start));
    const std::vector<Marks> inner = InWords(words, depth + 1);
    for (size_t i = 0; i < words.size(); ++i) {
      for (size_t letter = 0; letter < inner[i].size(); ++letter) {
        const auto [from, to] = words[i].sources[letter];
        for (size_t at = from; at < to && inner[i][letter]; ++at) marks[start + at] = true;
      }
    }
  }

  // As in scheme://NAME:WORD@host, scheme://WORD@host and NAME:WORD@host.
  void InUserInfo(const ScriptWord& word, Marks& marks) {
    const std::string_view text = word.text;
    const size_t scheme = text.find("://");
    const size_t start = scheme != kNowhere ? scheme + 3 : 0;
    const size_t path = text.find_first_of("/?#", start);
    const size_t colon = text.find(':', start);
    // A password may hold a slash, but a port is only digits.
    const bool host_only = colon > path || text.find_first_not_of("0123456789", colon + 1) == path;
    const size_t at = text.rfind('@', host_only ? path : kNowhere);
    if (at == kNowhere || at < start) return;
    if (colon < at) {
      if (scheme != kNowhere || (colon > 0 && !absl::ascii_isdigit(text[0])))
        Mark(word, colon + 1, at, marks);
    } else if (scheme != kNowhere) {
      Mark(word, start, at, marks);
    }
  }

  // As in ?token=WORD&..., map?Password=WORD?..., a=b,password=WORD and {"password": "WORD"}.
  void InPairs(const ScriptWord& word, Marks& marks) {
    const std::string_view text = word.text;
    for (size_t at = 0; (at = text.find_first_of("=:", at + 1)) != kNowhere;) {
      const size_t end = text[at - 1] == '"' ? at - 1 : at;
      size_t start = end;
      while (start > 0 && IsOfName(text[start - 1])) --start;
      // Before a colon, it may be a host's name or a user's.
      const bool is_host = text[at] == ':' && start > 0 && absl::StrContains("/@", text[start - 1]);
      if (is_host || !NamesASecret(text.substr(start, end - start))) continue;
      size_t from = std::min(text.find_first_not_of(' ', at + 1), text.size());
      const bool quoted = text.substr(from).starts_with('"');
      from += quoted ? 1 : 0;
      // It ends at the mark that came before its name.
      const char before = start > 0 ? text[start - 1] : '\0';
      std::string_view endings;
      if (absl::StrContains("?&", before)) endings = "?&";
      if (absl::StrContains(",;", before)) endings = ",;";
      size_t to = from;
      while (to < text.size() && (quoted ? text[to] != '"' : !absl::StrContains(endings, text[to])))
        to += quoted && text[to] == '\\' ? 2 : 1;
      Mark(word, from, std::min(to, text.size()), marks);
    }
  }

  SecretMarks& found_;
};

}  // namespace

SecretMarks SecretMarks::Of(std::span<const std::string> command) {
  std::vector<ScriptWord> words(command.size());
  for (size_t i = 0; i < command.size(); ++i) words[i].text = command[i];
  SecretMarks found;
  // The second time, it is known which of a script's own variables hold secrets.
  for (int time = 0; time < 2; ++time) found.letters = SecretFinder(found).InWords(words, 0);
  return found;
}

}  // namespace glitchwatch
