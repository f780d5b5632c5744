#ifndef GLITCHWATCH_PROJECT_INIT_IMPORTS_H_
#define GLITCHWATCH_PROJECT_INIT_IMPORTS_H_

#include <filesystem>
#include <string>

#include "base/progress.h"
#include "project/folder/project_folder.h"

namespace glitchwatch {

// What other commands made before there was a project. Each may be empty. The originals stay.
struct Imports {
  std::filesystem::path model;
  std::filesystem::path baselines;
  std::filesystem::path known_bugs;
  std::filesystem::path catalog;
  std::filesystem::path history;
  std::filesystem::path config;

  // Reads each, so that nothing is made of one that cannot be used.
  absl::Status Check(const Progress& progress) const;

  // All but the configuration. Nothing is written over: what the folder has already is an error,
  // unless the call is `resuming` one that may have copied it.
  absl::Status CopyTo(const ProjectFolder& folder, bool resuming, const Progress& progress) const;

  // The configuration's text, for the settings. The screenshots that it names are copied.
  absl::StatusOr<std::string> TakeConfig(const ProjectFolder& folder) const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_INIT_IMPORTS_H_
