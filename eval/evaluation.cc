#include "eval/evaluation.h"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <utility>

#include "base/status.h"
#include "eval/metrics/stretches.h"

namespace glitchwatch {
namespace {

constexpr std::array<SizeClass, 3> kSizes = {
    {{"under 3%", 0, 0.03}, {"3% to 20%", 0.03, 0.2}, {"over 20%", 0.2, 2}}};

// The frames and stretches of one kind or one size.
struct Pool {
  bool lasting = false;
  bool by_clip = false;
  std::vector<Ranking::Item> items;
  std::vector<Stretch> stretches;
  double boxed = 0;
  double located = 0;

  void Add(const ScoredFrame& frame, size_t clip) {
    items.push_back({frame.regularity, frame.bug, clip});
    if (frame.located.has_value()) ++boxed;
    if (frame.located == true) ++located;
  }
};

Figures Measure(std::string_view name, const Pool& pool, const Ranking& ranking,
                const Bootstrap& bootstrap) {
  std::vector<double> delays;
  for (const Stretch& stretch : pool.stretches) {
    if (stretch.delay_seconds.has_value()) delays.push_back(*stretch.delay_seconds);
  }
  std::ranges::sort(delays);
  const auto caught =
      static_cast<double>(std::ranges::count(pool.stretches, true, &Stretch::caught));
  return {
      .name = std::string(name),
      .lasting = pool.lasting,
      .by_clip = pool.by_clip,
      .auc = ranking.Auc(),
      .auc_interval = bootstrap.Of([&](Counts counts) { return ranking.Auc(counts); }),
      .average_precision = ranking.AveragePrecision(),
      .roc = ranking.Roc(),
      .stretches = std::ssize(pool.stretches),
      .caught = Ratio(caught, static_cast<double>(pool.stretches.size())),
      .delay_seconds =
          delays.empty()
              ? std::nullopt
              : std::optional((delays[(delays.size() - 1) / 2] + delays[delays.size() / 2]) / 2),
      .located = Ratio(pool.located, pool.boxed)};
}

// For a kind that has a clip with no frame labels: its clips and the clean ones, by their worst
// frames.
std::vector<Ranking::Item> WholeClips(std::span<const ScoredClip> clips, std::string_view kind) {
  std::vector<Ranking::Item> items;
  for (size_t i = 0; i < clips.size(); ++i) {
    if (!clips[i].kind.empty() && clips[i].kind != kind) continue;
    const bool bug =
        !clips[i].frames_labelled || std::ranges::any_of(clips[i].frames, &ScoredFrame::bug);
    items.push_back(
        {std::ranges::min(clips[i].frames, {}, &ScoredFrame::regularity).regularity, bug, i});
  }
  return items;
}

// A broken build may have no clean frame of its own to rank against.
void AddCleanPlay(std::span<const ScoredClip> clips, Pool& pool) {
  for (size_t i = 0; i < clips.size(); ++i) {
    if (!clips[i].kind.empty()) continue;
    for (const ScoredFrame& frame : clips[i].frames) pool.Add(frame, i);
  }
}

std::optional<double> MeanAuc(std::span<const Figures> kinds, bool lasting) {
  ClipRatio mean;
  for (const Figures& kind : kinds) {
    if (kind.lasting == lasting && kind.auc.has_value()) mean.clips.emplace_back(*kind.auc, 1);
  }
  return mean();
}

int64_t LargestIn(const ScoredClip& clip, const Stretch& stretch) {
  return std::ranges::max_element(clip.frames.begin() + stretch.first,
                                  clip.frames.begin() + stretch.last + 1, {}, &ScoredFrame::share) -
         clip.frames.begin();
}

struct Pools {
  std::map<std::string_view, Pool> kinds;
  std::array<Pool, kSizes.size()> sizes;
  std::vector<Miss> misses;

  // A size's buggy frames are ranked against the clean frames of all buggy clips.
  void Add(const ScoredClip& clip, size_t number, const Thresholds& thresholds) {
    Pool& kind = kinds[clip.kind];
    kind.lasting = clip.IsLasting();
    kind.by_clip |= !clip.frames_labelled;
    for (const Stretch& stretch : FindStretches(clip, ReportedEvents(clip, thresholds))) {
      kind.stretches.push_back(stretch);
      if (!stretch.caught) misses.push_back({number, LargestIn(clip, stretch), stretch.share});
      for (size_t size = 0; size < sizes.size(); ++size) {
        if (kSizes[size].Holds(stretch.share)) sizes[size].stretches.push_back(stretch);
      }
    }
    if (!clip.frames_labelled) return;
    for (const ScoredFrame& frame : clip.frames) {
      kind.Add(frame, number);
      for (size_t size = 0; size < sizes.size(); ++size) {
        if (!frame.bug || kSizes[size].Holds(frame.share)) sizes[size].Add(frame, number);
      }
    }
  }
};

}  // namespace

absl::StatusOr<std::vector<Thresholds>> ThresholdsToEvaluate(const Calibration& calibration,
                                                             double false_alarms_per_hour) {
  std::vector<Thresholds> thresholds;
  for (const double rate : {false_alarms_per_hour, kDefaultFalseAlarmsPerHour, 10.0, 60.0}) {
    if (!thresholds.empty() && rate == false_alarms_per_hour) continue;
    GW_ASSIGN_OR_RETURN(thresholds.emplace_back(), ChooseThresholds(calibration, rate));
  }
  return thresholds;
}

Evaluation Evaluate(std::span<const ScoredClip> clips, std::span<const Thresholds> thresholds) {
  Evaluation evaluation;
  const Bootstrap bootstrap(clips);
  Pools pools;
  for (size_t i = 0; i < clips.size(); ++i) {
    if (clips[i].kind.empty()) {
      evaluation.clean_minutes += clips[i].seconds / 60;
    } else {
      pools.Add(clips[i], i, thresholds.front());
    }
  }

  std::vector<Ranking> rankings;
  ClipRatio located;
  for (auto& [name, pool] : pools.kinds) {
    if (pool.lasting) AddCleanPlay(clips, pool);
    rankings.emplace_back(pool.by_clip ? WholeClips(clips, name) : std::move(pool.items));
    evaluation.kinds.push_back(Measure(name, pool, rankings.back(), bootstrap));
    evaluation.stretches += std::ssize(pool.stretches);
    located.clips.emplace_back(pool.located, pool.boxed);
  }
  for (size_t size = 0; size < kSizes.size(); ++size) {
    Pool& pool = pools.sizes[size];
    const Ranking ranking(std::move(pool.items));
    if (ranking.Auc().has_value())
      evaluation.sizes.push_back(Measure(kSizes[size].name, pool, ranking, bootstrap));
  }
  const auto mean_auc = [&rankings](Counts counts) {
    ClipRatio mean;
    for (const Ranking& ranking : rankings) {
      if (const std::optional<double> auc = ranking.Auc(counts)) mean.clips.emplace_back(*auc, 1);
    }
    return mean();
  };
  evaluation.mean_auc = mean_auc({});
  evaluation.mean_auc_interval = bootstrap.Of(mean_auc);
  evaluation.passing_auc = MeanAuc(evaluation.kinds, /*lasting=*/false);
  evaluation.lasting_auc = MeanAuc(evaluation.kinds, /*lasting=*/true);
  evaluation.located = located();
  for (const Thresholds& pair : thresholds)
    evaluation.rates.push_back(MeasureRate(clips, pair, bootstrap));
  evaluation.misses = std::move(pools.misses);
  evaluation.categories = MeasureCategories(clips);
  return evaluation;
}

absl::StatusOr<Evaluation> EvaluateModel(Engine& engine, std::span<const LabelledClip> clips,
                                         ScoringOptions options, const Progress& progress) {
  const double asked = options.false_alarms_per_hour;
  GW_ASSIGN_OR_RETURN(const std::vector<Thresholds> thresholds,
                      ThresholdsToEvaluate(engine.model().calibration, asked));
  GW_ASSIGN_OR_RETURN(const std::vector<ScoredClip> scored,
                      ScoreClips(engine, clips, options, progress));
  Evaluation evaluation = Evaluate(scored, std::span(thresholds).first(1));
  std::vector<ScoredClip> strictly;
  if (asked > kDefaultFalseAlarmsPerHour) {
    options.false_alarms_per_hour = kDefaultFalseAlarmsPerHour;
    GW_ASSIGN_OR_RETURN(strictly, ScoreClips(engine, clips, options, progress));
  }
  const Bootstrap bootstrap(scored);
  for (const Thresholds& other : std::span(thresholds).subspan(1)) {
    evaluation.rates.push_back(
        MeasureRate(other.false_alarms_per_hour < asked ? strictly : scored, other, bootstrap));
  }
  return evaluation;
}

}  // namespace glitchwatch
