#ifndef GLITCHWATCH_PROJECT_INIT_BREAKING_H_
#define GLITCHWATCH_PROJECT_INIT_BREAKING_H_

#include <filesystem>

#include "project/init/init_outcome.h"
#include "project/init/timetable.h"

namespace glitchwatch {

// Breaks the game on purpose along its replays, unless this `init` has done so. A game that cannot
// be broken is no error.
absl::Status BreakProject(const Project& project, const Timetable::Begun& step);

// The faults that this left to learn from. Empty if there are none.
std::filesystem::path FaultsToLearn(const ProjectFolder& folder);

// Judges the other faults as a check would, each against the same play without it, and notes how
// many were caught or why there are none.
absl::Status CountCatches(const Project& project, const Progress& progress, InitOutcome& outcome);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_INIT_BREAKING_H_
