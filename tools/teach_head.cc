// teach_head DATA MODELS > shipped_head.inc: teaches the head that glitchwatch ships. DATA has a
// folder for each of the benchmark's games, and MODELS has GAME.gwm for each. Games that are kept
// apart are passed over. docs/method.md has the whole recipe.

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "frame/shrink.h"
#include "media/episodes/numpy_array.h"
#include "media/find_recordings.h"
#include "models/backends/torch/torch_errors.h"
#include "models/file/model_file.h"
#include "nlohmann/json.hpp"
#include "training/colour/real_faults.h"
#include "training/heads/head_fitting.h"
#include "training/heads/replay.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kTeachingSteps = 1500;
constexpr int kEveryFewFrames = 3;
constexpr int64_t kLargestInputFile = int64_t{1} << 28;
// Clean recordings open with the game's title screen, which every level shares.
constexpr double kTitleSeconds = 4;

// So many lessons of one kind for each game, and their weight.
struct Portion {
  size_t lessons;
  float weight;
};
constexpr Portion kCleanPlay = {700, 3};
constexpr Portion kVariedPlay = {500, 1.5F};
constexpr Portion kMadeUpFaults = {1200, 4};
constexpr Portion kNewLevels = {280, 2};
constexpr Portion kPlainFaultsThere = {120, 0.4F};
constexpr Portion kEachOtherGame = {40, 0.12F};
// The lessons are for each clip, and the weight is for all kinds together.
constexpr Portion kRealFaults = {30, 4};

// Recordings, and what the ConvLSTM made of those frames that have a colour picture.
struct Played {
  std::vector<Clip> clips;
  std::vector<ReplayedFrame> frames;
};

std::vector<fs::path> RecordingsIn(const fs::path& folder) {
  std::vector<fs::path> paths;
  for (const FoundRecording& found : FindRecordings(std::array{folder})) {
    TORCH_CHECK(found.status.ok(), found.status.message());
    paths.push_back(found.path);
  }
  return paths;
}

class GameTeacher {
 public:
  GameTeacher(fs::path data, const fs::path& model, const Compute& compute)
      : data_(std::move(data)),
        model_(ValueOrThrow(LoadModel(model))),
        compute_(compute.ForScoring(model_.calibrated_in_int8)),
        comparer_(model_, compute_) {}

  GameLessons Gather(std::span<const fs::path> games) {
    AddCleanPlayAndMadeUpFaults();
    std::vector<fs::path> kinds(fs::directory_iterator(data_ / "test"), {});
    std::erase(kinds, data_ / "test" / "normal");
    std::ranges::sort(kinds);
    for (const fs::path& kind : kinds) {
      pools_.push_back({.weight = kRealFaults.weight / static_cast<float>(kinds.size())});
      for (const fs::path& clip : RecordingsIn(kind)) AddRealFaults(clip);
    }
    for (const fs::path& other : games) {
      if (other == data_) continue;
      constexpr size_t kFrames = 600;
      const Played played =
          Play(std::span<const fs::path>(RecordingsIn(other / "hour")).first(1), kFrames);
      AddPool(played.frames, kEachOtherGame, [this](const ReplayedFrame& frame, Random&) {
        return AsItIs(frame, Mark::kTouched, Place::kOtherGame);
      });
    }
    return std::move(pools_);
  }

 private:
  Played Play(std::span<const fs::path> recordings, size_t most_frames = SIZE_MAX) const {
    Played played;
    for (const fs::path& path : recordings) {
      Clip& clip = played.clips.emplace_back(Clip{.source = path, .colour_step = kEveryFewFrames});
      const auto recording =
          ValueOrThrow(Recording::Open(path, ReadOptions().For(model_.InputSize())));
      while (clip.size() < most_frames) {
        const std::optional<DecodedFrame> frame = ValueOrThrow(recording->Next());
        if (!frame.has_value()) break;
        Image colour = Shrink(frame->image.View(), model_.InputSize(), 3);
        clip.push_back(Shrink(colour.View(), model_.spec.size, model_.spec.channels));
        if (frame->index % kEveryFewFrames == 0) clip.colour.push_back(std::move(colour));
      }
    }
    std::vector<const Clip*> clips;
    clips.reserve(played.clips.size());
    for (const Clip& clip : played.clips) clips.push_back(&clip);
    played.frames = ValueOrThrow(ReplayInGray(model_, compute_, clips, {}));
    std::erase_if(played.frames,
                  [](const ReplayedFrame& frame) { return frame.number % kEveryFewFrames != 0; });
    return played;
  }

  HeadLesson AsItIs(const ReplayedFrame& frame, Mark mark, Place place) const {
    return {comparer_.Compare(*frame.still.picture, frame.cues),
            std::vector(comparer_.ignored().size(), mark), place};
  }

  // From frames that are spread evenly.
  template <typename Make>
  void AddLessons(std::span<const ReplayedFrame> frames, size_t count, Make make) {
    std::vector<HeadLesson>& lessons = pools_.back().lessons;
    const size_t first = lessons.size();
    lessons.resize(first + count);
    const absl::Status status = ForEachOnThreads(count, compute_, [&](size_t i) {
      Random random = Random(pools_.size()).Fork(first + i);
      lessons[first + i] = make(frames[i * frames.size() / count], random);
    });
    TORCH_CHECK(status.ok(), status.message());
  }

  template <typename Make>
  void AddPool(std::span<const ReplayedFrame> frames, Portion portion, Make make) {
    pools_.push_back({.weight = portion.weight});
    AddLessons(frames, portion.lessons, make);
  }

  void AddCleanPlayAndMadeUpFaults() {
    const Played clean = Play(RecordingsIn(data_ / "hour"));
    std::vector<const Image*> pictures;
    pictures.reserve(clean.frames.size());
    for (const ReplayedFrame& frame : clean.frames) pictures.push_back(frame.still.picture);
    const HeadLessonMaker maker(comparer_, std::move(pictures));
    AddPool(clean.frames, kCleanPlay, [this](const ReplayedFrame& frame, Random&) {
      return AsItIs(frame, Mark::kClean, Place::kKnown);
    });
    AddPool(clean.frames, kVariedPlay, [&](const ReplayedFrame& frame, Random& random) {
      return maker.Clean(*frame.still.picture, frame.cues, {}, random);
    });
    AddPool(clean.frames, kMadeUpFaults, [&](const ReplayedFrame& frame, Random& random) {
      return maker.Faulty(*frame.still.picture, frame.cues, {}, random);
    });
    Played fresh = Play(RecordingsIn(data_ / "new_level"));
    std::erase_if(fresh.frames,
                  [](const ReplayedFrame& frame) { return frame.still.time < kTitleSeconds; });
    AddPool(fresh.frames, kNewLevels, [this](const ReplayedFrame& frame, Random&) {
      return AsItIs(frame, Mark::kClean, Place::kUnknown);
    });
    AddPool(fresh.frames, kPlainFaultsThere, [&](const ReplayedFrame& frame, Random& random) {
      return maker.PlainlyFaulty(*frame.still.picture, frame.cues, random);
    });
  }

  // `masks` is [frames, rows, columns]: how much of each cell differs from the clean twin.
  std::vector<Mark> MarksOf(const NumpyArray& masks, int frame) const {
    const NumpyArray mask = ValueOrThrow(Item(masks, frame));
    const Size cells = {static_cast<int>(mask.shape.at(1)), static_cast<int>(mask.shape.at(0))};
    return MarksOfRealFault({cells, 1, {mask.data.begin(), mask.data.end()}},
                            model_.appearance->Patches());
  }

  void AddRealFaults(const fs::path& clip) {
    const fs::path path =
        (data_ / "masks" / clip.lexically_relative(data_)).replace_extension(".npy");
    const std::string bytes = ValueOrThrow(ReadFile(path, kLargestInputFile));
    const NumpyArray masks = ValueOrThrow(ParseNpy(bytes));
    TORCH_CHECK(masks.type == "u1", path.string(), ": is not an array of bytes");
    Played played = Play(std::array{clip});
    std::erase_if(played.frames, [&](const ReplayedFrame& frame) {
      return std::ranges::count(MarksOf(masks, frame.number), Mark::kChanged) == 0;
    });
    AddLessons(played.frames, std::min(played.frames.size(), kRealFaults.lessons),
               [&](const ReplayedFrame& frame, Random&) {
                 return HeadLesson(comparer_.Compare(*frame.still.picture, frame.cues),
                                   MarksOf(masks, frame.number), Place::kKnown);
               });
  }

  const fs::path data_;
  const Model model_;
  const Compute compute_;
  const Comparer comparer_;
  GameLessons pools_;
};

void Teach(const fs::path& data, const fs::path& models) {
  std::vector<fs::path> games;
  for (const fs::directory_entry& entry : fs::directory_iterator(data)) {
    const fs::path& game = entry.path();
    const std::string facts = ValueOrThrow(ReadFile(game / "recorded.json", kLargestInputFile));
    if (nlohmann::json::parse(facts).at("kept_apart") == false) games.push_back(game);
  }
  TORCH_CHECK(!games.empty(), data.string(), ": has no game to learn from");
  std::ranges::sort(games);
  const Compute compute = ValueOrThrow(ChooseCompute({}));
  std::vector<GameLessons> lessons;
  for (const fs::path& game : games) {
    absl::FPrintF(stderr, "Gathering lessons from %s\n", game.string());
    lessons.push_back(
        GameTeacher(game, models / game.filename().concat(".gwm"), compute).Gather(games));
  }
  absl::FPrintF(stderr, "Teaching\n");
  absl::PrintF("// Written by tools/teach_head.cc.\n");
  for (const auto& [name, array] : FitHead(lessons, {.steps = kTeachingSteps}, compute)) {
    absl::PrintF("// %s", name);
    for (size_t i = 0; i < array.values.size(); ++i)
      absl::PrintF("%s%.4f,", i % 12 == 0 ? "\n" : "", array.values[i]);
    absl::PrintF("\n");
  }
}

}  // namespace
}  // namespace glitchwatch

int main(int argc, char** argv) {
  const absl::Status status = glitchwatch::CatchingTorch(absl::StatusCode::kInvalidArgument, [&] {
    if (argc != 3)
      return absl::InvalidArgumentError("give the benchmark's folder and that of its models");
    glitchwatch::Teach(argv[1], argv[2]);
    return absl::OkStatus();
  });
  if (!status.ok()) absl::FPrintF(stderr, "error: %s\n", status.message());
  return status.ok() ? 0 : 2;
}
