#ifndef GLITCHWATCH_PROJECT_CHECK_CHECK_H_
#define GLITCHWATCH_PROJECT_CHECK_CHECK_H_

#include <filesystem>
#include <string>
#include <vector>

#include "base/progress.h"
#include "project/check/build_identity.h"

namespace glitchwatch {

struct CheckOptions {
  BuildIdentity build;  // What is empty is found.
  Context tags;
  std::string shard = "1/1";
  std::vector<std::string> tests;  // With none, all of them.
  int jobs = 0;                    // 0 takes the settings'.
  // Stands for the settings' folder of recordings or screenshots. May be empty.
  std::filesystem::path folder;
  // If not empty, the results go here, and the project's own and its history stay as they are.
  std::filesystem::path output;
  // If any, nothing is played: these results of shards are joined into the project's.
  std::vector<std::filesystem::path> shards;
  bool plays_twice = true;  // A game whose test has failed.

  std::filesystem::path OutputFor(const Project& project) const {
    return output.empty() ? project.folder.latest() : output;
  }
};

// Judges the project's tests, adds them to its history, and writes what `scan` does. The results
// before them are kept as the previous ones. One check runs at a time in a project.
absl::StatusOr<Summary> Check(Project project, CheckOptions options, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_CHECK_CHECK_H_
