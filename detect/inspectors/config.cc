#include "detect/inspectors/config.h"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/keys/sha256.h"
#include "base/status.h"
#include "base/text/text.h"
#include "media/pictures/image_file.h"

namespace glitchwatch {

// The build lists the files of rules/ in rule_names.inc.
#define GW_RULE(name)                                \
  namespace rules::name {                            \
  std::unique_ptr<Inspector> Make(Section& section); \
  }
#include "rule_names.inc"
#undef GW_RULE

namespace {

struct Rule {
  std::string_view name;
  std::unique_ptr<Inspector> (*make)(Section&);
};

#define GW_RULE(name) {#name, rules::name::Make},
constexpr Rule kRules[] = {
#include "rule_names.inc"  // NOLINT(readability-duplicate-include)
};
#undef GW_RULE

// Takes the section out of the list. One that is not there has every default.
absl::StatusOr<Section> TakeOnly(std::vector<Section>& sections, std::string_view name) {
  const auto [first, end] = std::ranges::stable_partition(
      sections, [name](const Section& section) { return section.name() != name; });
  if (end - first > 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("line ", first[1].line(), ": [", name, "] is given twice"));
  }
  Section taken = first == end ? Section() : std::move(*first);
  sections.erase(first, end);
  return taken;
}

void ReadMask(Section& section, Config& config) {
  const Region mask = {section.Number("left", 0, 0, 1), section.Number("top", 0, 0, 1),
                       section.Number("right", 1, 0, 1), section.Number("bottom", 1, 0, 1)};
  if (mask.right <= mask.left) section.Refuse("right", "must be above 'left'");
  if (mask.bottom <= mask.top) section.Refuse("bottom", "must be above 'top'");
  if ((mask.right - mask.left) * (mask.bottom - mask.top) == 1)
    section.Refuse("right", "and the other sides leave nothing to watch");
  config.masks.push_back(mask);
}

void ReadScreen(Section& section, const std::filesystem::path& folder, Config& config) {
  const std::filesystem::path file =
      folder / absl::StrReplaceAll(section.Required("screenshot"), {{"\\", "/"}});
  const double longest = section.Seconds("longest_seconds", 60);
  const absl::StatusOr<Image> screenshot = ReadImage(file);
  if (!screenshot.ok())
    return section.Refuse("screenshot",
                          absl::StrCat("cannot be used: ", screenshot.status().message()));
  config.fingerprint +=
      Sha256({reinterpret_cast<const char*>(screenshot->pixels.data()), screenshot->pixels.size()});
  config.screens.emplace_back(file.stem().string(), screenshot->View(), longest);
}

void ReadSkip(Section& section, Config& config) {
  const Config::Skip skip = {section.Text("input").value_or("*"), section.Seconds("from", 0),
                             section.Seconds("to", HUGE_VAL), section.line()};
  if (skip.input.empty()) section.Refuse("input", "is empty");
  if (skip.to < skip.from) section.Refuse("to", "is before 'from'");
  if (skip.input == "*" && skip.from == 0 && std::isinf(skip.to))
    section.Refuse("to", "is missing, so everything would be skipped");
  config.skips.push_back(skip);
}

// An empty one would be in every line.
std::vector<std::string> ReadWords(Section& section, std::string_view key) {
  std::vector<std::string> words = section.All(key);
  if (std::ranges::count(words, "") > 0) section.Refuse(key, "is empty");
  return words;
}

absl::Status ReadModel(std::vector<Section>& sections, ModelSettings& model) {
  GW_ASSIGN_OR_RETURN(Section regularity, TakeOnly(sections, kRegularityInspector));
  GW_ASSIGN_OR_RETURN(Section fit, TakeOnly(sections, kModelFitInspector));
  model = {regularity.Flag("enabled", true), fit.Flag("enabled", true),
           fit.Seconds("seconds", model.unfit_seconds),
           fit.Number("share", model.unfit_share, 0.05, 1)};
  GW_RETURN_IF_ERROR(regularity.Finish());
  return fit.Finish();
}

absl::Status ReadLog(std::vector<Section>& sections, LogSettings& log) {
  GW_ASSIGN_OR_RETURN(Section section, TakeOnly(sections, kLogInspector));
  log = {section.Flag("enabled", true), ReadWords(section, "error"), ReadWords(section, "ignore")};
  return section.Finish();
}

absl::Status ReadText(std::vector<Section>& sections, TextSettings& text) {
  GW_ASSIGN_OR_RETURN(Section section, TakeOnly(sections, kTextInspector));
  text.enabled = section.Flag("enabled", true);
  text.ignored = ReadWords(section, "ignore");
  if (const std::optional<std::string> names = section.Text("languages")) {
    text.languages =
        absl::StrSplit(absl::AsciiStrToLower(*names), absl::ByAnyChar(" \t,+"), absl::SkipEmpty());
    if (text.languages.empty()) section.Refuse("languages", "is empty");
  }
  return section.Finish();
}

std::string Fingerprint(const std::vector<Section>& sections) {
  std::string text;
  for (const Section& section : sections) {
    absl::StrAppend(&text, "[", section.name(), "]\n");
    for (const Section::Entry& entry : section.entries())
      absl::StrAppend(&text, entry.key, "=", entry.value, "\n");
  }
  return Sha256(text);
}

// A game that may stand still may do so under a counter too.
void FollowFrozen(const Section& frozen, Section& nearly_frozen) {
  for (const Section::Entry& entry : frozen.entries()) {
    const std::string key = entry.key == "seconds" ? "frozen_seconds" : entry.key;
    if (std::ranges::count(nearly_frozen.entries(), key, &Section::Entry::key) == 0)
      nearly_frozen.Add({key, entry.value, entry.line});
  }
}

}  // namespace

absl::StatusOr<Config> Config::From(std::vector<Section> sections,
                                    const std::filesystem::path& folder) {
  Config config = {.only_local = std::ranges::all_of(
                       sections,
                       [](const Section& section) {
                         return IsOneOf(section.name(), {"skip", kLogInspector, kTextInspector});
                       }),
                   .fingerprint = Fingerprint(sections)};
  std::vector<std::string> valid = InspectorNames();
  valid.insert(valid.end(), {"screens", "ignore_screen", "mask", "skip", "log", "text"});
  Section frozen;
  for (const Rule& rule : kRules) {
    GW_ASSIGN_OR_RETURN(Section section, TakeOnly(sections, rule.name));
    if (rule.name == "frozen") frozen = section;
    if (rule.name == "nearly_frozen") FollowFrozen(frozen, section);
    Named named = {std::string(rule.name), rule.make(section)};
    if (section.Flag("enabled", true)) config.rules.push_back(std::move(named));
    GW_RETURN_IF_ERROR(section.Finish());
  }
  GW_ASSIGN_OR_RETURN(Section screens, TakeOnly(sections, "screens"));
  config.fade_seconds = screens.Seconds("fade_seconds", config.fade_seconds);
  config.longest_loading_seconds =
      screens.Seconds("longest_loading_seconds", config.longest_loading_seconds);
  GW_RETURN_IF_ERROR(screens.Finish());
  GW_RETURN_IF_ERROR(ReadModel(sections, config.model));
  GW_RETURN_IF_ERROR(ReadLog(sections, config.log));
  GW_RETURN_IF_ERROR(ReadText(sections, config.text));

  for (Section& section : sections) {
    if (section.name() == "mask") {
      ReadMask(section, config);
    } else if (section.name() == "ignore_screen") {
      ReadScreen(section, folder, config);
    } else if (section.name() == "skip") {
      ReadSkip(section, config);
    } else {
      return UnknownWord(section.line(), "inspector or section", section.name(), valid);
    }
    GW_RETURN_IF_ERROR(section.Finish());
  }
  return config;
}

Config Config::Default() { return From({}, {}).value(); }

absl::StatusOr<Config> Config::Load(const std::filesystem::path& path) {
  if (path.empty()) return Default();
  GW_ASSIGN_OR_RETURN(std::vector<Section> sections, LoadSettings(path));
  absl::StatusOr<Config> config = From(std::move(sections), path.parent_path());
  if (!config.ok()) return About(path.string(), config.status());
  return config;
}

bool Config::Skip::Covers(const std::filesystem::path& recording, double time) const {
  // Names with brackets in them are common, and are taken as they are.
  const auto matches = [&](const std::string& pattern) {
    return fnmatch(absl::StrReplaceAll(pattern, {{"[", "[[]"}, {"\\", "/"}}).c_str(),
                   recording.c_str(), FNM_CASEFOLD) == 0;
  };
  return time >= from && time <= to && (matches(input) || matches("*/" + input));
}

bool Config::IsSkipped(const std::filesystem::path& input, double time) const {
  return std::ranges::any_of(skips, [&](const Skip& skip) { return skip.Covers(input, time); });
}

bool Config::IsOn(std::string_view inspector) const {
  if (inspector == kRegularityInspector) return model.finds_bugs;
  if (inspector == kModelFitInspector) return model.judges_fit;
  return std::ranges::count(rules, inspector, &Named::name) > 0;
}

std::vector<std::string> InspectorNames() {
  std::vector<std::string> names = {std::string(kRegularityInspector),
                                    std::string(kModelFitInspector)};
  for (const Rule& rule : kRules) names.emplace_back(rule.name);
  std::ranges::sort(names);
  return names;
}

}  // namespace glitchwatch
