#include "capture/secrets/secrets.h"

#include <unistd.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "base/keys/secret_names.h"
#include "capture/secrets/secret_marks.h"

namespace glitchwatch {
namespace {

// Anything shorter may well be part of other words by chance.
constexpr size_t kUnmistakableLetters = 6;

std::string WithoutPercents(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    std::string byte;
    const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                         absl::HexStringToBytes(text.substr(i + 1, 2), &byte);
    plain += escaped ? byte[0] : text[i];
    i += escaped ? 2 : 0;
  }
  return plain;
}

void AddFromEnvironment(SecretMarks& marks) {
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::pair<std::string, std::string> pair =
        absl::StrSplit(*variable, absl::MaxSplits('=', 1));
    const auto& [name, value] = pair;
    // The shell's PWD is a folder.
    if (marks.variables.contains(name) ||
        (name != "PWD" && NamesASecret(name) && value.size() >= kUnmistakableLetters))
      marks.values.insert(value);
  }
}

}  // namespace

Secrets::Secrets(std::span<const std::string> command) {
  SecretMarks marks = SecretMarks::Of(command);
  AddFromEnvironment(marks);
  for (const std::string& value : marks.values) {
    if (value.empty()) continue;
    values_.push_back(value);
    if (std::string plain = WithoutPercents(value); plain != value)
      values_.push_back(std::move(plain));
  }
  std::ranges::stable_sort(values_, std::greater(), [](const auto& value) { return value.size(); });
  for (size_t i = 0; i < command.size(); ++i) {
    const std::vector<bool>& secret = marks.letters[i];
    std::string word;
    for (size_t at = 0; at < secret.size(); ++at) {
      if (!secret[at]) word += command[i][at];
      if (secret[at] && (at == 0 || !secret[at - 1])) word += kHidden;
    }
    command_.push_back(Replace(word, kUnmistakableLetters));
  }
}

std::string Secrets::Hide(std::string_view text) const { return Replace(text, 1); }

std::string Secrets::Replace(std::string_view text, size_t least_letters) const {
  std::string hidden(text);
  for (const std::string& value : values_) {
    if (value.size() < least_letters) break;
    for (size_t at = 0; (at = hidden.find(value, at)) != std::string::npos;) {
      const bool within_word = (at > 0 && absl::ascii_isalnum(hidden[at - 1])) ||
                               absl::ascii_isalnum(hidden[at + value.size()]);
      const bool hides = value.size() >= kUnmistakableLetters || !within_word;
      if (hides) hidden.replace(at, value.size(), kHidden);
      at += hides ? kHidden.size() : 1;
    }
  }
  return hidden;
}

size_t Secrets::UnfinishedAtEnd(std::string_view text) const {
  size_t longest = 0;
  for (const std::string_view value : values_) {
    for (size_t letters = std::min(value.size() - 1, text.size()); letters > longest; --letters) {
      if (text.ends_with(value.substr(0, letters))) longest = letters;
    }
  }
  return longest;
}

}  // namespace glitchwatch
