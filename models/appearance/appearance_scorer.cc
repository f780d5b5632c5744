#include "models/appearance/appearance_scorer.h"

#include <cmath>
#include <utility>

#include "base/status.h"
#include "models/appearance/appearance_judge.h"
#include "models/appearance/palette.h"
#include "models/backends/cuda/device_reader.h"

namespace glitchwatch {
namespace {

bool AllFinite(const PatchReading& reading) {
  float sum = 0;
  for (const Feature& feature : reading.features) sum += feature[0];
  for (const Verdicts& verdicts : reading.verdicts) {
    for (const float verdict : verdicts) sum += verdict;
  }
  return std::isfinite(sum);
}

class CpuReader final : public AppearanceReader {
 public:
  CpuReader(std::unique_ptr<ColourNetwork> network, const Model& model)
      : network_(std::move(network)),
        appearance_(model.appearance),
        memory_(appearance_->features, appearance_->Patches()),
        ignored_(IgnoredPatches(appearance_->Patches(), model.masks)) {}

  absl::StatusOr<Batch> Read(std::span<const Image* const> pictures, size_t judged) const override {
    Batch batch;
    for (const Image* picture : pictures)
      batch.new_colours.push_back(NewColours(*picture, appearance_->palette, ignored_));
    if (judged == 0) return batch;
    GW_ASSIGN_OR_RETURN(batch.patches, network_->Read(pictures.first(judged)));
    for (const PatchReading& reading : batch.patches)
      batch.matches.push_back(AllFinite(reading) ? memory_.Find(reading.features)
                                                 : ViewMemory::Match());
    return batch;
  }

 private:
  const std::unique_ptr<ColourNetwork> network_;
  const std::shared_ptr<const Appearance> appearance_;
  const ViewMemory memory_;
  const std::vector<uint8_t> ignored_;
};

class AppearanceScorer final : public Scorer {
 public:
  AppearanceScorer(std::unique_ptr<Scorer> motion, std::unique_ptr<AppearanceReader> reader,
                   const Model& model)
      : motion_(std::move(motion)),
        reader_(std::move(reader)),
        appearance_(model.appearance),
        judge_(*appearance_, model.masks) {}

  int largest_batch() const override { return motion_->largest_batch(); }

  absl::Status Encode(std::span<CachedFrame* const> frames) const override {
    return motion_->Encode(frames);
  }

  absl::StatusOr<std::vector<RawScore>> Score(std::span<const Window> windows) const override {
    GW_ASSIGN_OR_RETURN(std::vector<RawScore> scores, motion_->Score(windows));
    std::vector<const Image*> pictures;
    std::vector<RawScore*> waiting;
    const auto gather = [&](bool judged) {
      for (size_t i = 0; i < windows.size(); ++i) {
        const CachedFrame& frame = *windows[i].back();
        if (frame.colour == nullptr || frame.judge_appearance != judged) continue;
        pictures.push_back(frame.colour.get());
        waiting.push_back(&scores[i]);
      }
      return pictures.size();
    };
    const size_t judged = gather(true);
    if (gather(false) == 0) return scores;
    GW_ASSIGN_OR_RETURN(const AppearanceReader::Batch batch, reader_->Read(pictures, judged));
    for (size_t i = 0; i < waiting.size(); ++i) waiting[i]->new_colours = batch.new_colours[i];
    for (size_t i = 0; i < judged; ++i) {
      if (!AllFinite(batch.patches[i]))
        return absl::InternalError("the model's output is not a number; train it again");
      waiting[i]->appearance =
          std::make_shared<AppearanceScore>(judge_.Judge(batch.patches[i], batch.matches[i]));
    }
    return scores;
  }

 private:
  const std::unique_ptr<Scorer> motion_;
  const std::unique_ptr<AppearanceReader> reader_;
  const std::shared_ptr<const Appearance> appearance_;
  const AppearanceJudge judge_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<AppearanceReader>> MakeAppearanceReader(const Model& model,
                                                                       const Compute& compute) {
  if (compute.cuda_device.has_value()) return MakeDeviceReader(model, compute);
  GW_ASSIGN_OR_RETURN(std::unique_ptr<ColourNetwork> network,
                      MakeColourNetwork(*model.appearance, model.weights, compute));
  return std::make_unique<CpuReader>(std::move(network), model);
}

absl::StatusOr<std::unique_ptr<Scorer>> WithAppearance(std::unique_ptr<Scorer> motion,
                                                       const Model& model, const Compute& compute) {
  GW_ASSIGN_OR_RETURN(std::unique_ptr<AppearanceReader> reader,
                      MakeAppearanceReader(model, compute));
  return std::make_unique<AppearanceScorer>(std::move(motion), std::move(reader), model);
}

}  // namespace glitchwatch
