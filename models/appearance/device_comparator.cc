#include "models/appearance/device_comparator.h"

#include <algorithm>
#include <bit>

#include "frame/shrink.h"

namespace glitchwatch {
namespace {

// The search's memory grows with the square of the patches. This is some hundreds of megabytes.
int64_t LargestBatchFor(Size patches) {
  constexpr size_t kLargestAtTheUsualSize = 64;
  constexpr size_t kUsualPatches = 192;
  const size_t fitting =
      kLargestAtTheUsualSize * kUsualPatches * kUsualPatches / patches.Area() / patches.Area();
  return static_cast<int64_t>(
      std::bit_floor(std::clamp<size_t>(fitting, 1, kLargestAtTheUsualSize)));
}

}  // namespace

DeviceComparator::DeviceComparator(const Model& model, const Comparer& comparer, const Heads& heads,
                                   at::Device device)
    : comparer_(comparer),
      heads_(heads),
      shares_(model.appearance->head_shares),
      largest_batch_(device.is_cuda() ? LargestBatchFor(comparer.patches()) : 4),
      planes_(model, device),
      queue_(MakeQueue(device)) {
  const Size size = model.appearance->size;
  const Size blocks = InBlocks(size);
  const Size cells = model.spec.Cells();
  queue_->Run([&] {
    gray_ = Mirror::Of({largest_batch_, size.height, size.width}, at::kByte, device);
    colours_ = Mirror::Of({largest_batch_, blocks.height, blocks.width, 3}, at::kByte, device);
    heat_ = Mirror::Of({largest_batch_, cells.height, cells.width}, at::kByte, device);
    cues_ = Mirror::Of({largest_batch_, std::ssize(MotionCues().Numbers())}, at::kFloat, device);
    evidence_ = Mirror::Of({largest_batch_, heads.row_length()}, at::kFloat, device);
    // The largest first, so that the others fit in its memory.
    for (int64_t count = largest_batch_; count > 0; count /= 2)
      recordings_[count] = queue_->Record([this, count] { Run(count); });
  });
}

void DeviceComparator::Run(int64_t count) const {
  const auto rows = [count](const Mirror& mirror) { return mirror.device.narrow(0, 0, count); };
  const PictureBatch batch = {planes_.Planes(rows(gray_), rows(colours_)),
                              planes_.NewColours(rows(colours_)), rows(heat_), rows(cues_)};
  rows(evidence_).copy_(heads_.Weigh(comparer_.Compare(batch), shares_));
}

void DeviceComparator::JudgeBatch(std::span<const FrameToCompare> frames,
                                  std::vector<Evidence>& found) {
  auto* gray = gray_.host.mutable_data_ptr<uint8_t>();
  auto* colours = colours_.host.mutable_data_ptr<uint8_t>();
  auto* heat = heat_.host.mutable_data_ptr<uint8_t>();
  auto* numbers = cues_.host.mutable_data_ptr<float>();
  for (const auto& [picture, cues] : frames) {
    gray = CopyRows(picture->gray, gray);
    colours = CopyRows(picture->colours, colours);
    heat = std::ranges::copy(cues.heat.cells, heat).out;
    numbers = std::ranges::copy(cues.Numbers(), numbers).out;
  }
  queue_->Run([&] {
    for (const Mirror* input : {&gray_, &colours_, &heat_, &cues_})
      input->Upload(std::ssize(frames));
    recordings_.at(std::bit_ceil(frames.size()))();
    evidence_.Download(std::ssize(frames));
  });
  const auto length = static_cast<size_t>(heads_.row_length());
  for (size_t i = 0; i < frames.size(); ++i)
    found.push_back(heads_.FromRow({evidence_.host.const_data_ptr<float>() + i * length, length}));
}

std::vector<Evidence> DeviceComparator::Judge(std::span<const FrameToCompare> frames) {
  std::vector<Evidence> found;
  while (found.size() < frames.size()) {
    const std::span<const FrameToCompare> left = frames.subspan(found.size());
    JudgeBatch(left.first(std::min(std::ssize(left), largest_batch_)), found);
  }
  return found;
}

}  // namespace glitchwatch
