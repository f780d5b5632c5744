#include "results/report/triage/known_bugs.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/files/atomic_file.h"
#include "base/files/edit_lock.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "base/text/settings.h"
#include "base/text/text.h"
#include "detect/description/likeness.h"
#include "detect/events/event_tracker.h"
#include "detect/inspectors/inspector_set.h"
#include "results/report/judged/judged.h"
#include "results/report/test_name.h"
#include "results/report/triage/causes.h"

namespace glitchwatch {
namespace {

std::vector<std::string> EveryInspector() {
  std::vector<std::string> names = InspectorNames();
  names.insert(names.end(), kRunInspectors.begin(), kRunInspectors.end());
  names.insert(names.end(), {std::string(kStuckScreenInspector), "baseline", "log", "text"});
  return names;
}

absl::StatusOr<std::vector<KnownBug>> ReadKnownBugs(std::vector<Section> sections) {
  const std::vector<std::string> valid = {"known_bugs", "bug"};
  std::vector<KnownBug> bugs;
  for (Section& section : sections) {
    if (section.name() == "bug") {
      std::string ticket = section.Required("ticket");
      const std::optional<absl::CivilDay> expires = ReadExpiry(section);
      GW_ASSIGN_OR_RETURN(KnownBug bug, KnownBug::Read(section));
      bug.ticket = std::move(ticket);
      bug.expires = expires;
      bugs.push_back(std::move(bug));
    } else if (section.name() != "known_bugs") {
      return UnknownWord(section.line(), "section", section.name(), valid);
    } else if (section.Number("format", 1, 1, 1e6) > kKnownBugsFormat) {
      return absl::FailedPreconditionError("needs a newer glitchwatch");
    }
    GW_RETURN_IF_ERROR(section.Finish());
  }
  return bugs;
}

}  // namespace

std::optional<absl::CivilDay> ParseDay(std::string_view text) {
  absl::CivilDay day;
  const bool parsed = text.find_first_of("-/") == 4 &&
                      absl::ParseCivilTime(absl::StrReplaceAll(text, {{"/", "-"}}), &day);
  return parsed ? std::optional(day) : std::nullopt;
}

std::optional<absl::CivilDay> ReadExpiry(Section& section) {
  const std::string text = section.Text("expires").value_or("");
  const std::optional<absl::CivilDay> day = ParseDay(text);
  if (!text.empty() && !day.has_value())
    section.Refuse("expires", "must be a day such as 2027-01-31");
  return day;
}

std::string SettingLine(std::string_view key, std::string_view value) {
  return value.empty() ? "" : absl::StrCat(key, " = ", SettingValue(Printable(value)), "\n");
}

std::optional<std::pair<std::string, std::string>> ParseTag(std::string_view text) {
  const size_t equals = text.find('=');
  const std::string_view name = absl::StripAsciiWhitespace(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty()) return std::nullopt;
  return std::pair(std::string(name),
                   std::string(absl::StripAsciiWhitespace(text.substr(equals + 1))));
}

const Context::value_type* FindTag(const Context& context, std::string_view name) {
  const auto found = std::ranges::find_if(
      context, [name](const auto& tag) { return absl::EqualsIgnoreCase(tag.first, name); });
  return found == context.end() ? nullptr : &*found;
}

bool KnownBug::MayBeIn(const Context& context) const {
  return std::ranges::all_of(context, [this](const auto& given) {
    bool named = false;
    for (const auto& [name, value] : tags) {
      if (!absl::EqualsIgnoreCase(name, given.first)) continue;
      if (absl::EqualsIgnoreCase(value, given.second)) return true;
      named = true;
    }
    return !named;
  });
}

KnownBug KnownBug::Of(const std::string& test, const KeptEvent& event) {
  if (QuotesTheGame(event.inspector)) return {.inspector = event.inspector, .look = event.look};
  KnownBug bug = {.note = event.Kind(),
                  .inspector = event.inspector,
                  .signature = event.signature,
                  .seconds = event.end_time - event.start_time,
                  .description = Description::Parse(event.description)};
  // Free play meets a place under any name, but a comparison is with one test's baseline.
  if (event.inspector == kBaselineInspector || event.inspector == kDriftInspector) bug.test = test;
  if (std::ranges::count(kRunInspectors, event.inspector) > 0) bug.look = event.look;
  return bug;
}

absl::StatusOr<KnownBug> KnownBug::Read(Section& section) {
  KnownBug bug = {.note = section.Text("note").value_or(""),
                  .inspector = SettingWord(
                      section.Text("inspector").value_or(std::string(kRegularityInspector)))};
  if (const std::vector<std::string> valid = EveryInspector();
      std::ranges::count(valid, bug.inspector) == 0)
    return UnknownWord(section.LineOf("inspector"), "inspector", bug.inspector, valid);
  for (const std::string& text : section.All("tag")) {
    const auto tag = ParseTag(text);
    tag.has_value() ? void(bug.tags.insert(*tag)) : section.Refuse("tag", "must be NAME=VALUE");
  }
  bug.test = AsTestName(section.Text("test").value_or(""));
  bug.look = section.Text("look").value_or("");
  if (const double seconds = section.Seconds("seconds", HUGE_VAL); std::isfinite(seconds))
    bug.seconds = seconds;
  if (const std::optional<std::string> text = section.Text("description")) {
    bug.description = Description::Parse(*text);
    if (bug.description.empty()) section.Refuse("description", "is damaged; add the bug again");
  }
  if (const std::optional<std::string> text = section.Text("signature")) {
    bug.signature = Signature::Parse(*text);
    if (!bug.signature.has_value()) section.Refuse("signature", "is damaged; add the bug again");
  } else if (bug.tags.empty() && bug.test.empty() &&
             (bug.look.empty() || !QuotesTheGame(bug.inspector))) {
    section.Refuse("signature", "is missing, and with no tag or test it would hide every such bug");
  }
  return bug;
}

std::string KnownBug::Text() const {
  std::string text = absl::StrCat(SettingLine("ticket", ticket), SettingLine("note", note));
  if (expires.has_value()) text += SettingLine("expires", absl::FormatCivilTime(*expires));
  text += SettingLine("inspector", inspector);
  for (const auto& [name, value] : tags) text += SettingLine("tag", absl::StrCat(name, "=", value));
  absl::StrAppend(&text, SettingLine("test", test), SettingLine("look", look));
  if (seconds.has_value()) text += SettingLine("seconds", absl::StrFormat("%.2f", *seconds));
  if (!description.empty()) text += SettingLine("description", description.Text());
  if (signature.has_value()) text += SettingLine("signature", signature->Text());
  return text;
}

bool KnownBug::IsOrGoesWith(const InputSummary& input, const KeptEvent& event) const {
  if (!test.empty() && test != input.test_name) return false;
  if (event.inspector != kBaselineInspector || event.description.empty())
    return Matches(input.test_name, event);
  return std::ranges::any_of(input.events, [&](const KeptEvent& other) {
    return other.description == event.description && Matches(input.test_name, other);
  });
}

bool KnownBug::Matches(const std::string& test_name, const KeptEvent& event) const {
  // One model leaves a blank picture to the rule, and the next reports it itself.
  const bool same_blank = inspector == "blank" && event.look == "blank picture";
  if ((event.inspector != inspector && !same_blank &&
       std::ranges::count(event.also_seen_by, inspector) == 0) ||
      !MayBeIn(event.context) || (!test.empty() && test != test_name) ||
      (!look.empty() && !SameWords(inspector, look, Printable(event.look))))
    return false;
  // The model sees a broken wall for as long as the player happens to face it.
  if (seconds.has_value() && (same_blank || event.inspector != kRegularityInspector) &&
      LastsLonger(event.end_time - event.start_time, *seconds))
    return false;
  if (const Description seen = Description::Parse(event.description);
      !description.empty() && seen.source == description.source &&
      FaultDistance(description, seen) >= 1)
    return false;
  if (!signature.has_value()) {
    return std::ranges::all_of(
        tags, [&event](const auto& tag) { return FindTag(event.context, tag.first) != nullptr; });
  }
  if (inspector == kBaselineInspector) return signature->SameChange(event.signature);
  return (inspector != kRegularityInspector || signature->SameFault(event.signature)) &&
         signature->SamePlace(event.signature);
}

bool KnownBug::MayShowIn(const Thumbnail& thumbnail) const {
  return signature.has_value() &&
         signature->SamePlace({.thumbnails = {thumbnail}, .region = signature->region});
}

absl::StatusOr<std::vector<KnownBug>> LoadKnownBugs(const std::filesystem::path& path) {
  if (path.empty()) return std::vector<KnownBug>();
  GW_ASSIGN_OR_RETURN(std::vector<Section> sections, LoadSettings(path));
  absl::StatusOr<std::vector<KnownBug>> bugs = ReadKnownBugs(std::move(sections));
  if (!bugs.ok()) return About(path.string(), bugs.status());
  return bugs;
}

absl::Status AddKnownBug(const std::filesystem::path& path, const KnownBug& bug) {
  GW_ASSIGN_OR_RETURN(const EditLock lock, EditLock::Take({path}));
  if (const absl::Status earlier = LoadKnownBugs(path).status(); !absl::IsNotFound(earlier))
    GW_RETURN_IF_ERROR(earlier);
  GW_RETURN_IF_ERROR(PrepareToWrite(path));
  std::string text = ReadFile(path, UINT64_MAX).value_or("");
  std::string added = text.empty() ? absl::StrCat("[known_bugs]\nformat = ", kKnownBugsFormat, "\n")
                                   : (text.ends_with('\n') ? "" : "\n");
  absl::StrAppend(&added, "\n[bug]\n", bug.Text());
  if (absl::StrContains(text, "\r\n")) absl::StrReplaceAll({{"\n", "\r\n"}}, &added);
  return WriteFileAtomically(path, text + added);
}

}  // namespace glitchwatch
