#include "results/report/triage/decision.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/keys/sha256.h"
#include "base/status.h"
#include "base/text/text.h"

namespace glitchwatch {
namespace {

constexpr std::array<std::string_view, 4> kDecisionKinds = {"intended", "not_a_bug", "known",
                                                            "name"};
constexpr const char* kDecisionExtension = ".ini";
// No event has this look.
constexpr std::string_view kWholeTestLook = "the test as a whole";

// The key of its text. Empty if it has none.
std::string_view TextKey(Decision::Kind kind) {
  if (kind == Decision::Kind::kKnown) return "ticket";
  return kind == Decision::Kind::kName ? "name" : "";
}

Decision::Stamp ReadStamp(Section& section) {
  return {section.Required("by"), section.Required("when")};
}

std::string StampText(const Decision::Stamp& stamp) {
  return SettingLine("by", stamp.by) + SettingLine("when", stamp.when);
}

absl::Status ReadDecisionHead(Section& section, Decision& decision) {
  if (section.Number("format", 1, 1, 1e6) > kDecisionFormat)
    return absl::FailedPreconditionError("needs a newer glitchwatch");
  const std::string word = SettingWord(section.Required("kind"));
  const std::optional<Decision::Kind> kind = ParseKind(word);
  if (!kind.has_value()) {
    return UnknownWord(section.LineOf("kind"), "kind", word,
                       std::vector<std::string>(kDecisionKinds.begin(), kDecisionKinds.end()));
  }
  decision.kind = *kind;
  if (!TextKey(*kind).empty()) decision.text = section.Required(TextKey(*kind));
  if (kind == Decision::Kind::kKnown) decision.expires = ReadExpiry(section);
  decision.about = section.Text("about").value_or("");
  decision.made = ReadStamp(section);
  return absl::OkStatus();
}

absl::Status ReadDecision(std::vector<Section> sections, Decision& decision) {
  if (std::ranges::count(sections, "decision", &Section::name) != 1)
    return absl::InvalidArgumentError("must have one [decision]");
  const std::array<std::string, 3> valid = {"decision", "sighting", "undone"};
  for (Section& section : sections) {
    if (section.name() == "decision") {
      GW_RETURN_IF_ERROR(ReadDecisionHead(section, decision));
    } else if (section.name() == "sighting") {
      GW_ASSIGN_OR_RETURN(KnownBug match, KnownBug::Read(section));
      decision.sightings.push_back({std::move(match), section.Text("against").value_or("")});
    } else if (section.name() == "undone") {
      decision.undone = ReadStamp(section);
    } else {
      return UnknownWord(section.line(), "section", section.name(), valid);
    }
    GW_RETURN_IF_ERROR(section.Finish());
  }
  return absl::OkStatus();
}

}  // namespace

bool Decision::Sighting::AppliesTo(const InputSummary& input) const {
  return (match.test.empty() || match.test == input.test_name) &&
         (against.empty() || against == ApprovedRunOf(input));
}

void Decision::Add(const InputSummary& input, const KeptEvent& event) {
  if (Covers(input, event)) return;
  Sighting sighting = {KnownBug::Of(input.test_name, event)};
  KnownBug& match = sighting.match;
  if (const Context::value_type* level = FindTag(event.context, "level")) match.tags.insert(*level);
  // Free play has another name each night, so there the place alone has to tell.
  if (input.baseline.has_value() && (kind == Kind::kIntended || kind == Kind::kNotABug))
    match.test = input.test_name;
  // Such as one of the sound, which has no picture by which its place could be known again.
  if (!match.Matches(input.test_name, event)) {
    match.signature.reset();
    match.test = input.test_name;
    match.look = event.look;
  }
  if (kind == Kind::kIntended) sighting.against = ApprovedRunOf(input);
  sightings.push_back(std::move(sighting));
}

void Decision::AddWholeTest(const InputSummary& input) {
  sightings.push_back({{.inspector = std::string(kBaselineInspector),
                        .test = input.test_name,
                        .look = std::string(kWholeTestLook)},
                       ApprovedRunOf(input)});
}

bool Decision::Covers(const InputSummary& input, const KeptEvent& event) const {
  return !undone.has_value() && std::ranges::any_of(sightings, [&](const Sighting& one) {
    return one.AppliesTo(input) && one.match.IsOrGoesWith(input, event);
  });
}

bool Decision::CoversWholeTest(const InputSummary& input) const {
  return !undone.has_value() && std::ranges::any_of(sightings, [&input](const Sighting& one) {
    return one.match.look == kWholeTestLook && one.AppliesTo(input);
  });
}

std::filesystem::path Decision::PathIn(const std::filesystem::path& folder) const {
  return folder / (id + kDecisionExtension);
}

std::vector<KnownBug> Decision::KnownBugs() const {
  std::vector<KnownBug> bugs;
  if (kind != Kind::kKnown || undone.has_value()) return bugs;
  for (const Sighting& sighting : sightings) {
    KnownBug& bug = bugs.emplace_back(sighting.match);
    bug.ticket = text;
    bug.expires = expires;
  }
  return bugs;
}

std::string_view KindName(Decision::Kind kind) { return kDecisionKinds[static_cast<size_t>(kind)]; }

std::optional<Decision::Kind> ParseKind(std::string_view name) {
  const auto place = std::ranges::find(kDecisionKinds, name) - kDecisionKinds.begin();
  if (place == std::ssize(kDecisionKinds)) return std::nullopt;
  return static_cast<Decision::Kind>(place);
}

std::string ApprovedRunOf(const InputSummary& input) {
  if (!input.baseline.has_value() || input.baseline->runs.empty())
    return std::string(kNoApprovedRun);
  return std::filesystem::path(input.baseline->runs.front()).filename();
}

absl::StatusOr<std::vector<Decision>> LoadDecisions(const std::filesystem::path& folder) {
  std::vector<Decision> decisions;
  std::error_code error;
  if (!std::filesystem::exists(folder, error)) return decisions;
  for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end;
       at.increment(error)) {
    const std::filesystem::path& path = at->path();
    if (path.extension() != kDecisionExtension || path.filename().string().starts_with('.'))
      continue;
    GW_ASSIGN_OR_RETURN(std::vector<Section> sections, LoadSettings(path));
    Decision& decision = decisions.emplace_back(Decision{.id = path.stem()});
    GW_RETURN_IF_ERROR(About(path.string(), ReadDecision(std::move(sections), decision)));
  }
  if (error) return About(folder.string(), absl::ErrnoToStatus(error.value(), "cannot be listed"));
  std::ranges::sort(decisions, {},
                    [](const Decision& one) { return std::tie(one.made.when, one.id); });
  return decisions;
}

absl::Status SaveDecision(const std::filesystem::path& folder, Decision& decision) {
  std::string text = absl::StrCat("[decision]\nformat = ", kDecisionFormat, "\n",
                                  SettingLine("kind", KindName(decision.kind)),
                                  SettingLine(TextKey(decision.kind), decision.text),
                                  SettingLine("about", decision.about), StampText(decision.made));
  for (const Decision::Sighting& sighting : decision.sightings) {
    absl::StrAppend(&text, "\n[sighting]\n", SettingLine("against", sighting.against),
                    sighting.match.Text());
  }
  const std::string& when = decision.made.when;
  decision.id = absl::StrCat(when.substr(0, when.find('T')), "-", KindName(decision.kind), "-",
                             Sha256(text).substr(0, 10));
  GW_RETURN_IF_ERROR(MakeFolder(folder));
  return WriteFileAtomically(decision.PathIn(folder), text);
}

absl::Status MarkUndone(const std::filesystem::path& folder, const Decision& decision,
                        const Decision::Stamp& stamp) {
  const std::filesystem::path path = decision.PathIn(folder);
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, UINT64_MAX));
  std::string added = "\n[undone]\n" + StampText(stamp);
  if (absl::StrContains(text, "\r\n")) absl::StrReplaceAll({{"\n", "\r\n"}}, &added);
  return WriteFileAtomically(path, FromMarkedEncoding(text) + added);
}

}  // namespace glitchwatch
