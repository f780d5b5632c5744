#ifndef GLITCHWATCH_RESULTS_REPORT_TRIAGE_KNOWN_BUGS_H_
#define GLITCHWATCH_RESULTS_REPORT_TRIAGE_KNOWN_BUGS_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/civil_time.h"
#include "base/text/settings.h"
#include "detect/description/description.h"
#include "results/report/summary.h"

namespace glitchwatch {

inline constexpr int kKnownBugsFormat = 1;

// One sighting of a bug that nobody will fix just now. A ticket may have several.
struct KnownBug {
  std::string ticket;
  std::string note;
  std::optional<absl::CivilDay> expires;  // The last day on which it passes.
  std::string inspector;
  std::multimap<std::string, std::string> tags;  // Any one of a name's values will do.
  std::optional<Signature> signature;  // Without one, it matches by inspector and tags alone.
  // Each of these that it has makes it narrower.
  std::string test;
  std::string look;
  std::optional<double> seconds;
  Description description;

  // An entry for this event, as narrow as it can be and still match the bug's next sighting. It has
  // no ticket and no tags yet.
  static KnownBug Of(const std::string& test, const KeptEvent& event);

  // All but the ticket and its last day. The section's other errors are left to its Finish.
  static absl::StatusOr<KnownBug> Read(Section& section);
  // The lines of its section.
  std::string Text() const;

  // Whether none of these tags says that it cannot be there.
  bool MayBeIn(const Context& context) const;
  bool Matches(const std::string& test_name, const KeptEvent& event) const;
  // A thing that has changed has an event for each time that it is in view, all with one
  // description. If one of them matches, all do.
  bool IsOrGoesWith(const InputSummary& input, const KeptEvent& event) const;
  // Whether a frame of some other footage may show it.
  bool MayShowIn(const Thumbnail& thumbnail) const;
};

// The text file that docs/nightly.md describes. An empty path gives none.
absl::StatusOr<std::vector<KnownBug>> LoadKnownBugs(const std::filesystem::path& path);

// Adds to the end of the file, or starts it. The rest of its text stays as it is.
absl::Status AddKnownBug(const std::filesystem::path& path, const KnownBug& bug);

// As 2027-01-31.
std::optional<absl::CivilDay> ParseDay(std::string_view text);

// The day under the key `expires`, if there is one.
std::optional<absl::CivilDay> ReadExpiry(Section& section);

// "key = value" and a line end. Nothing for an empty value.
std::string SettingLine(std::string_view key, std::string_view value);

// In any letter case. Null if there is none.
const Context::value_type* FindTag(const Context& context, std::string_view name);

// As level=docks.
std::optional<std::pair<std::string, std::string>> ParseTag(std::string_view text);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_TRIAGE_KNOWN_BUGS_H_
