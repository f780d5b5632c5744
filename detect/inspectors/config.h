#ifndef GLITCHWATCH_DETECT_INSPECTORS_CONFIG_H_
#define GLITCHWATCH_DETECT_INSPECTORS_CONFIG_H_

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "detect/inspectors/inspector.h"
#include "detect/inspectors/screens.h"
#include "detect/log/log_settings.h"
#include "detect/text/text_settings.h"
#include "frame/masks.h"

namespace glitchwatch {

// The sections [regularity] and [model_fit].
struct ModelSettings {
  bool finds_bugs = false;
  bool judges_fit = false;
  double unfit_seconds = 8;
  double unfit_share = 0.35;
};

// The configuration file. docs/configuration.md describes it.
struct Config {
  struct Named {
    std::string name;
    std::shared_ptr<const Inspector> inspector;
  };

  struct Skip {
    std::string input;  // A shell pattern for the recording's name or path.
    double from = 0;
    double to = 0;
    int line = 0;

    bool Covers(const std::filesystem::path& recording, double time) const;
  };

  std::vector<Named> rules;  // Those that are on.
  ModelSettings model;
  Masks masks;
  std::vector<Screen> screens;
  std::vector<Skip> skips;
  double fade_seconds = 1;               // On both sides of a screen.
  double longest_loading_seconds = 120;  // Of frames that a game marks as loading.
  LogSettings log;
  TextSettings text;

  bool only_local = true;   // It sets nothing that a server would have to apply.
  std::string fingerprint;  // Changes with anything in the file, or in its screenshots.

  static Config Default();
  // Screenshots are looked for from `folder`.
  static absl::StatusOr<Config> From(std::vector<Section> sections,
                                     const std::filesystem::path& folder);
  // An empty path gives the defaults.
  static absl::StatusOr<Config> Load(const std::filesystem::path& path);

  bool IsSkipped(const std::filesystem::path& input, double time) const;
  bool IsOn(std::string_view inspector) const;
};

// Those of the rules and the model's two, which have a section each.
std::vector<std::string> InspectorNames();

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_CONFIG_H_
