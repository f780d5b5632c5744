#ifndef GLITCHWATCH_PROJECT_PLAY_PROJECT_TESTS_H_
#define GLITCHWATCH_PROJECT_PLAY_PROJECT_TESTS_H_

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "capture/play_test.h"
#include "project/folder/project.h"
#include "scan/scan.h"

namespace glitchwatch {

inline constexpr const char* kReplayExtension = ".replay";

// Each is a test of its name. They are in natural order.
std::vector<std::filesystem::path> ReplaysOf(const ProjectFolder& folder);

// A run of the project's game, with no name or replay yet.
PlayTest GameOf(const Project& project);

// A project's tests, ready to be judged: its game's replays and suite, or the files in its folder.
class ProjectTests {
 public:
  struct Round {
    std::vector<std::string> tests;
    std::filesystem::path output;
    Context tags;
    Policy policy;
    int jobs = 0;  // 0 takes the settings'.
    // Also reports each test that has a baseline and is no longer there.
    bool looks_for_missing = false;
    std::vector<std::string> other_shards;
  };

  // `project` must outlive it.
  static absl::StatusOr<ProjectTests> Load(const Project& project, const Progress& progress);

  const std::vector<std::string>& names() const { return names_; }

  // The test of this name, or the one that takes the shot of this name. Null if there is none.
  const std::string* Find(const std::string& name) const;

  // Plays or reads them, and writes what `scan` does.
  absl::StatusOr<Summary> Judge(const Round& round, const Progress& progress) const;

 private:
  explicit ProjectTests(const Project& project) : project_(project) {}

  absl::Status FindTests();
  absl::Status OpenScoring(const Progress& progress);
  absl::Status AddMissing(const ScanOptions& options, std::vector<ScanInput>& inputs) const;

  const Project& project_;
  std::vector<std::string> names_;
  std::vector<PlayTest> games_;  // One of these two has an entry for each name.
  std::vector<ScanInput> files_;
  ScanOptions options_;
  int cores_ = 1;
  StreamOpener opener_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_PLAY_PROJECT_TESTS_H_
