#ifndef GLITCHWATCH_PROJECT_INIT_START_FOLDER_H_
#define GLITCHWATCH_PROJECT_INIT_START_FOLDER_H_

#include "project/folder/project.h"
#include "project/init/init_options.h"

namespace glitchwatch {

// Makes the project's folder in the current one, with its settings and what is brought in, or takes
// up the one that is there. Either way it is left marked as unfinished.
absl::StatusOr<Project> StartFolder(const InitOptions& options, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_INIT_START_FOLDER_H_
