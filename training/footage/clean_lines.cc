#include "training/footage/clean_lines.h"

#include <algorithm>

#include "base/status.h"
#include "detect/log/log_file.h"
#include "detect/text/text_faults.h"
#include "results/report/triage/causes.h"

namespace glitchwatch {

CleanLines::CleanLines(const Config& config, std::span<const KnownBug> known)
    : config_(config),
      known_(known),
      follower_({config.text, config.masks}, [this](const ScreenText& text, const TextPicture&) {
        if (text.fault.has_value()) text_faults_.insert(text.fault->look);
      }) {}

void CleanLines::Add(const DecodedFrame& frame, bool play) {
  if (config_.text.enabled && play) follower_.Add(frame.View(), frame.detail);
}

bool CleanLines::IsKnownBug(std::string_view inspector, const std::string& look) const {
  return std::ranges::any_of(known_, [&](const KnownBug& bug) {
    return bug.inspector == inspector && SameWords(inspector, bug.look, look);
  });
}

absl::Status CleanLines::Finish(const std::filesystem::path& recording, NormalLines& normal) {
  GW_RETURN_IF_ERROR(About(recording.string(), follower_.Finish()));
  for (const std::string& look : text_faults_) {
    if (!IsKnownBug(kTextInspector, look))
      normal[std::string(kTextInspector)].insert(TextFaultKey(look));
  }
  if (!config_.log.enabled) return absl::OkStatus();
  GW_ASSIGN_OR_RETURN(const GameLog log, LoadLogBeside(recording, config_.log));
  for (const std::string& source : log.sources()) normal.try_emplace(source);
  for (const LoggedError& error : log.errors()) {
    if (!IsKnownBug(kLogInspector, error.line)) normal[error.source].insert(error.pattern);
  }
  return absl::OkStatus();
}

}  // namespace glitchwatch
