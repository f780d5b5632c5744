#include "detect/log/log_judge.h"

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/text/text.h"
#include "detect/log/log_line.h"

namespace glitchwatch {
namespace {

constexpr double kErrorSeverity = 0.7;
// An error this long before a fault shows may still be of the same moment.
constexpr double kSameMomentSeconds = 2;
constexpr size_t kMostCauses = 5;

std::vector<std::string> FirstCauses(std::vector<std::string> causes) {
  if (causes.size() <= kMostCauses) return causes;
  causes[kMostCauses] = absl::StrCat("and ", causes.size() - kMostCauses, " more");
  causes.resize(kMostCauses + 1);
  return causes;
}

bool IsAboutDrawing(const LoggedError& error) {
  static const auto& words = *new std::vector<std::string>{"shader",   "texture", "image", "sprite",
                                                           "material", "mesh",    "model", "font"};
  return error.source == kGraphics || HoldsAny(error.line, words);
}

bool IsBrokenShader(const LoggedError& error) {
  return error.source == kGraphics && absl::StrContains(error.line, "shader");
}

// Some games print the whole of such a shader, with whatever words its comments have.
bool MayEcho(const LoggedError& shader, const LoggedError& error) {
  static const auto& words =
      *new std::vector<std::string>{"shader", "glsl", "compil", "link", "): error", "GL_INVALID_"};
  const bool at_once = shader.first.has_value() && error.first.has_value() &&
                       std::abs(shader.first->frame - error.first->frame) <= 1;
  return IsBrokenShader(shader) && !IsBrokenShader(error) &&
         (at_once || HoldsAny(error.line, words));
}

}  // namespace

ErrorStatus StatusOf(const LoggedError& error, const NormalLines& normal,
                     const LogSettings& settings) {
  if (HoldsAny(error.line, settings.ignored)) return ErrorStatus::kNormal;
  const auto known = normal.find(error.source);
  if (known == normal.end()) return ErrorStatus::kUnknown;
  return known->second.contains(error.pattern) ? ErrorStatus::kNormal : ErrorStatus::kNew;
}

Event EventOfError(const LoggedError& error, const LogMoment& at) {
  return {.inspector = std::string(kLogInspector),
          .first_frame = at.frame,
          .last_frame = at.frame,
          .start_time = at.time,
          .end_time = at.time,
          .min_regularity = kNoRegularity,
          .severity = kErrorSeverity,
          .look = error.line,
          .worst_frame = at.frame};
}

std::vector<Event> EventsOfErrors(std::span<const LoggedError> errors) {
  std::vector<LoggedError> ordered(errors.begin(), errors.end());
  std::ranges::stable_partition(ordered, IsBrokenShader);
  std::vector<Event> events;
  std::map<std::string, size_t> by_file;
  for (const LoggedError& error : ordered) {
    size_t place = events.size();
    if (const std::string file = FileNamedIn(error.line); !file.empty()) {
      place = by_file.try_emplace(file, place).first->second;
    } else if (MayEcho(ordered.front(), error)) {
      place = 0;
    }
    place < events.size()
        ? events[place].causes.push_back(error.line)
        : events.push_back(EventOfError(error, error.first.value_or(LogMoment())));
  }
  return events;
}

bool CanBeExplained(const Event& event) {
  return event.inspector != kLogInspector && !event.inspector.starts_with("sound_");
}

std::vector<std::string> ErrorsBehind(const Event& event, std::span<const LoggedError> errors) {
  std::vector<std::pair<int, std::string>> ranked;
  for (const LoggedError& error : errors) {
    if (error.first.has_value() && error.first->time > event.end_time + kSameMomentSeconds)
      continue;
    const bool then =
        error.last.has_value() && error.last->time >= event.start_time - kSameMomentSeconds;
    const int signs = (then ? 1 : 0) + (IsBrokenShader(error) ? 1 : 0) +
                      (IsAboutDrawing(error) ? 1 : 0) + (FileNamedIn(error.line).empty() ? 0 : 1);
    // With no moment, nothing speaks against it.
    if (signs > 0 || !error.first.has_value()) ranked.emplace_back(-signs, error.line);
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& one) { return one.first; });
  std::vector<std::string> causes;
  causes.reserve(ranked.size());
  for (auto& [rank, line] : ranked) causes.push_back(std::move(line));
  return FirstCauses(std::move(causes));
}

std::vector<std::string> ChangedAssets(const std::set<GameLog::Asset>& tonight,
                                       const std::set<GameLog::Asset>& approved) {
  std::set<std::string> changed;
  std::set<std::string> added;
  for (const GameLog::Asset& asset : tonight) {
    if (approved.contains(asset)) continue;
    const auto namesake = approved.lower_bound({asset.first, ""});
    namesake != approved.end() && namesake->first == asset.first
        ? changed.insert(asset.first + " differs from the approved run's")
        : added.insert(asset.first + " was not loaded in the approved run");
  }
  std::vector<std::string> causes(changed.begin(), changed.end());
  causes.insert(causes.end(), added.begin(), added.end());
  // Such as "a vertex shader", which names no file.
  std::ranges::stable_partition(causes,
                                [](const std::string& cause) { return !cause.starts_with("a "); });
  return FirstCauses(std::move(causes));
}

}  // namespace glitchwatch
