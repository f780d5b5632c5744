#ifndef GLITCHWATCH_PROJECT_REVIEW_BOARD_H_
#define GLITCHWATCH_PROJECT_REVIEW_BOARD_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "project/folder/project.h"
#include "results/history/history.h"
#include "results/history/scanned_runs.h"

namespace glitchwatch {

// The last check that finished, as it wrote its results.
struct CheckResults {
  std::filesystem::path folder;
  std::string stamp;  // Of these results and no others, wherever they are moved.
  Summary summary;    // Each input names its folder.
  std::vector<ScannedRun> runs;

  // The latest or, while those are unfinished, the previous ones.
  static std::filesystem::path FolderIn(const ProjectFolder& project);
  static absl::StatusOr<CheckResults> Load(const ProjectFolder& project);
};

// An error unless a file lies among the project's results, once all links are followed.
absl::Status CheckIsAmongResults(const std::filesystem::path& file, const ProjectFolder& project);

// One bug, or one test that has something wrong with it besides its bugs.
struct Card {
  // In the order of the page.
  enum class State : uint8_t {
    kNew,
    kOpen,  // An earlier build showed it too, and nobody has decided.
    kFlaky,
    kNotJudged,
    kOnBase,
    kMinor,
    kKnown,
    kIntended,
    kNotABug,
  };

  std::string key;
  State state = State::kNew;
  int bug = 0;                             // 0 for a test's card.
  const Bug* in_history = nullptr;         // May be null.
  const InputSummary* input = nullptr;     // That shows it worst.
  std::vector<Summary::Listed> sightings;  // Worst first. A test's card may have none.
  std::vector<const Decision*> decisions;  // That stand, oldest first.

  std::string Title() const;
  bool IsDecided() const { return state >= State::kKnown; }
  // Whether approving its runs would make it go away.
  bool CanBeIntended() const;
};

// Whether nobody has said what the event is.
bool IsUndecided(const KeptEvent& event);

// A check's results under the decisions as they are now. Its parts point at one another.
struct Board {
  Project project;
  std::shared_ptr<const CheckResults> results;
  Summary summary;
  Policy policy;
  std::optional<History> history;  // Only one that holds these results.
  std::vector<Card> cards;

  static absl::StatusOr<std::unique_ptr<Board>> Make(const ProjectFolder& folder,
                                                     std::shared_ptr<const CheckResults> results,
                                                     const Progress& progress);

  absl::StatusOr<const Card*> FindCard(std::string_view key) const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_REVIEW_BOARD_H_
