#include "detect/log/hide_secrets.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/keys/secret_names.h"
#include "base/text/text.h"
#include "re2/re2.h"

namespace glitchwatch {
namespace {

// As made by a machine, and unlike a word, a count or the key of a translation.
bool LooksRandom(std::string_view value) {
  constexpr size_t kFewestLetters = 8;
  return value.size() >= kFewestLetters && std::ranges::any_of(value, absl::ascii_isdigit) &&
         std::ranges::any_of(value, absl::ascii_islower);
}

// "Missing key: MENU_START" and "invalid password for" give nothing away.
bool IsSecretValue(std::string_view name, std::string_view between, std::string_view value) {
  if (absl::StrContains(between, '=') || name.starts_with('-')) return true;
  const bool everyday =
      IsOneOf(absl::AsciiStrToLower(name), {"key", "pass", "pin", "signature", "auth"});
  return (absl::StrContains(between, ':') && !everyday) || LooksRandom(value);
}

}  // namespace

std::string HideSecrets(std::string_view line) {
  static constexpr LazyRE2 kByForm = {
      R"((://[^/\s:@]*:)[^/\s]+(@)|((?i:\bbearer|authorization\W+\w+) +)[\w.~+/=-]{6,}|)"
      R"(\beyJ[\w-]{8,}\.[\w-]+\.[\w-]*)",
      RE2::Latin1};
  static constexpr LazyRE2 kName = {R"((-*[A-Za-z_][\w.-]*)(\\?["']? *[:=] *| +))", RE2::Latin1};
  static constexpr LazyRE2 kValue = {R"(\\?"([^"]+)|'([^']+)|([^\s&"']+))", RE2::Latin1};
  std::string text(line);
  RE2::GlobalReplace(&text, *kByForm, absl::StrCat("\\1\\3", kHidden, "\\2"));
  std::string hidden;
  std::string_view rest = text;
  const char* from = rest.data();
  for (std::string_view name, between; RE2::FindAndConsume(&rest, *kName, &name, &between);) {
    std::string_view after = rest;
    std::string_view in_double;
    std::string_view in_single;
    std::string_view bare;
    if (!NamesASecret(name) || !RE2::Consume(&after, *kValue, &in_double, &in_single, &bare))
      continue;
    const std::string_view value = !bare.empty() ? bare : std::max(in_double, in_single);
    if (!IsSecretValue(name, between, value)) continue;
    hidden.append(from, value.data() - from).append(kHidden);
    rest = after;
    from = rest.data();
  }
  return hidden.append(from, rest.data() + rest.size());
}

}  // namespace glitchwatch
