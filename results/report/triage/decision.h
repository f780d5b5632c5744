#ifndef GLITCHWATCH_RESULTS_REPORT_TRIAGE_DECISION_H_
#define GLITCHWATCH_RESULTS_REPORT_TRIAGE_DECISION_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "results/report/triage/known_bugs.h"

namespace glitchwatch {

inline constexpr int kDecisionFormat = 1;

// What one person said of one bug. Each is a text file of its own, so any two branches merge.
// docs/formats.md describes it. It knows its bug by looks, since numbers are one history's own.
struct Decision {
  enum class Kind : uint8_t { kIntended, kNotABug, kKnown, kName };

  struct Sighting {
    KnownBug match;
    // As ApprovedRunOf gives it. If not empty, it holds only while that run is the test's baseline.
    std::string against;

    bool AppliesTo(const InputSummary& input) const;
  };

  struct Stamp {
    std::string by;
    std::string when;  // In UTC, as RFC 3339.
  };

  std::string id;  // Its file's name, without the extension.
  Kind kind = Kind::kKnown;
  std::string text;                       // The ticket, or the name.
  std::optional<absl::CivilDay> expires;  // Of a known bug.
  std::string about;                      // For people who read the file.
  Stamp made;
  std::optional<Stamp> undone;
  std::vector<Sighting> sightings;

  // Makes it cover the event, as narrowly as it can, unless it does already.
  void Add(const InputSummary& input, const KeptEvent& event);
  // For a test that is new or gone. It covers no event.
  void AddWholeTest(const InputSummary& input);

  // Never so once it is undone.
  bool Covers(const InputSummary& input, const KeptEvent& event) const;
  bool CoversWholeTest(const InputSummary& input) const;

  std::filesystem::path PathIn(const std::filesystem::path& folder) const;

  // None unless it says "known", and stands.
  std::vector<KnownBug> KnownBugs() const;
};

// As it is stored.
std::string_view KindName(Decision::Kind kind);
std::optional<Decision::Kind> ParseKind(std::string_view name);

// The file's name of the first run that the input was compared with, or else kNoApprovedRun.
std::string ApprovedRunOf(const InputSummary& input);
inline constexpr std::string_view kNoApprovedRun = "none";

// Oldest first, with those that were undone. None if the folder does not exist.
absl::StatusOr<std::vector<Decision>> LoadDecisions(const std::filesystem::path& folder);

// Gives it its id.
absl::Status SaveDecision(const std::filesystem::path& folder, Decision& decision);

// Adds to the end of its file. The rest of the text stays as it is.
absl::Status MarkUndone(const std::filesystem::path& folder, const Decision& decision,
                        const Decision::Stamp& stamp);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_TRIAGE_DECISION_H_
