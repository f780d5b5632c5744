#ifndef GLITCHWATCH_PROJECT_INIT_INIT_OPTIONS_H_
#define GLITCHWATCH_PROJECT_INIT_INIT_OPTIONS_H_

#include <filesystem>
#include <string>
#include <vector>

#include "project/init/imports.h"
#include "training/presets.h"

namespace glitchwatch {

inline constexpr double kDefaultInitMinutes = 20;

struct InitOptions {
  // A game's command, or the one name of a folder of recordings or screenshots. With neither this
  // nor a suite, the project that is there is resumed.
  std::vector<std::string> subject;
  std::filesystem::path suite;
  bool free_play =
      false;  // Its recordings show other play each time, and only a model judges them.
  bool headless = false;
  std::string keys;
  std::filesystem::path script;
  std::filesystem::path home;
  Imports imports;

  double minutes = kDefaultInitMinutes;
  Preset preset = kDefaultPreset;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_INIT_INIT_OPTIONS_H_
