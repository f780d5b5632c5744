#include "base/text/text.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace glitchwatch {
namespace {

// Takes the first character off `text`, and returns it. Negative for bytes that are not UTF-8.
UChar32 TakeCharacter(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  size_t length = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, length, text.size(), code);  // NOLINT(bugprone-*)
  text.remove_prefix(length);
  return code;
}

bool IsPrintable(UChar32 code) {
  const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
  const bool banned_in_xml = code == 0xFFFE || code == 0xFFFF;
  const bool line_break = code == 0x2028 || code == 0x2029;
  return !control && !banned_in_xml && !line_break;
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    std::string_view character = text;
    const UChar32 code = TakeCharacter(text);
    character.remove_suffix(text.size());
    if (IsPrintable(code)) {
      result += character;
    } else {
      for (const char byte : character)
        absl::StrAppendFormat(&result, "\\x%02x", static_cast<uint8_t>(byte));
    }
  }
  return result;
}

std::string EscapeMarkup(std::string_view text) {
  return absl::StrReplaceAll(
      Printable(text),
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

absl::Status CheckUtf8(std::string_view text) {
  while (!text.empty()) {
    if (TakeCharacter(text) <= 0)
      return absl::InvalidArgumentError("is not UTF-8 text; save it as UTF-8");
  }
  return absl::OkStatus();
}

std::string Shortened(std::string_view text, size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  while (most_bytes > 0 && U8_IS_TRAIL(text[most_bytes])) --most_bytes;
  return absl::StrCat(text.substr(0, most_bytes), "...");
}

std::string FromMarkedEncoding(std::string bytes) {
  UErrorCode error = U_ZERO_ERROR;
  const auto size = static_cast<int32_t>(bytes.size());
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, nullptr, &error);
  if (encoding == nullptr || !IsOneOf(encoding, {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"}))
    return bytes;
  std::string text;
  return icu::UnicodeString(bytes.data(), size, encoding).toUTF8String(text);
}

std::string PlainText(std::string_view bytes) {
  return absl::StrReplaceAll(absl::StripPrefix(bytes, "\xEF\xBB\xBF"),
                             {{"\r\n", "\n"}, {"\r", "\n"}, {"\xC2\xA0", " "}});
}

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool HoldsAny(std::string_view text, std::span<const std::string> parts) {
  return std::ranges::any_of(
      parts, [text](const std::string& part) { return absl::StrContainsIgnoreCase(text, part); });
}

std::optional<double> ParseNumber(std::string_view text) {
  double value = 0;
  if (!absl::SimpleAtod(absl::StrReplaceAll(text, {{",", "."}}), &value) || !std::isfinite(value))
    return std::nullopt;
  return value;
}

bool MayBeThousands(std::string_view text, char mark) {
  const size_t at = text.find_first_not_of("0123456789");
  return at >= 1 && at <= 3 && text[0] != '0' && text[at] == mark && text.size() == at + 4 &&
         text.find_first_not_of("0123456789", at + 1) == std::string_view::npos;
}

std::optional<double> ParseSeconds(std::string_view text) {
  double seconds = 0;
  for (const std::string_view part : absl::StrSplit(text, absl::MaxSplits(':', 2))) {
    const std::optional<double> value = ParseNumber(part);
    if (!value.has_value() || std::signbit(*value) || *value > 1e12) return std::nullopt;
    seconds = 60 * seconds + *value;
  }
  return seconds;
}

std::string ClockTime(double seconds) {
  const int64_t hundredths = std::llround(std::clamp(seconds, 0.0, 1e15) * 100);
  const int64_t minutes = hundredths / 6000;
  const std::string rest = absl::StrFormat("%02d.%02d", hundredths / 100 % 60, hundredths % 100);
  if (minutes < 60) return absl::StrCat(minutes, ":", rest);
  return absl::StrFormat("%d:%02d:%s", minutes / 60, minutes % 60, rest);
}

std::string Counted(int64_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace glitchwatch
