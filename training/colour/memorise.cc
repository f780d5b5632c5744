#include "training/colour/memorise.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "base/status.h"
#include "frame/shrink.h"
#include "media/pictures/compressed_image.h"
#include "media/pictures/jpeg.h"
#include "models/appearance/appearance_judge.h"
#include "models/appearance/palette.h"
#include "training/colour/drift_norms.h"
#include "training/colour/in_parallel.h"
#include "training/colour/landmarks.h"
#include "training/colour/steady_levels.h"

namespace glitchwatch {
namespace {

constexpr int kLeastStillStep = 6;
constexpr int kViewQuality = 75;
constexpr size_t kRunsForCaptures = 32;
constexpr size_t kLandmarkPictures = 300;
// A moment is judged without the views of its own recording that are as near as this.
constexpr double kOwnSeconds = 4;

struct Still {
  const Image* picture = nullptr;
  std::string_view source;
  double time = 0;
  double seconds = 0;  // Until the next.
  bool held_out = false;
  PatchReading reading;
  std::string view;  // Its features, as they are stored.
};

// In the order of play.
std::vector<Still> ListStills(const Footage& footage, double interval) {
  std::vector<Still> stills;
  for (const bool held_out : {false, true}) {
    for (const Clip& clip : held_out ? footage.held_out : footage.training) {
      const int step = std::max(clip.colour_step, kLeastStillStep);
      for (int t = 0; t / clip.colour_step < std::ssize(clip.colour); t += step) {
        stills.push_back({&clip.colour[t / clip.colour_step], clip.source,
                          clip.start + t * interval, step * interval, held_out});
      }
    }
  }
  std::ranges::stable_sort(stills, {},
                           [](const Still& one) { return std::pair(one.source, one.time); });
  return stills;
}

absl::Status ReadStills(const ColourNetwork& network, std::span<Still> stills, int threads) {
  return InParallel(stills.size(), threads, [&](size_t i) -> absl::Status {
    GW_ASSIGN_OR_RETURN(auto readings, network.Read(std::array{stills[i].picture}));
    stills[i].reading = std::move(readings.front());
    stills[i].view = ViewMemory::Quantise(stills[i].reading.features);
    return absl::OkStatus();
  });
}

// Each next one is the farthest from those so far, so that rare screens are among them.
std::vector<const Still*> ChooseViews(std::span<const Still> stills, size_t count, Size patches) {
  struct Choice {
    const Still* still;
    std::vector<int16_t> key;
    int distance = INT_MAX;
  };
  std::vector<Choice> choices;
  for (const Still& still : stills) {
    if (!still.held_out) choices.push_back({&still, ViewMemory::Key(still.view, patches)});
  }
  std::vector<const Still*> chosen;
  while (chosen.size() < std::min(count, choices.size())) {
    const Choice& next = *std::ranges::max_element(choices, {}, &Choice::distance);
    if (next.distance == 0) break;
    chosen.push_back(next.still);
    for (Choice& choice : choices) {
      int distance = 0;
      for (size_t i = 0; i < next.key.size(); ++i) {
        const auto gap = static_cast<int16_t>(choice.key[i] - next.key[i]);
        distance += gap * gap;
      }
      choice.distance = std::min(choice.distance, distance);
    }
  }
  return chosen;
}

// So that what the earlier model took for normal still is.
void KeepEarlierMargins(const Appearance& earlier, Appearance& appearance) {
  SteadyLevels& levels = appearance.levels;
  for (size_t i = 0; i < levels.fault.size(); ++i) {
    levels.fault[i] = std::max(levels.fault[i], earlier.levels.fault[i]);
    levels.novelty[i] = std::max(levels.novelty[i], earlier.levels.novelty[i]);
    levels.chance[i] = std::max(levels.chance[i], earlier.levels.chance[i]);
  }
  levels.place = std::max(levels.place, earlier.levels.place);
  for (size_t i = 0; i < earlier.landmarks.size(); ++i) {
    double& allowed = appearance.landmarks[i].allowed_seconds;
    allowed = std::max(allowed, earlier.landmarks[i].allowed_seconds);
  }
}

}  // namespace

Size AppearanceSize(Size motion, Size footage) {
  const auto side = [](int wanted, int most) {
    return kPatchSide *
           std::max(2, std::min((wanted + kPatchSide / 2) / kPatchSide, most / kPatchSide));
  };
  return {side(2 * motion.width, footage.width), side(2 * motion.height, footage.height)};
}

absl::StatusOr<std::vector<Image>> EarlierViews(const Appearance& appearance) {
  std::vector<Image> views;
  for (const std::string& jpeg : appearance.pictures) {
    GW_ASSIGN_OR_RETURN(
        const Image view,
        DecompressJpeg({reinterpret_cast<const uint8_t*>(jpeg.data()), jpeg.size()}));
    views.push_back(Shrink(view.View(), appearance.size, 3));
  }
  return views;
}

absl::StatusOr<Appearance> Memorise(const Model& model, const Footage& footage,
                                    std::span<const Image> earlier, int views,
                                    const Compute& compute, const Progress& progress) {
  progress.update({"Memorising how the game looks"});
  Appearance appearance = *model.appearance;
  appearance.norms.reset();
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<ColourNetwork> network,
                      MakeColourNetwork(appearance, model.weights, compute));
  std::vector<Still> stills = ListStills(footage, model.spec.Interval());
  std::vector<Still> old(earlier.size());
  for (size_t i = 0; i < old.size(); ++i) old[i].picture = &earlier[i];
  GW_RETURN_IF_ERROR(ReadStills(*network, stills, compute.threads));
  GW_RETURN_IF_ERROR(ReadStills(*network, old, compute.threads));

  std::vector<const Image*> pictures;
  std::vector<const PatchReading*> sample;
  for (size_t i = 0; i < stills.size(); ++i) {
    if (!stills[i].held_out) pictures.push_back(stills[i].picture);
    if (i * kLandmarkPictures >= sample.size() * stills.size())
      sample.push_back(&stills[i].reading);
  }
  ExtendPalette(pictures, appearance.palette);
  if (earlier.empty()) {
    GW_RETURN_IF_ERROR(Catching(absl::StatusCode::kInternal, [&] {
      FindLandmarks(sample, appearance);
      return absl::OkStatus();
    }));
  }

  // An adapted model keeps its views, as long as there is room.
  std::vector<const Still*> chosen = ChooseViews(stills, views, appearance.Patches());
  std::vector<const PatchReading*> new_views(chosen.size());
  std::ranges::transform(chosen, new_views.begin(), [](const Still* one) { return &one->reading; });
  std::ranges::copy(ChooseViews(old, kMostViews - chosen.size(), appearance.Patches()),
                    std::back_inserter(chosen));
  appearance.features.clear();
  appearance.pictures.clear();
  appearance.landmarks_shown.clear();
  for (const Still* still : chosen) {
    appearance.features += still->view;
    appearance.pictures.push_back(still->source.empty()
                                      ? model.appearance->pictures[still->picture - earlier.data()]
                                      : CompressJpeg(*still->picture, kViewQuality));
    appearance.landmarks_shown.push_back(
        LandmarksShown(appearance, still->reading.features).anywhere);
  }

  const ViewMemory memory(appearance.features, appearance.Patches());
  const AppearanceJudge judge(appearance, model.masks);
  std::vector<CleanMoment> moments;
  std::vector<MatchedMoment> matched;
  double seconds = 0;
  for (const Still& still : stills) {
    const auto of_another_moment = [&](int view) {
      return chosen[view]->source != still.source ||
             std::abs(chosen[view]->time - still.time) > kOwnSeconds;
    };
    const ViewMemory::Match match = memory.Find(still.reading.features, of_another_moment);
    moments.push_back({judge.Judge(still.reading, match), still.seconds});
    matched.push_back({&still.reading, match.views, still.seconds});
    seconds += still.seconds;
  }
  FitSteadyLevels(moments, appearance);
  if (!earlier.empty()) KeepEarlierMargins(*model.appearance, appearance);
  if (seconds >= kLeastSecondsForNorms && !new_views.empty()) {
    GW_ASSIGN_OR_RETURN(
        const CaptureShifts shifts,
        MeasureCaptureShifts(*network, SampleRuns(footage.training, kRunsForCaptures),
                             compute.threads));
    FitNorms(new_views, matched, shifts, model.masks, appearance);
  }
  return appearance;
}

}  // namespace glitchwatch
