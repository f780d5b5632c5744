#include "scan/feed.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "detect/inspectors/picture_facts.h"
#include "frame/shrink.h"

namespace glitchwatch {
namespace {

constexpr int kBlankSide = 128;

// What may make the model a worse judge of this recording than of its own footage.
void NoteMismatches(const ModelInfo& model, Size size, double frame_rate,
                    std::vector<std::string>& notes) {
  if (model.hash.empty()) return;
  const auto shape = [](Size of) { return static_cast<double>(of.width) / of.height; };
  if (model.preset != "paper" && std::abs(std::log(shape(size) / shape(model.input_size))) > 0.15) {
    notes.push_back(
        absl::StrFormat("has an aspect ratio of %.2f, and was stretched to the model's %.2f; "
                        "expect more false alarms",
                        shape(size), shape(model.input_size)));
  }
  if (frame_rate < 0.75 * model.frame_rate) {
    notes.push_back(absl::StrFormat(
        "has %.3g frames a second, and the model learned from %.3g; expect more false alarms",
        frame_rate, model.frame_rate));
  }
}

absl::Status PushFrame(Feed& feed, const DecodedFrame& decoded, Recording* unshadowed) {
  Frame frame = decoded.View();
  if (frame.context == nullptr) frame.context = feed.sidecar.At(frame.index, frame.time);
  for (const Config::Skip& skip : feed.options.config.skips) {
    if (!skip.Covers(feed.input.PathOrName(), frame.time)) continue;
    frame.showing = Showing::kSkipped;
    feed.skips_used.insert(skip.line);
  }
  feed.other_sound.Add(decoded, frame);
  feed.text.Add(decoded, frame);
  std::optional<DecodedFrame> second;
  if (unshadowed != nullptr) {
    GW_ASSIGN_OR_RETURN(second, unshadowed->Next());
    if (!second.has_value()) {
      return absl::InvalidArgumentError(absl::StrFormat("%s: ends at frame %d, before %s does",
                                                        feed.options.unshadowed.string(),
                                                        frame.index, feed.input.name));
    }
    frame.unshadowed = second->image.View();
  }
  if (feed.baseline != nullptr)
    GW_RETURN_IF_ERROR(About(feed.input.name, feed.baseline->Add(decoded, frame)));
  if (decoded.after_cut) GW_RETURN_IF_ERROR(About(feed.input.name, feed.stream.Cut()));
  feed.record.OfferPicture(decoded.image);
  return About(feed.input.name, feed.stream.Push(frame));
}

}  // namespace

absl::Status Feed::Run(const Progress& progress) {
  ReadOptions reading = options.reading.For(stream.model().input_size);
  reading.stop = progress.stop;
  if (stream.model().hash.empty()) reading.model_size = {};
  reading.sound = true;
  if (options.captioned_videos)
    reading.enough_side = std::max(reading.enough_side, kLongestVideoSide / 2);
  std::unique_ptr<Recording> unshadowed;
  if (!options.unshadowed.empty()) {
    reading.enough_side = kLargestFrameSide;
    reading.remove_bars = false;
    GW_ASSIGN_OR_RETURN(unshadowed, Recording::Open(options.unshadowed, reading));
  }
  if (baseline != nullptr) GW_RETURN_IF_ERROR(baseline->Start(input.path, reading, progress));
  if (!input.open) return absl::OkStatus();  // A test that is missing.
  text.Start(reading);
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording, input.open(reading));
  Size size;
  // A recording may open on black, so the rule lets a short one pass that shows nothing else.
  bool all_blank = !options.stills && options.config.IsOn("blank");
  absl::Status status = ForEachFrame(*recording, progress, [&](const DecodedFrame& frame) {
    if (std::exchange(size, frame.image.size) != frame.image.size && notes.empty())
      NoteMismatches(stream.model(), size, recording->frame_rate(), notes);
    all_blank = all_blank && IsBlank(Shrink(frame.image.View(), FitWithin(size, kBlankSide), 1));
    report(frame.index, recording->expected_frames());
    return PushFrame(*this, frame, unshadowed.get());
  });
  if (input.live && absl::IsCancelled(status)) status = absl::OkStatus();
  status.Update(recording->Close());
  if (all_blank && size.Area() > 0)
    gaps.push_back({Gap::Cause::kNoPlay, "shows nothing but a blank picture"});
  passed_over = recording->passed_over();
  unseen = recording->unseen();
  std::ranges::copy(recording->notes(), std::back_inserter(notes));
  incidents = recording->incidents();
  if (status.ok() && size.Area() == 0 && incidents.empty())
    return About(input.name, absl::CancelledError("ended before its first frame"));
  return status;
}

}  // namespace glitchwatch
