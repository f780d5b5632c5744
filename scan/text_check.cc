#include "scan/text_check.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/status.h"
#include "detect/clustering/features.h"
#include "detect/text/text_faults.h"
#include "detect/text/text_reader.h"
#include "media/pictures/image_file.h"
#include "media/pictures/jpeg.h"
#include "results/report/judged/text_gaps.h"

namespace glitchwatch {
namespace {

// A change is that of a text if the text's box is at least this share of the change's own.
constexpr double kLeastShareOfChange = 0.15;

double AreaOf(const Region& box) { return (box.right - box.left) * (box.bottom - box.top); }

// Something that changes behind a text can make it read differently, and lies mostly beside it.
bool Explains(const Region& text, const Region& change) {
  const double middle = (change.top + change.bottom) / 2;
  return AreaOf(text) >= kLeastShareOfChange * AreaOf(change) && text.top <= middle &&
         middle <= text.bottom;
}

bool IsChangeOf(const Event& change, const ScreenText& text) {
  return change.inspector == kBaselineInspector && change.region.Meets(text.region) &&
         change.first_frame <= text.last_frame && text.first_frame <= change.last_frame;
}

// Of the approved texts in that place: the one that was shown most nearly then.
const ScreenText* InPlaceOf(const ScreenText& text, double time,
                            std::span<const ScreenText> approved) {
  const auto away = [&](const ScreenText& other) {
    return std::pair(std::max({0.0, other.start_time - time, time - other.end_time}),
                     std::abs(other.region.top - text.region.top));
  };
  const ScreenText* nearest = nullptr;
  for (const ScreenText& other : approved) {
    if (other.legible && other.region.Meets(text.region) &&
        (nearest == nullptr || away(other) < away(*nearest)))
      nearest = &other;
  }
  return nearest;
}

// Puts that in the place of a change's verb. Returns whether it is so.
bool SayThatTextChanged(const ScreenText& text, std::span<const ScreenText> approved,
                        Event& change) {
  if (!text.legible || !IsChangeOf(change, text)) return false;
  const ScreenText* before =
      InPlaceOf(text, std::max(change.start_time, text.start_time), approved);
  if (before == nullptr || ReadAlike(before->words, text.words)) return false;
  if (!Explains(text.region, change.region) && !Explains(before->region, change.region))
    return false;
  change.look.replace(
      0, change.look.find(','),
      absl::StrCat("text changed from \"", before->words, "\" to \"", text.words, "\""));
  return true;
}

// Two readings of one picture may differ, so a fault of the same kind in the same place counts.
bool WasApproved(const ScreenText& text, std::span<const ScreenText> approved) {
  return std::ranges::any_of(approved, [&text](const ScreenText& other) {
    return other.fault.has_value() &&
           (TextFaultKey(other.fault->look) == TextFaultKey(text.fault->look) ||
            (other.fault->kind == text.fault->kind && other.region.Meets(text.region)));
  });
}

bool IsOutsidePlay(const ScreenText& text, std::span<const Gap> stretches) {
  return std::ranges::any_of(stretches, [&text](const Gap& gap) {
    return gap.IsFor(kTextInspector) && gap.from <= text.start_time && text.end_time <= gap.to;
  });
}

}  // namespace

TextCheck::TextCheck(const Config& config, const ModelInfo& model, bool still)
    : still_(still), normal_(model.normal_lines), options_{config.text, config.masks, still} {
  std::ranges::copy(model.server_masks, std::back_inserter(options_.masks));
}

void TextCheck::Start(ReadOptions& reading) {
  if (!options_.settings.enabled) return;
  reading.details = true;
  reading_ = reading;
  reading_.sound = false;
  follower_.emplace(options_, [this](const ScreenText& text, const TextPicture& picture) {
    Keep(text, picture);
  });
}

void TextCheck::Keep(const ScreenText& text, const TextPicture& picture) {
  const auto [seen, first] = seen_.try_emplace(text.number);
  seen->second.text = text;
  if (!first || !text.fault.has_value()) return;
  seen->second.jpeg = EncodeJpeg(picture.shown, 2 * kLongestPictureSide);
  seen->second.context = picture.context;
}

void TextCheck::Add(const DecodedFrame& decoded, const Frame& frame) {
  if (!follower_.has_value()) return;
  still_ ? void(screenshot_ = decoded) : follower_->Add(frame, decoded.detail);
}

absl::StatusOr<std::vector<ScreenText>> TextCheck::ReadApproved(const BaselineUse& baseline,
                                                                const Progress& progress) const {
  std::vector<ScreenText> all;
  for (const std::string& run : baseline.runs) {
    std::map<int64_t, ScreenText> texts;
    TextFollower follower(options_, [&texts](const ScreenText& text, const TextPicture&) {
      texts[text.number] = text;
    });
    if (still_) {
      GW_ASSIGN_OR_RETURN(const Image picture, ReadImage(run));
      follower.Add({.image = picture.View()}, nullptr);
    } else {
      GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording,
                          Recording::Open(run, reading_));
      GW_RETURN_IF_ERROR(ForEachFrame(*recording, progress, [&follower](const DecodedFrame& frame) {
        follower.Add(frame.View(), frame.detail);
        return absl::OkStatus();
      }));
    }
    GW_RETURN_IF_ERROR(follower.Finish());
    for (auto& [number, text] : texts) all.push_back(std::move(text));
  }
  return all;
}

void TextCheck::AddFaults(std::span<const ScreenText> approved, InputRecord& record) const {
  std::set<std::string> reported;
  for (const auto& [number, seen] : seen_) {
    const ScreenText& text = seen.text;
    if (!IsNewFault(text, normal_, options_.settings) || WasApproved(text, approved)) continue;
    Event event = EventOfText(text);
    for (Event& change : record.mutable_summary().events) {
      if (IsChangeOf(change, text) && change.causes.empty() && Explains(text.region, change.region))
        change.causes.push_back(event.look);
    }
    if (!reported.insert(TextFaultKey(event.look)).second) continue;
    event.curve.resize(kEventCurveLength);
    if (seen.context != nullptr) event.context = *seen.context;
    record.AddPictured(std::move(event), {.worst = seen.jpeg});
  }
}

absl::Status TextCheck::Finish(const Progress& progress, InputRecord& record) {
  if (!follower_.has_value()) return absl::OkStatus();
  InputSummary& input = record.mutable_summary();
  const BaselineUse baseline = input.baseline.value_or(BaselineUse());
  if (screenshot_.has_value() && (baseline.runs.empty() || HasChanged(input)))
    follower_->Add(screenshot_->View(), nullptr);
  GW_RETURN_IF_ERROR(follower_->Finish());
  std::ranges::move(GapsOfLanguages(options_.settings), std::back_inserter(input.gaps));
  if (!InstalledLanguages(options_.settings).empty()) record.NoteRunning(kTextInspector);

  std::erase_if(seen_, [&record](const auto& one) {
    return IsOutsidePlay(one.second.text, record.stretches());
  });
  std::vector<ScreenText> approved;
  if (std::ranges::any_of(seen_, [&](const auto& one) {
        const ScreenText& text = one.second.text;
        return IsNewFault(text, normal_, options_.settings) ||
               (text.legible && std::ranges::any_of(input.events, [&text](const Event& event) {
                  return IsChangeOf(event, text);
                }));
      })) {
    GW_ASSIGN_OR_RETURN(approved, ReadApproved(baseline, progress));
  }
  for (Event& change : input.events) {
    for (const auto& [number, seen] : seen_) {
      if (SayThatTextChanged(seen.text, approved, change)) break;
    }
  }
  AddFaults(approved, record);
  if (const auto unread =
          std::ranges::find_if(seen_, [](const auto& one) { return one.second.text.foreign; });
      unread != seen_.end()) {
    input.gaps.push_back(GapOfUnread(unread->second.text));
    input.notes.push_back(input.gaps.back().what);
  }
  return absl::OkStatus();
}

}  // namespace glitchwatch
