#ifndef GLITCHWATCH_PROJECT_FOLDER_GIT_H_
#define GLITCHWATCH_PROJECT_FOLDER_GIT_H_

#include <optional>
#include <string>
#include <vector>

#include "project/folder/project_folder.h"

namespace glitchwatch {

// What git prints in the project's root, less the last line end. Nothing if it fails, as it does
// outside a repository, or if it is not installed.
std::optional<std::string> AskGit(const ProjectFolder& folder, std::vector<std::string> arguments);

// As git knows them, or else by their login.
std::string UserName(const ProjectFolder& folder);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_FOLDER_GIT_H_
