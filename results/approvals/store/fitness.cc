#include "results/approvals/store/fitness.h"

#include <algorithm>
#include <array>

#include "base/status.h"
#include "detect/inspectors/picture_facts.h"
#include "frame/shrink.h"
#include "media/folders/file_kind.h"
#include "media/pictures/image_file.h"
#include "results/report/judged/judged.h"

namespace glitchwatch {
namespace {

// What these find would be approved with the run, and then never be reported again.
constexpr std::array<std::string_view, 11> kFaultInspectors = {
    "regularity", "blank", "frozen",    "nearly_frozen", "flashing", "stuck_screen",
    "crash",      "hang",  "assertion", "log",           "text"};

// Of the built-in kinds. New art may well be taken for the others, such as wrong colours.
constexpr std::array<std::string_view, 2> kPlainKinds = {"missing texture", "blank picture"};

bool IsPlainFault(const KeptEvent& event) {
  const auto finds_faults = [](std::string_view name) {
    return std::ranges::count(kFaultInspectors, name) > 0;
  };
  return finds_faults(event.inspector) || std::ranges::any_of(event.also_seen_by, finds_faults) ||
         std::ranges::count(kPlainKinds, event.built_in_kind) > 0;
}

}  // namespace

absl::StatusOr<ReviewedRun> FindReviewed(const InputSummary& input, const Progress& progress) {
  if (input.frames == 0 || !input.status.ok())
    return absl::FailedPreconditionError("it was not scanned in full");
  ReviewedRun run = {input.recording};
  absl::StatusOr<RunContent> content = ReadRunContent(run.recording, progress);
  // Results that were moved by themselves still have the input's path as it was given.
  if (absl::IsNotFound(content.status()) && !input.recording.empty()) {
    const absl::StatusOr<RunContent> given = ReadRunContent(input.input, progress);
    if (!absl::IsNotFound(given.status()))
      std::tie(run.recording, content) = std::pair(input.input, given);
  }
  GW_ASSIGN_OR_RETURN(run.content, std::move(content));
  const bool same = input.recording_checksum.empty()
                        ? input.recording_bytes == 0 || input.recording_bytes == run.content.bytes
                        : input.recording_checksum == run.content.checksum;
  if (!same) return ChangedSinceScan(run.recording);
  if (KindOf(run.recording) == FileKind::kPlaylist) {
    return absl::FailedPreconditionError(
        "its pictures are in a playlist's pieces; join them into one video, and scan that");
  }
  return run;
}

std::string ObjectionTo(const InputSummary& input, const ReviewedRun& run) {
  const auto fault = std::ranges::find_if(input.events, IsPlainFault);
  if (fault != input.events.end()) {
    return absl::StrCat("it has a fault (",
                        fault->also_seen_by.empty() ? "" : fault->also_seen_by[0] + ": ",
                        fault->built_in_kind.empty() ? fault->look : fault->built_in_kind,
                        ", event ", fault->id, ")");
  }
  for (const Gap& gap : GapsOf(input)) {
    if (gap.cause == Gap::Cause::kNoPlay || gap.cause == Gap::Cause::kLost) return "it " + gap.what;
  }
  // The rule needs several frames.
  if (input.still) {
    const absl::StatusOr<Image> picture = ReadImage(run.recording);
    if (picture.ok() && IsBlank(Shrink(picture->View(), picture->size, 1))) return "it is blank";
  }
  return "";
}

}  // namespace glitchwatch
