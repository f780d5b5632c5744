#include "detect/log/log_file.h"

#include "absl/strings/str_split.h"
#include "base/files/beside.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "base/text/text.h"
#include "nlohmann/json.hpp"

namespace glitchwatch {
namespace {

using LogJson = nlohmann::ordered_json;

constexpr int kGameLogFormat = 1;
constexpr uint64_t kLargestLogFile = 512 << 20;

LogJson MomentJson(const std::optional<LogMoment>& at) {
  return at.has_value() ? LogJson{{"frame", at->frame}, {"time", at->time}} : LogJson();
}

std::optional<LogMoment> MomentFrom(const LogJson& json) {
  if (json.is_null()) return std::nullopt;
  return LogMoment{json.at("frame"), json.at("time")};
}

absl::StatusOr<GameLog> GameLogFrom(const LogJson& json) {
  if (json.at("format").get<int>() > kGameLogFormat)
    return absl::FailedPreconditionError("needs a newer glitchwatch");
  GameLog log;
  for (const LogJson& source : json.at("sources")) log.NoteSource(source.get<std::string>());
  for (const LogJson& error : json.at("errors")) {
    for (const char* moment : {"first", "last"}) {
      log.AddError(error.at("source").get<std::string>(), error.at("line").get<std::string>(),
                   MomentFrom(error.at(moment)));
    }
  }
  for (const LogJson& asset : json.at("assets"))
    log.AddAsset({asset.at("name").get<std::string>(), asset.at("checksum").get<std::string>()});
  if (json.at("cut_short").get<bool>()) log.NoteCutShort();
  return log;
}

absl::Status AddPlainLog(const std::filesystem::path& path, const LogSettings& settings,
                         GameLog& log) {
  log.NoteSource(kPrinted);
  if (std::error_code ignored; file_size(path, ignored) == 0) return absl::OkStatus();
  GW_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, kLargestLogFile));
  const std::string text = PlainText(FromMarkedEncoding(std::move(bytes)));
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty()))
    log.AddPrinted(line, std::nullopt, settings);
  return absl::OkStatus();
}

}  // namespace

std::string GameLogJson(const GameLog& log) {
  LogJson errors = LogJson::array();
  for (const LoggedError& error : log.errors()) {
    errors.push_back({{"source", error.source},
                      {"line", error.line},
                      {"first", MomentJson(error.first)},
                      {"last", MomentJson(error.last)}});
  }
  LogJson assets = LogJson::array();
  for (const auto& [name, checksum] : log.assets())
    assets.push_back({{"name", name}, {"checksum", checksum}});
  const LogJson json = {
      {"kind", "log"},    {"format", kGameLogFormat},     {"sources", log.sources()},
      {"errors", errors}, {"cut_short", log.cut_short()}, {"assets", assets}};
  return json.dump(1, ' ', false, LogJson::error_handler_t::replace) + "\n";
}

absl::StatusOr<GameLog> LoadGameLog(const std::filesystem::path& path) {
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kLargestLogFile));
  try {
    absl::StatusOr<GameLog> log = GameLogFrom(LogJson::parse(text));
    if (!log.ok()) return About(path.string(), log.status());
    return log;
  } catch (const LogJson::exception&) {
    return About(path.string(),
                 absl::DataLossError(text.starts_with("version https://git-lfs")
                                         ? "is a Git LFS pointer; run git lfs pull"
                                         : "is damaged, or was not written by glitchwatch"));
  }
}

absl::StatusOr<GameLog> LoadLogBeside(const std::filesystem::path& recording,
                                      const LogSettings& settings) {
  GameLog log;
  if (recording.empty()) return log;
  std::error_code ignored;
  if (const auto kept = BesideRecording(recording, kGameLogSuffix); exists(kept, ignored)) {
    GW_ASSIGN_OR_RETURN(log, LoadGameLog(kept));
  }
  if (const auto plain = BesideRecording(recording, ".log"); exists(plain, ignored))
    GW_RETURN_IF_ERROR(AddPlainLog(plain, settings, log));
  return log;
}

}  // namespace glitchwatch
