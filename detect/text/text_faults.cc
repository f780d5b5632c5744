#include "detect/text/text_faults.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "base/text/text.h"
#include "re2/re2.h"

namespace glitchwatch {
namespace {

constexpr double kTextSeverity = 0.7;

// Without case, spaces and small marks, and with one letter for those that look alike.
std::string AsSeen(std::string_view words) {
  std::string seen = absl::AsciiStrToLower(words);
  std::erase_if(seen, [](char letter) { return absl::StrContains(" .,:;'\"`", letter); });
  return absl::StrReplaceAll(seen, {{"0", "o"}, {"1", "i"}, {"l", "i"}, {"|", "i"}});
}

}  // namespace

bool ReadAlike(std::string_view a, std::string_view b) { return AsSeen(a) == AsSeen(b); }

std::string TextFaultKey(std::string_view look) {
  static constexpr LazyRE2 kCount = {R"((^|[^\w{%])\d+([.,:]\d+)*\b)"};
  std::string key(look);
  RE2::GlobalReplace(&key, *kCount, "\\1#");
  const size_t quote = std::min(key.find('"'), key.size());
  return key.substr(0, quote) + AsSeen(key.substr(quote));
}

bool IsNewFault(const ScreenText& text, const NormalLines& normal, const TextSettings& settings) {
  if (!text.fault.has_value() || HoldsAny(text.fault->look, settings.ignored)) return false;
  const auto known = normal.find(kTextInspector);
  return known == normal.end() || !known->second.contains(TextFaultKey(text.fault->look));
}

Event EventOfText(const ScreenText& text) {
  return {.inspector = std::string(kTextInspector),
          .first_frame = text.first_frame,
          .last_frame = text.last_frame,
          .start_time = text.start_time,
          .end_time = text.end_time,
          .min_regularity = kNoRegularity,
          .severity = kTextSeverity,
          .look = text.fault->look,
          .worst_frame = text.first_frame,
          .region = text.region};
}

}  // namespace glitchwatch
