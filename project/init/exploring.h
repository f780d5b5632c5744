#ifndef GLITCHWATCH_PROJECT_INIT_EXPLORING_H_
#define GLITCHWATCH_PROJECT_INIT_EXPLORING_H_

#include <filesystem>
#include <string>

#include "project/folder/project.h"
#include "project/init/timetable.h"

namespace glitchwatch {

// Explores the game. Its routes become the project's replays, unless it has some.
absl::Status ExploreProject(const Project& project, const Timetable::Begun& step);

// What that left in the folder of unfinished work: its recordings, and what it covered in words.
// Each is empty until it has finished.
std::filesystem::path ExploredFootage(const ProjectFolder& folder);
std::string ExploredWords(const ProjectFolder& folder);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_INIT_EXPLORING_H_
