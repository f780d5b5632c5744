#include "results/report/test_name.h"

#include <unicode/normalizer2.h>

#include "base/text/text.h"

namespace glitchwatch {

std::string AsTestName(std::string_view name) {
  std::string text = Printable(name);
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* composer = icu::Normalizer2::getNFCInstance(error);
  if (composer == nullptr) return text;
  std::string composed;
  return composer->normalize(icu::UnicodeString::fromUTF8(text), error).toUTF8String(composed);
}

}  // namespace glitchwatch
