#include "capture/mutate/take.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "media/mat.h"

namespace glitchwatch {
namespace {

constexpr int kTurnsInASecond = 15;
constexpr int kTurnsForAControl = 7;
// A clip's mutation is chosen among so many.
constexpr size_t kRecentTrials = 6;
constexpr size_t kLastingLane = 0;
constexpr size_t kPassingLane = 1;

std::string FolderOf(const GwMutation& mutation, size_t lane) {
  return absl::StrCat(lane == kLastingLane ? "lasting_" : "", KindName(mutation));
}

}  // namespace

Take::Take(int rate, MutationChooser& chooser, FaultSet& set)
    : rate_(rate), chooser_(chooser), set_(set), clean_play_(set.workplace(), rate) {}

bool Take::has_had_a_stretch() const {
  return !stretch_.has_value() && clean_play_.frames() > kStretchSeconds * rate_;
}

// The latest of the kind that has the fewest clips.
std::optional<GwMutation> Take::TakeTrialForClip(size_t lane) {
  if (trials_.empty()) return std::nullopt;
  const auto chosen =
      std::ranges::min_element(trials_.rbegin(), trials_.rend(), {}, [&](const Trial& trial) {
        const auto clips = set_.clips().find(FolderOf(trial.mutation, lane));
        return clips != set_.clips().end() ? clips->second : 0;
      });
  const GwMutation mutation = chosen->mutation;
  trials_.erase(std::next(chosen).base());
  return mutation;
}

void Take::PlanSecondLane() {
  const int64_t frame = clean_play_.frames();
  if (frame * kTurnsInASecond / rate_ == (frame + 1) * kTurnsInASecond / rate_) return;
  const bool is_control = !labeller_.trusted() || turns_++ % kTurnsForAControl == 0;
  orders_[kPassingLane] = is_control ? GwMutation() : chooser_.Choose(things_);
  uses_[kPassingLane] = is_control ? Use::kControl : Use::kTrial;
}

Orders Take::Plan() {
  orders_ = {};
  uses_ = {};
  if (!stretch_.has_value() && labeller_.trusted() && trials_.size() > 1) {
    stretch_.emplace(set_.workplace(), rate_);
    stretch_->mutations[kLastingLane] = TakeTrialForClip(kLastingLane);
  }
  if (stretch_.has_value()) {
    const int64_t third = kStretchSeconds * rate_ / 3;
    const int64_t frame = stretch_->twin.frames();
    if (frame == third) stretch_->mutations[kPassingLane] = TakeTrialForClip(kPassingLane);
    // The first lane may be a copy of the game, which must show that it has kept in step.
    const bool is_over = frame == 3 * third;
    orders_[kLastingLane] = is_over ? GwMutation() : stretch_->mutations[kLastingLane];
    uses_[kLastingLane] = is_over ? Use::kControl : Use::kClip;
    if (frame / third == 1 && stretch_->mutations[kPassingLane].has_value()) {
      orders_[kPassingLane] = stretch_->mutations[kPassingLane];
      uses_[kPassingLane] = Use::kClip;
      return orders_;
    }
  }
  PlanSecondLane();
  return orders_;
}

void Take::KeepControl(const Image& picture) {
  const Repeat repeat = labeller_.Check(picture);
  if (repeat != Repeat::kLost) std::ranges::move(unproven_, std::back_inserter(trials_));
  unproven_.clear();
  if (repeat == Repeat::kStill) return;
  inexact_controls_ = repeat == Repeat::kExact ? 0 : inexact_controls_ + 1;
  lost_controls_ = repeat == Repeat::kLost ? lost_controls_ + 1 : 0;
  // One lost control is a flash or a cut, which fell between the two pictures.
  if (stretch_.has_value() && lost_controls_ > 1) stretch_->trusted = false;
}

void Take::KeepTrial(const GwMutation& mutation, const Image& picture, const Image& clean) {
  const Damage damage = labeller_.Label(picture);
  chooser_.Learn(mutation, damage.shows);
  if (!damage.shows) return;
  unproven_.push_back(
      {mutation, {std::string(KindName(mutation)), picture, clean, ToImage(damage.changed)}});
}

absl::Status Take::SaveTrials(size_t spared) {
  for (; trials_.size() > spared; trials_.pop_front())
    GW_RETURN_IF_ERROR(set_.AddStill(trials_.front().still));
  return absl::OkStatus();
}

absl::Status Take::KeepInStretch(const DrawnMoment& moment) {
  if (!stretch_.has_value()) return absl::OkStatus();
  if (uses_[kLastingLane] == Use::kControl) {
    stretch_->trusted &= moment.lanes[kLastingLane].has_value() &&
                         labeller_.Check(*moment.lanes[kLastingLane]) != Repeat::kLost;
    return EndStretch();
  }
  for (size_t lane = 0; lane < kLanes; ++lane) {
    PendingClip& clip = stretch_->clips[lane];
    const std::optional<Image>& picture = moment.lanes[lane];
    GW_RETURN_IF_ERROR(uses_[lane] == Use::kClip && picture.has_value()
                           ? clip.AddBroken(*picture, labeller_.Label(*picture))
                           : clip.AddClean(moment.clean));
  }
  return stretch_->twin.Add(moment.clean);
}

absl::Status Take::Keep(const DrawnMoment& moment) {
  things_ = moment.things;
  labeller_.MoveTo(moment.clean);
  GW_RETURN_IF_ERROR(clean_play_.Add(moment.clean));
  const std::optional<Image>& picture = moment.lanes[kPassingLane];
  const std::optional<GwMutation>& mutation = orders_[kPassingLane];
  if (picture.has_value() && mutation.has_value()) {
    if (uses_[kPassingLane] == Use::kControl) KeepControl(*picture);
    if (uses_[kPassingLane] == Use::kTrial) KeepTrial(*mutation, *picture, moment.clean);
  }
  GW_RETURN_IF_ERROR(SaveTrials(kRecentTrials));
  return KeepInStretch(moment);
}

absl::Status Take::EndStretch() {
  for (size_t lane = 0; stretch_.has_value() && stretch_->trusted && lane < kLanes; ++lane) {
    const std::optional<GwMutation>& mutation = stretch_->mutations[lane];
    if (!mutation.has_value() || !stretch_->clips[lane].Shows(rate_)) continue;
    GW_RETURN_IF_ERROR(
        set_.AddClip(FolderOf(*mutation, lane), stretch_->clips[lane], stretch_->twin));
  }
  stretch_.reset();
  return absl::OkStatus();
}

absl::Status Take::Finish(size_t replay) {
  GW_RETURN_IF_ERROR(EndStretch());
  GW_RETURN_IF_ERROR(SaveTrials(0));
  return set_.AddCleanPlay(replay, clean_play_);
}

}  // namespace glitchwatch
