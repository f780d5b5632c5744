#include "training/footage/kept_footage.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/files/memory_file.h"
#include "base/status.h"
#include "frame/shrink.h"
#include "media/codec/video_writer.h"
#include "media/sources/video_file.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostRememberedBytes = 256 << 20;
constexpr size_t kMostRepeatedBytes = 256 << 20;

// Short runs to learn from show the most places. Those for calibration must outlast their warming
// up.
size_t RunLength(const ModelSpec& spec, bool held_out) {
  return held_out ? std::min(4 * spec.Depth() + 8, kClipFrames) : spec.window + 5;
}

void Sample(std::span<const Clip> clips, bool remembered, size_t frames, size_t length,
            std::vector<std::span<const Image>>& runs) {
  std::vector<std::span<const Image>> all;
  for (const Clip& clip : clips) {
    if (clip.source.empty() != remembered) continue;
    for (size_t first = 0; first + length <= clip.size(); first += length)
      all.push_back(std::span(clip).subspan(first, length));
  }
  const size_t count = std::min(all.size(), frames / length);
  for (size_t i = 0; i < count; ++i) runs.push_back(all[i * all.size() / count]);
}

absl::Status DamagedMemory() {
  return absl::DataLossError("the footage that it remembers is damaged");
}

}  // namespace

absl::StatusOr<std::string> EncodeKeptFootage(const Footage& footage, const Footage& remembered,
                                              const ModelSpec& spec, double seconds) {
  const size_t frames = std::min(static_cast<size_t>(seconds / spec.Interval()),
                                 kMostRememberedBytes / 2 / spec.size.Area() / spec.channels) /
                        (remembered.training.empty() ? 1 : 2);
  std::string lengths;
  std::vector<TimedImage> pictures;
  for (const bool held_out : {false, true}) {
    std::vector<std::span<const Image>> runs;
    for (const Footage* source : {&remembered, &footage}) {
      Sample(held_out ? source->held_out : source->training, source == &remembered,
             frames / 3 * (held_out ? 1 : 2), RunLength(spec, held_out), runs);
    }
    absl::StrAppend(&lengths, runs.size(), " ", RunLength(spec, held_out), held_out ? "\n" : " ");
    for (const std::span<const Image> run : runs) {
      for (const Image& image : run)
        pictures.push_back({&image, static_cast<double>(pictures.size()) / 30});
    }
  }
  if (pictures.empty()) return "";
  GW_ASSIGN_OR_RETURN(const std::string video,
                      EncodeVideo(pictures, {.quality = 12, .faithful = true}));
  return lengths + video;
}

absl::StatusOr<Footage> DecodeKeptFootage(std::string_view memory, const ModelSpec& spec) {
  Footage footage;
  if (memory.empty()) return footage;
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(memory, absl::MaxSplits('\n', 1));
  const std::vector<std::string_view> numbers =
      absl::StrSplit(parts.first, absl::MaxSplits(' ', 4));
  GW_ASSIGN_OR_RETURN(const MemoryFile file, MemoryFile::Create(parts.second));
  const auto video =
      OpenVideoFile(file.path(), {.enough_side = kLargestFrameSide, .remove_bars = false});
  if (numbers.size() != 4 || !video.ok()) return DamagedMemory();
  for (const bool held_out : {false, true}) {
    uint32_t count = 0;
    uint32_t length = 0;
    if (!absl::SimpleAtoi(numbers[held_out ? 2 : 0], &count) ||
        !absl::SimpleAtoi(numbers[held_out ? 3 : 1], &length) ||
        length != RunLength(spec, held_out) ||
        count > kMostRememberedBytes / length / spec.size.Area() / spec.channels)
      return DamagedMemory();
    for (uint32_t run = 0; run < count; ++run) {
      Clip& clip = (held_out ? footage.held_out : footage.training).emplace_back();
      while (clip.size() < length) {
        const std::optional<DecodedFrame> frame = (*video)->Next().value_or(std::nullopt);
        if (!frame.has_value()) return DamagedMemory();
        clip.push_back(Shrink(frame->image.View(), spec.size, spec.channels));
      }
    }
  }
  return footage;
}

void MixIn(Footage remembered, Footage& footage) {
  // First, so that they are scored even if time runs out.
  footage.held_out.insert(footage.held_out.begin(), remembered.held_out.begin(),
                          remembered.held_out.end());
  if (remembered.training.empty()) return;
  const auto frames = static_cast<size_t>(CountFrames(remembered.training));
  const size_t most = std::max<size_t>(
      1, kMostRepeatedBytes / frames / remembered.training.front().front().pixels.size());
  const size_t repeats = std::clamp<size_t>(CountFrames(footage.training) / 2 / frames, 1, most);
  for (size_t i = 0; i < repeats; ++i)
    std::ranges::copy(remembered.training, std::back_inserter(footage.training));
}

}  // namespace glitchwatch
