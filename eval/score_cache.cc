#include "eval/score_cache.h"

#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/keys/sha256.h"
#include "base/status.h"
#include "media/folders/image_series.h"
#include "nlohmann/json.hpp"

namespace glitchwatch {

void to_json(nlohmann::json& json, const ScoredFrame& frame) {
  json = {frame.time, frame.regularity, frame.bug, frame.share, frame.located, frame.warming_up};
}

void from_json(const nlohmann::json& json, ScoredFrame& frame) {
  frame = {
      .time = json.at(0), .regularity = json.at(1), .bug = json.at(2), .warming_up = json.at(5)};
  if (!json.at(3).is_null()) frame.share = json.at(3).get<double>();
  if (!json.at(4).is_null()) frame.located = json.at(4).get<bool>();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScoredEvent, inspector, first_frame, last_frame, in_place,
                                   description, curve, embedding, new_place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScoredClip, kind, frames_labelled, seconds, frames, events)

ScoreCache::ScoreCache(const Engine& engine, const LabelledClip& clip,
                       const ScoringOptions& options) {
  constexpr int kCacheFormat = 4;
  if (options.cache.empty()) return;
  std::string key = absl::StrCat(kCacheFormat, " ", engine.model().hash, " ",
                                 PrecisionName(engine.compute().precision), " ", options.image_rate,
                                 " ", options.mask_threshold, " ", options.false_alarms_per_hour,
                                 " ", clip.kind, " ", engine.config().fingerprint);
  // Another build of this program may read or score differently.
  std::vector<std::filesystem::path> files = {clip.path, LabelPath(clip.path), "/proc/self/exe"};
  std::ranges::move(LoadSeries(clip.path).value_or(ImageSeries()).files, std::back_inserter(files));
  for (const std::filesystem::path& file : files) {
    std::error_code ignored;
    absl::StrAppend(&key, "\n", std::filesystem::weakly_canonical(file, ignored).string(), " ",
                    std::filesystem::file_size(file, ignored), " ",
                    std::filesystem::last_write_time(file, ignored).time_since_epoch().count());
  }
  path_ = options.cache / (Sha256(key).substr(0, 32) + ".scores");
}

std::optional<ScoredClip> ScoreCache::Load() const {
  const absl::StatusOr<std::string> bytes = ReadFile(path_, uint64_t{1} << 30);
  try {
    if (bytes.ok()) return nlohmann::json::from_msgpack(*bytes).get<ScoredClip>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;  // It is scored again.
  }
  return std::nullopt;
}

absl::Status ScoreCache::Save(const ScoredClip& scored) const {
  if (path_.empty()) return absl::OkStatus();
  GW_RETURN_IF_ERROR(MakeFolder(path_.parent_path()));
  std::string bytes;
  nlohmann::json::to_msgpack(scored, bytes);
  return WriteFileAtomically(path_, bytes);
}

}  // namespace glitchwatch
