#include "detect/text/word_faults.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "re2/re2.h"

namespace glitchwatch {
namespace {

using FaultKind = TextFault::Kind;

struct WordRule {
  FaultKind kind;
  const char* name;
  // A key that is misread would pass for another, and a short pattern is matched by chance.
  float least_confidence;
  LazyRE2 pattern;
};

constinit const WordRule kWordRules[] = {
    // MENU_START, @quest_01, menu.start.title.
    {FaultKind::kRawKey,
     "raw key",
     60,
     {R"(^\W{0,2}[A-Z][A-Z0-9]{2,}(_+[A-Z0-9]+)*_+[A-Z0-9]{2,}\W{0,2}$)"}},
    {FaultKind::kRawKey, "raw key", 50, {R"(^[@#$][A-Za-z]\w+[_.]\w{2,}\W?$)"}},
    {FaultKind::kRawKey,
     "raw key",
     50,
     {R"(^[a-z]{2,}\.[a-z_]{2,}(\.[a-z0-9_]{2,})*\.[a-z][a-z0-9_]{4,}$)"}},
    // %s, %1$d, %(name)s, {0}, ${name}.
    {FaultKind::kPlaceholder,
     "placeholder",
     60,
     {R"((^|[^\d%])%(\d\$|\(\w+\)|0?\d|\.\d)?l{0,2}[sdifu]($|[^\pL\d]))"}},
    {FaultKind::kPlaceholder, "placeholder", 40, {R"(\{[\dO](:\w+)?\}|\{[a-z][\w.]{2,}\})"}},
    {FaultKind::kNoValue,
     "missing value",
     70,
     {R"((^|[^\pL\d])(NaN|null|NULL|nullptr|nil|undefined)($|[^\pL\d])|^-nan\W?$)"}},
    // Some fonts, and conversions between encodings, put a question mark for a letter.
    {FaultKind::kMissingGlyphs, "missing glyphs", 50, {R"(^[\pL?]*\pL\?+\p{Ll}[\pL?]*\W?$)"}},
};

// UTF-8 that is taken for Windows-1252 has a capital with an accent, which is read without it, and
// then a sign: "Ã©" for "é". In other scripts every letter is such a pair.
bool IsMojibake(std::string_view line) {
  static constexpr LazyRE2 kInLatin = {
      R"(\p{Ll}[AÃÂ]([©®¢£¥§¶¼¤±«»°%]|[YM'‘“]+\p{Ll}{1,4}\b)|[aâ]€[™œ“”˜¦])"};
  static constexpr LazyRE2 kPair = {R"([DÐNÑIÎÏla][©®¢£¥§¶¼½¾¤±«»°€™<]|D['’,]|%o)"};
  constexpr int kFewestPairs = 3;
  if (RE2::PartialMatch(line, *kInLatin)) return true;
  int pairs = 0;
  while (RE2::FindAndConsume(&line, *kPair)) ++pairs;
  return pairs >= kFewestPairs;
}

}  // namespace

std::string JoinWords(std::span<const ReadWord> words) {
  return absl::StrJoin(words, " ",
                       [](std::string* line, const ReadWord& word) { *line += word.text; });
}

std::optional<TextFault> FaultInWords(std::span<const ReadWord> words, bool plainly_text) {
  for (const WordRule& rule : kWordRules) {
    for (const ReadWord& word : words) {
      if (word.confidence < rule.least_confidence || !RE2::PartialMatch(word.text, *rule.pattern))
        continue;
      return TextFault{rule.kind, rule.kind == FaultKind::kRawKey
                                      ? absl::StrCat(rule.name, " \"", word.text, "\"")
                                      : absl::StrCat(rule.name, " in \"", JoinWords(words), "\"")};
    }
  }
  if (const std::string line = JoinWords(words); plainly_text && IsMojibake(line))
    return TextFault{FaultKind::kMojibake, absl::StrCat("mojibake in \"", line, "\"")};
  return std::nullopt;
}

}  // namespace glitchwatch
