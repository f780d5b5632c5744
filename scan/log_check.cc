#include "scan/log_check.h"

#include <algorithm>

#include "base/status.h"
#include "detect/clustering/features.h"
#include "detect/log/log_file.h"
#include "detect/log/log_judge.h"
#include "results/report/judged/text_gaps.h"

namespace glitchwatch {
namespace {

bool IsInOneSkip(const LoggedError& error, const std::string& name, const Config& config) {
  return error.first.has_value() &&
         std::ranges::any_of(config.skips, [&](const Config::Skip& skip) {
           return skip.Covers(name, error.first->time) && skip.Covers(name, error.last->time);
         });
}

// Returns what they drew with, if that was seen.
absl::StatusOr<std::optional<std::set<GameLog::Asset>>> AddApprovedLogs(const InputSummary& input,
                                                                        const LogSettings& settings,
                                                                        NormalLines& normal) {
  std::optional<std::set<GameLog::Asset>> assets;
  for (const std::string& run : input.baseline.value_or(BaselineUse()).runs) {
    GW_ASSIGN_OR_RETURN(const GameLog log, LoadLogBeside(run, settings));
    log.AddTo(normal);
    if (!log.sources().contains(kFailedLoads)) continue;
    if (!assets.has_value()) assets.emplace();
    assets->insert(log.assets().begin(), log.assets().end());
  }
  return assets;
}

void AddCauses(std::span<const LoggedError> errors, std::span<const std::string> assets,
               InputSummary& input) {
  for (Event& event : input.events) {
    if (!CanBeExplained(event)) continue;
    std::ranges::move(ErrorsBehind(event, errors), std::back_inserter(event.causes));
    std::ranges::copy(assets, std::back_inserter(event.causes));
  }
}

}  // namespace

absl::Status CheckLog(const std::filesystem::path& recording, const std::string& name,
                      const Config& config, NormalLines normal, InputRecord& record) {
  InputSummary& input = record.mutable_summary();
  if (!config.log.enabled || input.still) return absl::OkStatus();
  GW_ASSIGN_OR_RETURN(const GameLog log, LoadLogBeside(recording, config.log));
  GW_ASSIGN_OR_RETURN(const auto approved_assets, AddApprovedLogs(input, config.log, normal));
  input.log_sources.assign(log.sources().begin(), log.sources().end());
  if (normal.contains(kPrinted) && log.sources().empty()) {
    input.notes.emplace_back("has no log beside it, though its approved run or clean play had one");
  } else if (normal.contains(kPrinted)) {
    record.NoteRunning(kLogInspector);
    if (log.cut_short()) input.gaps.push_back(GapOfLongLog());
  }

  std::vector<LoggedError> fresh;
  for (const LoggedError& error : log.errors()) {
    if (IsInOneSkip(error, name, config)) continue;
    const ErrorStatus status = StatusOf(error, normal, config.log);
    input.logged_errors.push_back({error.source, error.line, status});
    if (status == ErrorStatus::kNew) fresh.push_back(error);
  }
  AddCauses(fresh,
            approved_assets.has_value() ? ChangedAssets(log.assets(), *approved_assets)
                                        : std::vector<std::string>(),
            input);
  // The log may go on after a recording that was trimmed.
  for (LoggedError& error : fresh) {
    if (input.frames > 0 && error.first.has_value() && error.first->time > input.end_time)
      error.first = {input.frames - 1, input.end_time};
  }
  for (Event& event : EventsOfErrors(fresh)) {
    event.context = input.tags;
    event.curve.resize(kEventCurveLength);
    record.AddUnpictured(event);
  }
  return absl::OkStatus();
}

}  // namespace glitchwatch
