#include "training/footage/accepted_moments.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "detect/inspectors/excuses.h"
#include "models/file/model_edits.h"

namespace glitchwatch {
namespace {

// An event opens within seconds of its first frame.
constexpr size_t kMostRecentThumbnails = 2048;
// Past this many pictures, the shortest moments only show how long the habit is.
constexpr size_t kMostPictures = 64;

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
                                         const Config::Named& rule, const Config& config) {
  std::vector<const RuleMoment*> pictures;
  for (const RuleMoment& moment : longest_first) {
    const auto same = [&](const RuleMoment* other) {
      return SameMoment(rule.inspector->on_purpose(), other->began_with, moment.began_with,
                        config.masks);
    };
    if (moment.inspector == rule.name && pictures.size() < kMostPictures &&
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
  recent_.emplace_back(index, MakeThumbnail(picture.View()));
  if (recent_.size() > kMostRecentThumbnails) recent_.pop_front();
}

void RuleMomentFinder::NoteResult(const Result& result) {
  const Event* event = EventOf(result);
  if (event == nullptr) return;
  if (std::holds_alternative<EventOpened>(result)) {
    const auto first = std::ranges::lower_bound(recent_, event->first_frame, {},
                                                &std::pair<int64_t, Thumbnail>::first);
    open_[event->inspector] = (first == recent_.begin() ? first : std::prev(first))->second;
  } else {
    std::string_view rule = event->inspector;
    const bool impatient = absl::ConsumeSuffix(&rule, kImpatientSuffix);
    moments_.push_back({std::string(rule), source_, event->start_time,
                        event->end_time - event->start_time, open_[event->inspector], impatient});
  }
}

void AcceptMoments(std::vector<RuleMoment> moments, const Config& config, const Progress& progress,
                   Allowances& allowances) {
  // Of twins, the real rule's comes first.
  std::ranges::stable_sort(moments, {}, [](const RuleMoment& moment) {
    return std::pair(-moment.seconds, moment.of_an_impatient_rule);
  });
  for (const Config::Named& rule : config.rules) {
    const std::vector<const RuleMoment*> pictures = ByPicture(moments, rule, config);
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
      if (std::ranges::count(allowances.excuses, ExcuseId(excuse), ExcuseId) == 0)
        allowances.excuses.push_back(std::move(excuse));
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
