#include "training/heads/comparator_course.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "base/status.h"
#include "detect/pipeline/look_schedule.h"
#include "media/pictures/jpeg.h"
#include "models/appearance/appearance_scorer.h"
#include "models/appearance/heads.h"
#include "models/backends/torch/torch_errors.h"
#include "models/file/view_pictures.h"
#include "training/calibrate.h"
#include "training/evidence_calibration.h"
#include "training/footage/second_reading.h"
#include "training/heads/head_fitting.h"
#include "training/heads/replay.h"

namespace glitchwatch {
namespace {

constexpr int kViewQuality = 85;
// The footage is cut into stretches of this length, or at least so many. A moment is judged without
// the views that are within one stretch of it, and by the head that learned from every other one.
constexpr double kLongestStretchSeconds = 30;
constexpr double kFewestStretches = 8;
constexpr size_t kFolds = 2;
// The shipped head counts for as much as the tuned ones together.
constexpr float kShippedShare = 0.5F;
constexpr float kFaultyShare = 0.55F;
constexpr int kTimesALessonIsShown = 4;

class ComparatorCourse {
 public:
  ComparatorCourse(std::vector<ReplayedFrame> frames, std::vector<Image> earlier,
                   const ComparatorOptions& options, const Compute& compute,
                   const Progress& progress, Model& model)
      : frames_(std::move(frames)),
        earlier_(std::move(earlier)),
        options_(options),
        training_(compute),
        scoring_(compute.ForScoring(model.calibrated_in_int8)),
        progress_(progress),
        model_(model),
        stretch_seconds_(std::min(
            kLongestStretchSeconds,
            static_cast<double>(frames_.size()) * model.spec.Interval() / kFewestStretches)) {
    for (size_t i = 0; i < frames_.size(); ++i) {
      if (frames_[i].number % frames_[i].clip->colour_step != 0) continue;
      stills_.push_back(frames_[i].still);
      folds_.push_back(FoldOf(i));
    }
    for (size_t i = 0; i < earlier_.size(); ++i) {
      stills_.push_back({&earlier_[i]});
      folds_.push_back(i % kFolds);
    }
  }

  absl::Status Run(const Footage& footage) {
    progress_.update({"Memorising how the game looks"});
    GW_RETURN_IF_ERROR(MemoriseViews());
    const Comparer comparer(model_, scoring_);
    progress_.update({"Learning what broken assets would look like"});
    GW_RETURN_IF_ERROR(TuneHeads(comparer));
    progress_.update({"Counting what clean play would raise"});
    GW_ASSIGN_OR_RETURN(const std::vector<JudgedFrame> judged, JudgeAsUnseen(comparer, footage));
    Calibration calibration =
        CalibrateEvidence(judged, model_.spec.Interval(), model_.gray_calibration);
    model_.calibration = earlier_.empty() ? calibration : Lenient(model_.calibration, calibration);
    return absl::OkStatus();
  }

 private:
  size_t FoldOf(size_t frame) const {
    return static_cast<size_t>(static_cast<double>(frame) * model_.spec.Interval() /
                               stretch_seconds_) %
           kFolds;
  }

  absl::Status ForEach(size_t count, absl::FunctionRef<void(size_t)> work) const {
    GW_RETURN_IF_ERROR(ForEachOnThreads(count, scoring_, [&](size_t i) {
      if (!progress_.StopRequested()) work(i);
    }));
    return progress_.StopRequested() ? absl::CancelledError("stopped") : absl::OkStatus();
  }

  absl::Status MemoriseViews() {
    const std::shared_ptr<const Appearance> before = model_.appearance;
    GW_ASSIGN_OR_RETURN(origins_,
                        Memorise(stills_, options_.views, stretch_seconds_, scoring_, model_));
    Appearance appearance = *model_.appearance;
    for (const Still& view : origins_.views) {
      appearance.pictures.push_back(view.IsEarlierView()
                                        ? before->pictures[view.picture - earlier_.data()]
                                        : CompressJpeg(*view.picture, kViewQuality));
      const bool spotted_before = view.IsEarlierView() && !before->spotted.empty() &&
                                  before->spotted[view.picture - earlier_.data()] != 0;
      if (options_.spotter_learned || !before->spotted.empty())
        appearance.spotted.push_back(options_.spotter_learned || spotted_before ? 1 : 0);
    }
    model_.appearance = std::make_shared<Appearance>(std::move(appearance));
    return absl::OkStatus();
  }

  absl::Status TuneHeads(const Comparer& comparer) {
    std::vector<const Image*> pictures;
    std::array<std::vector<const Still*>, kFolds> of_fold;
    for (size_t i = 0; i < stills_.size(); ++i) {
      pictures.push_back(stills_[i].picture);
      of_fold[folds_[i]].push_back(&stills_[i]);
    }
    const HeadLessonMaker maker(comparer, std::move(pictures));
    const size_t each = options_.lessons / kFolds;
    std::array<GameLessons, kFolds> lessons;
    lessons.fill({{std::vector<HeadLesson>(each)}});
    GW_RETURN_IF_ERROR(ForEach(kFolds * each, [&](size_t i) {
      Random random = Random(options_.seed).Fork(i);
      const std::vector<const Still*>& stills = of_fold[i / each];
      const Still& still =
          stills.empty() ? stills_.front() : *stills[random.Bits() % stills.size()];
      const HiddenViews hidden = origins_.HiddenFrom(still);
      lessons[i / each].front().lessons[i % each] =
          random.Chance(kFaultyShare) ? maker.Faulty(*still.picture, {}, hidden, random)
                                      : maker.Clean(*still.picture, {}, hidden, random);
    }));
    const size_t shown = each * kTimesALessonIsShown;
    std::array<Arrays, kFolds> tuned;
    GW_RETURN_IF_ERROR(ForEach(kFolds, [&](size_t fold) {
      tuned[fold] = FitHead(std::span(lessons).subspan(fold, 1),
                            {HeadFitting::For::kOneGame, 1 + fold,
                             static_cast<int64_t>(shown / kLessonsInAStep), options_.seed + fold},
                            training_);
    }));
    for (Arrays& head : tuned) {
      for (auto& [name, array] : head) model_.weights[name] = std::move(array);
    }
    Appearance appearance = *model_.appearance;
    appearance.head_shares.assign(1 + kFolds, (1 - kShippedShare) / kFolds);
    appearance.head_shares.front() = kShippedShare;
    model_.appearance = std::make_shared<Appearance>(std::move(appearance));
    return absl::OkStatus();
  }

  // Without the views near it in time, and by the head that did not learn from it.
  Evidence Unseen(size_t frame, const SplitPicture& picture, const Comparer& comparer,
                  const Heads& heads) const {
    std::array<float, 1 + kFolds> shares = {kShippedShare};
    shares[1 + (FoldOf(frame) + 1) % kFolds] = 1 - kShippedShare;
    return heads.Judge(
        comparer.Compare(picture, frames_[frame].cues, origins_.HiddenFrom(frames_[frame].still)),
        shares);
  }

  // It looks at the very frames that a stream would.
  absl::StatusOr<std::vector<JudgedFrame>> JudgeAsUnseen(const Comparer& comparer,
                                                         const Footage& footage) const {
    constexpr size_t kFramesAtOnce = 256;
    const Heads heads(model_, scoring_);
    SecondReading recordings(footage.reading, model_.spec.Interval());
    LookSchedule looks(model_);
    std::vector<JudgedFrame> judged(frames_.size());
    std::vector<bool> due(frames_.size());
    for (size_t first = 0; first < frames_.size(); first += kFramesAtOnce) {
      std::vector<std::pair<size_t, SplitPicture>> compared;
      for (size_t i = first; i < std::min(first + kFramesAtOnce, frames_.size()); ++i) {
        const ReplayedFrame& frame = frames_[i];
        GW_ASSIGN_OR_RETURN(const Image rgb, recordings.Picture(*frame.clip, frame.number));
        SplitPicture picture = SplitPicture::Of(rgb.View());
        if (frame.after_cut) looks.Restart();
        due[i] = looks.IsDue(frame.clip->first + frame.number, picture, frame.Gray(),
                             frames_[frame.after_cut ? i : i - 1].Gray());
        if (due[i] || IsDoubted(frame.signals.fault)) compared.emplace_back(i, std::move(picture));
      }
      GW_RETURN_IF_ERROR(ForEach(compared.size(), [&](size_t n) {
        const auto& [i, picture] = compared[n];
        judged[i].score.evidence = std::make_shared<Evidence>(Unseen(i, picture, comparer, heads));
      }));
    }
    std::set<const Clip*> learned;
    for (const Clip& clip : footage.training) learned.insert(&clip);
    std::shared_ptr<const Evidence> held;
    for (size_t i = 0; i < frames_.size(); ++i) {
      if (due[i]) held = judged[i].score.evidence;
      if (judged[i].score.evidence == nullptr) judged[i].score.evidence = held;
      judged[i].after_cut = frames_[i].after_cut;
      judged[i].learned = learned.contains(frames_[i].clip);
      judged[i].score.signals = frames_[i].signals;
      judged[i].score.warming_up = frames_[i].warming_up;
    }
    return judged;
  }

  const std::vector<ReplayedFrame> frames_;
  const std::vector<Image> earlier_;
  const ComparatorOptions& options_;
  const Compute training_;
  const Compute scoring_;
  const Progress& progress_;
  Model& model_;
  const double stretch_seconds_;
  std::vector<Still> stills_;
  std::vector<size_t> folds_;  // Of each still.
  ViewOrigins origins_;
};

}  // namespace

absl::Status CompleteComparator(const Footage& footage, const ComparatorOptions& options,
                                const Compute& compute, const Progress& progress, Model& model) {
  std::vector<const Clip*> clips;
  for (const std::vector<Clip>* part : {&footage.training, &footage.held_out}) {
    for (const Clip& clip : *part) clips.push_back(&clip);
  }
  GW_ASSIGN_OR_RETURN(std::vector<ReplayedFrame> frames,
                      ReplayInGray(model, compute, std::move(clips), progress));
  if (frames.empty())
    return absl::InvalidArgumentError("none of the new footage is left to learn from");
  GW_ASSIGN_OR_RETURN(std::vector<Image> earlier, ViewPictures(*model.appearance));
  return CatchingTorch(absl::StatusCode::kInternal, [&] {
    return ComparatorCourse(std::move(frames), std::move(earlier), options, compute, progress,
                            model)
        .Run(footage);
  });
}

}  // namespace glitchwatch
