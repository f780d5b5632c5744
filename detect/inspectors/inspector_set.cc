#include "detect/inspectors/inspector_set.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "detect/inspectors/excuses.h"
#include "frame/shrink.h"

namespace glitchwatch {
namespace {

constexpr int kLongestShadowSide = 960;
// The network's window still holds a screen for about this long after it has gone.
constexpr double kLeastSettlingSeconds = 0.6;
// Among the inspectors' names.
constexpr const char* kEvidenceMemory = "(evidence)";
constexpr const char* kExcusedMemory = "(excused) ";

std::optional<Streak> StreakOf(const WatchState& state, std::string_view inspector) {
  const auto streak = std::ranges::find(state.streaks, inspector, [](const Streak& one) {
    return std::string_view(one.event.inspector);
  });
  return streak == state.streaks.end() ? std::nullopt : std::optional(*streak);
}

void Paint(const Region& mask, uint8_t tone, Image& picture) {
  const auto [width, height] = picture.size;
  const auto left = static_cast<ptrdiff_t>(mask.left * width);
  for (auto y = static_cast<ptrdiff_t>(mask.top * height);
       static_cast<double>(y) < mask.bottom * height; ++y) {
    std::fill_n(&picture.pixels[y * width + left],
                std::lround(std::ceil(mask.right * width)) - left, tone);
  }
}

}  // namespace

Observation Observation::Of(const Frame& frame, std::shared_ptr<const Image> picture) {
  Observation observation = {.picture = std::move(picture),
                             .showing = frame.showing,
                             .sound = frame.sound,
                             .context = frame.context};
  if (frame.unshadowed.has_value()) {
    const Size size = FitWithin(frame.image.size, kLongestShadowSide);
    observation.shadowed = Shrink(frame.image, size, 1);
    observation.unshadowed = Shrink(*frame.unshadowed, size, 1);
  }
  return observation;
}

InspectorSet::InspectorSet(const Config& config, const Allowances& allowances,
                           const Thresholds& thresholds, const WatchState& from,
                           Accumulator accumulator)
    : config_(config),
      allowances_(allowances),
      thresholds_(thresholds),
      accumulator_(std::move(accumulator)),
      stuck_({.inspector = std::string(kStuckScreenInspector)},
             StreakOf(from, kStuckScreenInspector)),
      last_screen_time_(from.last_screen_time),
      on_screen_(from.on_screen) {
  if (const auto saved = from.memories.find(kEvidenceMemory); saved != from.memories.end())
    accumulator_.Restore(saved->second);
  for (const Config::Named& named : config.inspectors) {
    EventTracker::Options options = {
        .inspector = named.name,
        .quiet_seconds = named.inspector->quiet_seconds(),
        .hold_seconds = config.screens.empty() ? 0 : config.fade_seconds};
    if (const auto normal = allowances.longest_seconds.find(named.name);
        normal != allowances.longest_seconds.end()) {
      options.normal_seconds = LongerThanNormal(normal->second);
    }
    const auto state = from.memories.find(named.name);
    members_.push_back({&named, state == from.memories.end() ? InspectorState() : state->second,
                        EventTracker(options, StreakOf(from, named.name))});
    if (const auto excused = from.memories.find(kExcusedMemory + named.name);
        excused != from.memories.end() && !excused->second.empty())
      members_.back().excused_seconds = excused->second.front();
  }
}

std::shared_ptr<const Image> InspectorSet::Prepare(std::shared_ptr<const Image> picture) const {
  if (picture->channels == 1 && config_.masks.empty()) return picture;
  Image gray = Shrink(picture->View(), picture->size, 1);
  // With the mean of the rest, so that a blank picture stays blank.
  Image masked = Image::Black(gray.size, 1);
  for (const Region& mask : config_.masks) Paint(mask, 1, masked);
  uint64_t sum = 0;
  for (size_t i = 0; i < gray.pixels.size(); ++i) sum += masked.pixels[i] == 0 ? gray.pixels[i] : 0;
  const auto tone =
      static_cast<uint8_t>(sum / std::max<ptrdiff_t>(1, std::ranges::count(masked.pixels, 0)));
  for (const Region& mask : config_.masks) Paint(mask, tone, gray);
  return std::make_shared<Image>(std::move(gray));
}

void InspectorSet::NotePrevious(const Observation& frame) {
  previous_ = Prepare(frame.picture);
  previous_unmasked_ = frame.picture;
}

bool InspectorSet::WatchScreens(const Score& score, const Observation& frame,
                                const ResultCallback& emit) {
  const Screen* screen =
      frame.showing == Showing::kPlay
          ? Screen::Find(config_.screens, *frame.picture, previous_unmasked_.get(), on_screen_)
          : nullptr;
  on_screen_ = screen != nullptr || frame.showing == Showing::kLoading;
  Finding stuck;
  const std::string look =
      on_screen_ ? "stuck on " + (screen != nullptr ? screen->name() : "loading") : "";
  if (on_screen_) {
    stuck = {.level = Finding::Level::kWrong,
             .severity = 1,
             .look = look,
             .least_seconds =
                 screen != nullptr ? screen->longest_seconds() : config_.longest_loading_seconds};
    last_screen_time_ = score.time;
  }
  stuck_.Add(score, stuck, frame.context.get(), emit);
  const double settling =
      std::max(kLeastSettlingSeconds, config_.screens.empty() ? 0 : config_.fade_seconds);
  if (last_screen_time_.has_value() && score.time - *last_screen_time_ > settling)
    last_screen_time_.reset();
  return frame.showing == Showing::kPlay && !last_screen_time_.has_value();
}

std::optional<bool> InspectorSet::Unfit() const {
  for (const Member& member : members_) {
    if (member.named->name == kModelFitInspector)
      return member.tracker.streak().has_value() && member.tracker.streak()->confirmed;
  }
  return std::nullopt;
}

void InspectorSet::End(Member& member, const ResultCallback& emit) const {
  // The model was still waiting for a known place, or for a fade from black. It must not pass in
  // silence.
  const std::optional<Streak>& streak = member.tracker.streak();
  if (member.named->name == kRegularityInspector && streak.has_value() && Unfit() != true &&
      streak->event.severity > 1 - thresholds_.open)
    member.tracker.Confirm();
  member.tracker.Flush(emit);
}

void InspectorSet::Excuse(Member& member, const Image& began_with, Finding& finding) const {
  if (member.named->inspector->on_purpose() == OnPurpose::kNever) return;
  if (!member.tracker.streak().has_value() && finding.level == Finding::Level::kWrong)
    member.excused_seconds = ExcusedSeconds(allowances_, *member.named, began_with, config_.masks);
  finding.least_seconds = std::max(finding.least_seconds, member.excused_seconds);
}

void InspectorSet::Add(Score score, const Observation& frame, const ResultCallback& emit) {
  const bool play = WatchScreens(score, frame, emit);
  const std::shared_ptr<const Image> before = previous_;
  const std::shared_ptr<const Image> began_with =
      before != nullptr ? previous_unmasked_ : frame.picture;
  NotePrevious(frame);
  FrameSample sample = {score,
                        thresholds_,
                        allowances_,
                        *previous_,
                        before.get(),
                        frame.sound,
                        frame.shadowed.has_value() ? &*frame.shadowed : nullptr,
                        frame.unshadowed.has_value() ? &*frame.unshadowed : nullptr,
                        false};
  sample.unfit = Unfit();
  if (!play) accumulator_.Forget();
  if (play) sample.gathered = accumulator_.Add(score);
  if (sample.gathered.has_value())
    sample.gathered_heat = accumulator_.Heat(sample.gathered->strangest, score);
  for (Member& member : members_) {
    if (play) {
      const bool network = member.named->name == kRegularityInspector;
      Finding finding = member.named->inspector->Inspect(sample, member.state);
      Excuse(member, *began_with, finding);
      if (finding.clears_evidence) accumulator_.ForgetFaults();
      member.tracker.Add(score, finding, frame.context.get(), emit);
      sample.reported |=
          network && member.tracker.streak().has_value() &&
          (member.tracker.streak()->confirmed || finding.severity > 1 - thresholds_.open);
    } else {
      on_screen_ ? member.tracker.Withdraw(emit) : End(member, emit);
      member.state.clear();
    }
  }
  score.ignored = !play;
  if (!play && !std::isnan(score.regularity)) score.regularity = 1;
  emit(std::move(score));
}

void InspectorSet::Cut(const ResultCallback& emit) {
  for (Member& member : members_) {
    End(member, emit);
    member.state.clear();
  }
  accumulator_.Forget();
  stuck_.Flush(emit);
  last_screen_time_.reset();
  on_screen_ = false;
  previous_ = previous_unmasked_ = nullptr;
}

WatchState InspectorSet::State() const {
  WatchState state = {.last_screen_time = last_screen_time_, .on_screen = on_screen_};
  for (const Member& member : members_) {
    if (!member.state.empty()) state.memories[member.named->name] = member.state;
    if (!member.tracker.streak().has_value()) continue;
    state.streaks.push_back(*member.tracker.streak());
    if (member.excused_seconds > 0)
      state.memories[kExcusedMemory + member.named->name] = {member.excused_seconds};
  }
  if (std::vector<double> saved = accumulator_.Save(); !saved.empty())
    state.memories[kEvidenceMemory] = std::move(saved);
  if (stuck_.streak().has_value()) state.streaks.push_back(*stuck_.streak());
  return state;
}

}  // namespace glitchwatch
