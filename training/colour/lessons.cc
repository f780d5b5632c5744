#include "training/colour/lessons.h"

#include <algorithm>
#include <future>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "media/mat.h"
#include "opencv2/imgproc.hpp"
#include "training/faults/capture_changes.h"
#include "training/faults/effects.h"
#include "training/faults/scene.h"
#include "training/teacher/principal_axes.h"

namespace glitchwatch {
namespace {

constexpr int64_t kTeacherBatch = 4;
constexpr int64_t kBatchesForProjection = 32;
constexpr int kExamplesInAShard = 14;

// Of those that the teacher has not seen, the first so many are hard cases.
constexpr int kHardPictures = 2;

std::vector<const Image*> Shuffled(std::vector<const Image*> pictures, uint64_t seed) {
  Random(seed).Shuffle(pictures);
  return pictures;
}

// As if the camera had been a little nearer, and turned.
Image SeenOtherwise(const Image& picture, Random& random) {
  cv::Mat pixels = AsMat(picture).clone();
  if (random.Chance(0.4F)) cv::flip(pixels, pixels, 1);
  const float turn = random.Chance(0.3F) ? random.Signed(0.3F) : 0;
  return ToImage(Moved(pixels, Similarity(RandomPoint(pixels.size(), random), turn,
                                          random.LogUniform(1 + std::abs(turn) / 2, 1.5F))));
}

}  // namespace

void AddEffectTo(ColourExample& example, Random& random) {
  cv::Mat picture = AsMat(example.picture);
  cv::Mat cover = AddEffect({&picture, 1}, random);
  cv::resize(cover, cover, cover.size() / kPatchSide, 0, 0, cv::INTER_AREA);
  for (size_t i = 0; i < example.marks.size(); ++i) {
    if (cover.ptr<float>()[i] > 0.4F) example.marks[i] = std::min(example.marks[i], Mark::kTouched);
  }
  example.moment.reset();
}

Lessons::Lessons(std::vector<const Image*> pictures, std::vector<Image> compressed, uint64_t seed)
    : pictures_(Shuffled(std::move(pictures), seed)),
      compressed_(std::move(compressed)),
      random_(Random(seed).Fork(~uint64_t{0})),
      faults_(pictures_),
      hard_cases_(std::ssize(pictures_)) {}

int64_t Lessons::AnyMoment(Random& random) const {
  return static_cast<int64_t>(random.Bits() % pictures_.size());
}

const Image& Lessons::AnyCleanPicture(Random& random) const {
  if (!compressed_.empty() && random.Chance(0.1F))
    return compressed_[random.Bits() % compressed_.size()];
  return *pictures_[random.Chance(0.2F) ? hard_cases_.Draw(random) : AnyMoment(random)];
}

ColourExample Lessons::Make(const Image& picture, bool faulty, Random& random) const {
  if (faulty) return faults_.Add(picture, *pictures_[AnyMoment(random)], random);
  return {.picture = picture,
          .marks = std::vector(picture.size.Area() / kPatchSide / kPatchSide, Mark::kClean)};
}

ColourExample Lessons::Make(int64_t moment, bool faulty, Random& random) const {
  ColourExample example = Make(*pictures_[moment], faulty, random);
  if (!faulty) example.moment = moment;
  return example;
}

ColourExample Lessons::Shown(int64_t number) const {
  Random random = random_.Fork(0).Fork(number);
  return Make(number % std::ssize(pictures_), random.Chance(0.3F), random);
}

// A clean one often gets a new fault, and keeps the teacher's features for the rest of it.
ColourExample Lessons::Described(Random& random) const {
  const auto number = static_cast<int64_t>(random.Bits() % features_.size());
  ColourExample example = Shown(number);
  const std::optional<int64_t> moment = example.moment;
  const bool faulty_anew = moment.has_value() && random.Chance(0.5F);
  if (faulty_anew) example = Make(*moment, true, random);
  example.features = features_[number];
  for (size_t i = 0; faulty_anew && i < example.marks.size(); ++i) {
    if (example.marks[i] != Mark::kClean) example.features[i] = {};
  }
  return example;
}

ColourExample Lessons::Undescribed(Random& random) const {
  if (!compressed_.empty() && random.Chance(0.25F)) {
    const Image& picture = compressed_[random.Bits() % compressed_.size()];
    return Make(picture, random.Chance(0.6F), random);
  }
  const int64_t moment = AnyMoment(random);
  const bool faulty = random.Chance(0.75F);
  return random.Chance(0.4F) ? Make(SeenOtherwise(*pictures_[moment], random), faulty, random)
                             : Make(moment, faulty, random);
}

absl::StatusOr<Array> Lessons::DescribeBatch(const Teacher& teacher, int64_t batch) const {
  DrawWithoutIpp();
  std::array<Image, kTeacherBatch> pictures;
  std::array<const Image*, kTeacherBatch> pointers = {};
  for (int64_t i = 0; i < kTeacherBatch; ++i)
    pointers[i] = &(pictures[i] = Shown(batch * kTeacherBatch + i).picture);
  return teacher.Describe(pointers);
}

absl::Status Lessons::Prepare(const Teacher& teacher, const Compute& compute, int64_t most,
                              std::optional<double> seconds, Array& projection,
                              const Progress& progress) {
  const Stopwatch stopwatch;
  const int64_t batches = (most + kTeacherBatch - 1) / kTeacherBatch;
  const int workers = compute.cuda_device.has_value() ? 1 : compute.threads;
  std::vector<Array> waiting;  // For the projection.
  for (int64_t done = 0; done < batches;) {
    if (progress.StopRequested()) return absl::CancelledError("stopped before training began");
    progress.update(
        {absl::StrFormat("Studying how the game looks: picture %d", done * kTeacherBatch)});
    std::vector<std::future<absl::StatusOr<Array>>> round;
    for (; done < batches && std::ssize(round) < workers; ++done) {
      round.push_back(std::async(workers > 1 ? std::launch::async : std::launch::deferred, [&,
                                                                                            done] {
        SetThreadsPerOperation(1);
        return Catching(absl::StatusCode::kInternal, [&] { return DescribeBatch(teacher, done); });
      }));
    }
    for (auto& batch : round) {
      GW_ASSIGN_OR_RETURN(waiting.emplace_back(), batch.get());
    }
    const bool last = done == batches || stopwatch.Seconds() > seconds.value_or(HUGE_VAL);
    if (projection.values.empty() && !last && done < kBatchesForProjection) continue;
    GW_RETURN_IF_ERROR(Catching(absl::StatusCode::kInternal, [&] {
      if (projection.values.empty())
        projection = FitProjection(std::span(waiting).first(std::min(done, kBatchesForProjection)));
      for (const Array& batch : std::exchange(waiting, {})) {
        const std::vector<Feature> all = Project(batch, projection);
        for (auto first = all.begin(); first != all.end(); first += batch.shape[1])
          features_.emplace_back(first, first + batch.shape[1]);
      }
      return absl::OkStatus();
    }));
    if (last) break;
  }
  return absl::OkStatus();
}

std::vector<ColourExample> Lessons::Draw(int64_t step, int shard) const {
  DrawWithoutIpp();
  std::vector<ColourExample> examples(kExamplesInAShard);
  for (int i = 0; i < kExamplesInAShard; ++i) {
    Random random = random_.Fork(1 + step).Fork(shard).Fork(i);
    if (i % 2 == 0) {
      examples[i] = Described(random);
    } else if (i / 2 < kHardPictures) {
      examples[i] = Make(hard_cases_.Draw(random), false, random);
    } else {
      examples[i] = Undescribed(random);
    }
    if (random.Chance(kEffectShare)) AddEffectTo(examples[i], random);
    ChangeCapture(examples[i].picture, random);
  }
  return examples;
}

}  // namespace glitchwatch
