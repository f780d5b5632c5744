#include "eval/timing/stage_speed.h"

#include "absl/strings/str_format.h"
#include "base/files/memory_file.h"
#include "detect/pipeline/local_stream.h"
#include "eval/timing/load_report.h"
#include "eval/timing/network_speed.h"
#include "frame/shrink.h"
#include "media/codec/video_writer.h"
#include "media/recording.h"
#include "models/backends/cpu/kernels.h"
#include "models/backends/cpu/v1_cpu_network.h"
#include "models/file/model_file.h"
#include "models/networks/v1/input_planes.h"
#include "models/scoring/made_up_frames.h"
#include "nlohmann/json.hpp"
#include "opencv2/core.hpp"
#include "training/footage/sampler.h"
#include "training/loop/trainer.h"

namespace glitchwatch {
namespace {

constexpr int kMostStageFrames = 300;

absl::StatusOr<MemoryFile> MadeUpVideo() {
  std::vector<Image> pictures(8);
  for (size_t i = 0; i < pictures.size(); ++i)
    pictures[i] = MadeUpFrame({1920, 1080}, 1, static_cast<int>(i));
  std::vector<TimedImage> frames(40);
  for (size_t i = 0; i < frames.size(); ++i)
    frames[i] = {&pictures[i % pictures.size()], static_cast<double>(i) / 30};
  GW_ASSIGN_OR_RETURN(const std::string bytes, EncodeVideo(frames, {}));
  return MemoryFile::Create(bytes);
}

class Stages {
 public:
  Stages(Model model, const Compute& compute, double seconds, const Progress& progress)
      : model_(std::move(model)), compute_(compute), seconds_(seconds), progress_(progress) {}

  absl::StatusOr<std::vector<Speed>> Run(const std::filesystem::path& input) {
    GW_RETURN_IF_ERROR(Frames(input));
    if (model_.spec.architecture == Architecture::kV1 && !compute_.cuda_device.has_value())
      GW_RETURN_IF_ERROR(Kernels());
    GW_ASSIGN_OR_RETURN(const std::vector<Speed> network,
                        MeasureNetwork(model_, compute_, seconds_));
    speeds_.insert(speeds_.end(), network.begin(), network.end());
    GW_RETURN_IF_ERROR(Faults());
    return speeds_;
  }

 private:
  absl::Status Add(std::string name, double count, std::string unit,
                   const std::function<absl::Status()>& work) {
    if (progress_.StopRequested()) return absl::CancelledError("stopped");
    progress_.update({"Measuring " + name});
    GW_ASSIGN_OR_RETURN(const double rate, Rate(count, seconds_, work));
    speeds_.push_back({std::move(name), rate, std::move(unit)});
    return absl::OkStatus();
  }

  absl::Status AddPlain(std::string name, double count, std::string unit,
                        const std::function<void()>& work) {
    return Add(std::move(name), count, std::move(unit), [&work] {
      work();
      return absl::OkStatus();
    });
  }

  absl::Status Read(const std::filesystem::path& input,
                    const std::function<absl::Status(const DecodedFrame&)>& use) const {
    GW_ASSIGN_OR_RETURN(
        const auto recording,
        Recording::Open(input, ReadOptions{.threads = compute_.threads}.For(model_.InputSize())));
    for (int i = 0; i < kMostStageFrames; ++i) {
      GW_ASSIGN_OR_RETURN(const std::optional<DecodedFrame> frame, recording->Next());
      if (!frame.has_value()) break;
      GW_RETURN_IF_ERROR(use(*frame));
    }
    return absl::OkStatus();
  }

  absl::Status Frames(const std::filesystem::path& input) {
    const ModelSpec& spec = model_.spec;
    GW_RETURN_IF_ERROR(Read(input, [&](const DecodedFrame& frame) {
      clip_.push_back(Shrink(frame.image.View(), spec.size, spec.channels));
      return absl::OkStatus();
    }));
    const auto count = static_cast<double>(clip_.size());
    GW_RETURN_IF_ERROR(Add("decode", count, "frames/s", [&] {
      return Read(input, [](const DecodedFrame&) { return absl::OkStatus(); });
    }));
    const std::vector<uint8_t> rgba(size_t{1920} * 1080 * 4, 100);
    GW_RETURN_IF_ERROR(AddPlain("shrink_1080p_rgba", 1, "frames/s", [&] {
      Shrink({rgba, {1920, 1080}, PixelFormat::kRgba}, spec.size, spec.channels);
    }));

    GW_ASSIGN_OR_RETURN(const std::unique_ptr<Engine> engine, Engine::Create(model_, compute_));
    return Add("decode_and_score", count, "frames/s", [&]() -> absl::Status {
      GW_ASSIGN_OR_RETURN(const auto stream, OpenLocalStream(*engine, kDefaultFalseAlarmsPerHour,
                                                             [](const Result&) {}));
      GW_RETURN_IF_ERROR(
          Read(input, [&](const DecodedFrame& frame) { return stream->Push(frame.View()); }));
      return stream->Finish();
    });
  }

  // On one thread.
  absl::Status Kernels() {
    GW_ASSIGN_OR_RETURN(const V1CpuNetwork network,
                        V1CpuNetwork::Create(model_, compute_.precision));
    V1CpuNetwork::Workspace work(network);
    size_t t = 0;
    GW_RETURN_IF_ERROR(AddPlain("input_planes", 1, "frames/s", [&] {
      t = (t + 1) % clip_.size();
      WriteInputPlanes(clip_[t], clip_[t > 0 ? t - 1 : 0], work.planes.data,
                       work.planes.row_stride);
    }));
    const std::shared_ptr<float> encodings =
        AlignedFloats(network.EncodedFloats() * model_.spec.window);
    std::vector<float*> window(model_.spec.window);
    for (size_t i = 0; i < window.size(); ++i)
      window[i] = encodings.get() + i * network.EncodedFloats();
    GW_RETURN_IF_ERROR(AddPlain("network", 1, "frames/s", [&] {
      std::ranges::rotate(window, window.begin() + 1);
      network.Encode(work, window.back());
      network.Read(window, work);
    }));
    const double rate = speeds_.back().value;
    speeds_.push_back({"network_nominal", rate * network.Cost().nominal / 1e9, "GFLOP/s"});
    speeds_.push_back({"network_executed", rate * network.Cost().executed / 1e9, "GFLOP/s"});
    return AddPlain("multiply_peak", MultiplyFlatOut(compute_.precision) / 1e9, "GFLOP/s",
                    [this] { MultiplyFlatOut(compute_.precision); });
  }

  // The examples of one training step, on one thread. Training makes them on two.
  absl::Status Faults() {
    const std::vector<Clip> clips = {clip_};
    if (std::ssize(clip_) < model_.spec.Depth() + 8) return absl::OkStatus();
    const Sampler sampler(model_.spec, clips, 0);
    int64_t step = 0;
    return AddPlain("make_faults", 10, "steps/s", [&] {
      for (int i = 0; i < 10 * kShards; ++i) sampler.Draw(step + i / kShards, i % kShards);
      step += 10;
    });
  }

  const Model model_;
  const Compute compute_;
  const double seconds_;
  const Progress& progress_;
  Clip clip_;
  std::vector<Speed> speeds_;
};

}  // namespace

absl::StatusOr<StageResult> MeasureStages(const StageOptions& options, const Progress& progress) {
  cv::setNumThreads(0);
  GW_ASSIGN_OR_RETURN(const Compute chosen, ChooseCompute(options.compute));
  GW_ASSIGN_OR_RETURN(Model model,
                      options.model.empty() ? UntrainedModel({}) : LoadModel(options.model));
  GW_ASSIGN_OR_RETURN(const MemoryFile video,
                      options.input.empty() ? MadeUpVideo() : MemoryFile::Create());
  const Compute compute = chosen.ForScoring(model.calibrated_in_int8);
  StageResult result = {absl::StrCat(compute.Describe(), ", ", InstructionSet())};
  GW_ASSIGN_OR_RETURN(result.speeds,
                      Stages(std::move(model), compute, options.seconds, progress)
                          .Run(options.input.empty() ? video.path() : options.input));
  return result;
}

std::vector<std::string> StageResult::Table() const {
  std::vector<std::string> lines = {"On " + machine + ":"};
  for (const Speed& speed : speeds)
    lines.push_back(absl::StrFormat("%-24s %10.1f %s", speed.name, speed.value, speed.unit));
  return lines;
}

std::string StageResult::Json() const {
  nlohmann::ordered_json stages;
  for (const Speed& speed : speeds)
    stages[speed.name] = {{"value", speed.value}, {"unit", speed.unit}};
  return nlohmann::ordered_json(
             {{"format", kBenchFormat}, {"machine", machine}, {"stages", stages}})
             .dump(2) +
         "\n";
}

}  // namespace glitchwatch
