#include "training/footage/accepted_moments.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "detect/inspectors/excuses.h"
#include "frame/shrink.h"
#include "models/file/model_edits.h"
#include "training/footage/menus.h"

namespace glitchwatch {
namespace {

// An event opens within seconds of its first frame.
constexpr size_t kMostRecentPictures = 2048;
// Past this many pictures, the shortest moments only show how long the habit is.
constexpr size_t kMostPictures = 64;
// Each takes 20 kB. A game with more moments than this has a habit.
constexpr size_t kMostTracings = 2048;

// Many games are paused a few times, and few bugs blank the picture in several places.
size_t PicturesThatMakeAHabit(OnPurpose purpose) {
  return purpose == OnPurpose::kHoldingAPicture ? 8 : 2;
}

constexpr std::string_view kImpatientSuffix = " (impatient)";

class ImpatientRule final : public Inspector {
 public:
  explicit ImpatientRule(std::shared_ptr<const Inspector> rule) : rule_(std::move(rule)) {}

  Finding Inspect(const FrameSample& sample, InspectorState& state) const override {
    Finding finding = rule_->Inspect(sample, state);
    finding.least_seconds /= 2;
    return finding;
  }

  double quiet_seconds() const override { return rule_->quiet_seconds(); }

 private:
  const std::shared_ptr<const Inspector> rule_;
};

// The longest moment of each picture, the longest first.
std::vector<const RuleMoment*> ByPicture(std::span<const RuleMoment> longest_first,
                                         const std::set<std::string>& rules, OnPurpose purpose,
                                         const Masks& masks) {
  std::vector<const RuleMoment*> pictures;
  for (const RuleMoment& moment : longest_first) {
    const auto same = [&](const RuleMoment* other) {
      return SameMoment(purpose, other->began_with, moment.began_with, masks);
    };
    if (rules.contains(moment.inspector) && pictures.size() < kMostPictures &&
        std::ranges::none_of(pictures, same))
      pictures.push_back(&moment);
  }
  return pictures;
}

// How many of the longest stand apart from the game's habit: all, if it has none.
size_t CountBeyondHabit(std::span<const RuleMoment* const> pictures, OnPurpose purpose) {
  if (pictures.size() < PicturesThatMakeAHabit(purpose)) return pictures.size();
  size_t habit = PicturesThatMakeAHabit(purpose) - 1;
  while (habit > 0 && pictures[habit - 1]->seconds <= LongerThanNormal(pictures[habit]->seconds))
    --habit;
  return habit;
}

void AddExcuse(Excuse excuse, Allowances& allowances) {
  if (std::ranges::count(allowances.excuses, ExcuseId(excuse), ExcuseId) == 0)
    allowances.excuses.push_back(std::move(excuse));
}

// Takes the moments that show a menu out of `longest_first`, so that pauses make no habit.
void AcceptMenus(std::vector<RuleMoment>& longest_first, std::span<const Image* const> play,
                 const Config& config, const Progress& progress, Allowances& allowances) {
  std::set<std::string> holding;
  for (const Config::Named& rule : config.rules) {
    if (rule.inspector->on_purpose() == OnPurpose::kHoldingAPicture) holding.insert(rule.name);
  }
  std::vector<Tracing> stills;
  for (const RuleMoment* moment :
       ByPicture(longest_first, holding, OnPurpose::kHoldingAPicture, config.masks))
    stills.push_back(moment->tracing);
  for (const Tracing& menu : FindMenus(stills, play, config.masks)) {
    const auto shows_it = [&](const RuleMoment& moment) {
      return holding.contains(moment.inspector) && Shows(moment.tracing, menu);
    };
    const auto longest = std::ranges::find_if(longest_first, shows_it);
    if (longest == longest_first.end()) continue;
    const std::string name = MomentName(longest->source, longest->start);
    progress.note(
        absl::StrFormat("%s stands still under a menu for %.1f seconds; that is taken as normal "
                        "wherever that menu is shown.",
                        name, longest->seconds));
    AddExcuse({.inspector = longest->inspector,
               .source = "the menu of " + name,
               .seconds = longest->seconds,
               .menu = menu},
              allowances);
    std::erase_if(longest_first, shows_it);
  }
}

}  // namespace

void KeepRulesForMoments(Config& config) {
  config.model = {};
  for (const Config::Named& named : std::exchange(config.rules, {})) {
    const OnPurpose purpose = named.inspector->on_purpose();
    if (purpose != OnPurpose::kNever) config.rules.push_back(named);
    if (purpose != OnPurpose::kHoldingAPicture) continue;
    config.rules.push_back({absl::StrCat(named.name, kImpatientSuffix),
                            std::make_shared<ImpatientRule>(named.inspector)});
  }
}

void RuleMomentFinder::NoteFrame(int64_t index, const Image& picture) {
  recent_.emplace_back(index, Shrink(picture.View(), kTracingSize, 1));
  if (recent_.size() > kMostRecentPictures) recent_.pop_front();
}

void RuleMomentFinder::NoteResult(const Result& result) {
  const Event* event = EventOf(result);
  if (event == nullptr) return;
  if (std::holds_alternative<EventOpened>(result)) {
    const auto first = std::ranges::lower_bound(recent_, event->first_frame, {},
                                                &std::pair<int64_t, Image>::first);
    open_[event->inspector] = (first == recent_.begin() ? first : std::prev(first))->second;
  } else {
    std::string_view rule = event->inspector;
    const bool impatient = absl::ConsumeSuffix(&rule, kImpatientSuffix);
    const ImageView picture = open_.at(event->inspector).View();
    moments_.push_back({std::string(rule), source_, event->start_time,
                        event->end_time - event->start_time, MakeThumbnail(picture), impatient,
                        moments_.size() < kMostTracings ? MakeTracing(picture) : Tracing()});
  }
}

std::vector<const Image*> FramesOfPlay(std::span<const Clip> clips, double interval,
                                       std::span<const RuleMoment> moments) {
  std::vector<const Image*> play;
  for (const Clip& clip : clips) {
    const auto frame_at = [&](double time) {
      return static_cast<ptrdiff_t>(
          std::clamp((time - clip.start) / interval, 0.0, static_cast<double>(clip.size())));
    };
    std::vector<bool> is_play(clip.size(), true);
    for (const RuleMoment& moment : moments) {
      if (moment.source != clip.source) continue;
      std::fill(is_play.begin() + frame_at(moment.start - 1),
                is_play.begin() + frame_at(moment.start + moment.seconds + 1), false);
    }
    for (size_t t = 0; t < clip.size(); ++t) {
      if (is_play[t]) play.push_back(&clip[t]);
    }
  }
  return play;
}

void AcceptMoments(std::vector<RuleMoment> moments, std::span<const Image* const> play,
                   const Config& config, const Progress& progress, Allowances& allowances) {
  // Of twins, the real rule's comes first.
  std::ranges::stable_sort(moments, {}, [](const RuleMoment& moment) {
    return std::pair(-moment.seconds, moment.of_an_impatient_rule);
  });
  AcceptMenus(moments, play, config, progress, allowances);
  for (const Config::Named& rule : config.rules) {
    const std::vector<const RuleMoment*> pictures =
        ByPicture(moments, {rule.name}, rule.inspector->on_purpose(), config.masks);
    const size_t apart = CountBeyondHabit(pictures, rule.inspector->on_purpose());
    for (const RuleMoment* moment : std::span(pictures).first(apart)) {
      if (moment->of_an_impatient_rule) continue;
      Excuse excuse = {.thumbnails = {moment->began_with},
                       .inspector = rule.name,
                       .source = MomentName(moment->source, moment->start),
                       .seconds = moment->seconds};
      progress.note(
          absl::StrFormat("%s sets off the inspector '%s' for %.1f seconds; that is taken as "
                          "normal at that picture.",
                          excuse.source, rule.name, excuse.seconds));
      AddExcuse(std::move(excuse), allowances);
    }
    if (apart == pictures.size() || pictures[apart]->of_an_impatient_rule) continue;
    double& allowed = allowances.longest_seconds[rule.name];
    allowed = std::max(allowed, pictures[apart]->seconds);
    progress.note(absl::StrFormat(
        "The footage sets off the inspector '%s' in many places, for up to %.1f seconds; that is "
        "taken as normal anywhere.",
        rule.name, pictures[apart]->seconds));
  }
}

}  // namespace glitchwatch
