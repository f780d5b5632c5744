#ifndef GLITCHWATCH_PROJECT_CHECK_CONCLUSION_H_
#define GLITCHWATCH_PROJECT_CHECK_CONCLUSION_H_

#include <filesystem>
#include <vector>

#include "base/progress.h"
#include "project/check/build_identity.h"
#include "results/history/store/database.h"

namespace glitchwatch {

// Below a check's results: those of the tests that it played once more.
inline constexpr const char* kSecondPlayFolder = "second_play";

// Adds results to the history, which numbers their bugs, and judges them against their base branch
// and under `policy`. Each input names the folder that it is in. Unless `keeps`, the history is
// left as it was.
absl::Status Conclude(const Project& project, const BuildIdentity& build, const Policy& policy,
                      bool keeps, Summary& summary, const Progress& progress);

// Gives the history's entries the names, tickets and false alarms that Triage found.
absl::Status CopyDecisionsTo(Database& store, const Summary& summary);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_CHECK_CONCLUSION_H_
