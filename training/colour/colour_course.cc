#include "training/colour/colour_course.h"

#include <algorithm>
#include <array>

#include "base/files/memory_file.h"
#include "base/status.h"
#include "frame/shrink.h"
#include "media/codec/video_writer.h"
#include "media/sources/video_file.h"
#include "models/file/view_pictures.h"

namespace glitchwatch {
namespace {

constexpr const char* kProjectionArray = "teacher.projection";
constexpr const char* kDescribedArray = "teacher.described";
constexpr const char* kHardPicturesArray = "hard.pictures";
constexpr double kTeacherShare = 0.15;
constexpr int64_t kMostDescribed = 6000;

// RGB pictures of one size, in the order of play, after H.264 at that rate factor.
absl::StatusOr<std::vector<Image>> EncodedAgain(std::span<const Image* const> pictures,
                                                int rate_factor) {
  std::vector<TimedImage> timed;
  for (const Image* picture : pictures)
    timed.push_back({picture, static_cast<double>(timed.size()) / 30});
  GW_ASSIGN_OR_RETURN(const std::string bytes, EncodeVideo(timed, {.quality = rate_factor}));
  GW_ASSIGN_OR_RETURN(const MemoryFile file, MemoryFile::Create(bytes));
  GW_ASSIGN_OR_RETURN(
      const auto video,
      OpenVideoFile(file.path(), {.enough_side = kLargestFrameSide, .remove_bars = false}));
  std::vector<Image> decoded;
  for (const Image* picture : pictures) {
    GW_ASSIGN_OR_RETURN(const std::optional<DecodedFrame> frame, video->Next());
    if (!frame.has_value()) return absl::InternalError("the video encoder dropped a picture");
    decoded.push_back(Shrink(frame->image.View(), picture->size, 3));
  }
  return decoded;
}

// A video codec takes the grain out of what moves, which is no blurred texture. No filter on one
// picture does the like.
absl::StatusOr<std::vector<Image>> CompressedPictures(std::span<const Clip> clips) {
  constexpr size_t kMostRuns = 96;
  constexpr std::array kRateFactors = {29, 33, 37};
  const std::vector<std::vector<const Image*>> runs = SampleRuns(clips, kMostRuns);
  std::vector<Image> pictures;
  for (size_t first = 0; first < std::min(kRateFactors.size(), runs.size()); ++first) {
    std::vector<const Image*> video;
    for (size_t i = first; i < runs.size(); i += kRateFactors.size())
      video.insert(video.end(), runs[i].begin(), runs[i].end());
    GW_ASSIGN_OR_RETURN(std::vector<Image> decoded, EncodedAgain(video, kRateFactors[first]));
    for (size_t i = 1; i < decoded.size(); i += 2) pictures.push_back(std::move(decoded[i]));
  }
  return pictures;
}

}  // namespace

absl::StatusOr<std::unique_ptr<ColourCourse>> ColourCourse::Prepare(
    const Appearance& appearance, const Teacher& teacher, const Footage& footage,
    const Arrays& state, const Options& options, const Compute& compute, const Progress& progress) {
  std::unique_ptr<ColourCourse> course(new ColourCourse());
  GW_ASSIGN_OR_RETURN(course->earlier_views_, ViewPictures(appearance));
  std::vector<const Image*> pictures;
  for (const Clip& clip : footage.training) {
    for (const Image& picture : clip.colour) pictures.push_back(&picture);
  }
  // They are about a third of what is learned from.
  const size_t repeats =
      std::max<size_t>(1, pictures.size() / 2 / (course->earlier_views_.size() + 1));
  for (const Image& view : course->earlier_views_) pictures.insert(pictures.end(), repeats, &view);
  GW_ASSIGN_OR_RETURN(std::vector<Image> compressed, CompressedPictures(footage.training));
  course->lessons_.emplace(std::move(pictures), std::move(compressed), options.seed);

  int64_t most = std::min(kMostDescribed, options.steps.value_or(kMostDescribed) * 2 / 3 + 8);
  std::optional<double> seconds;
  if (const auto described = state.find(kDescribedArray); described != state.end()) {
    most = static_cast<int64_t>(std::clamp<float>(described->second.values[0], 1, kMostDescribed));
  } else if (options.seconds.has_value()) {
    seconds = kTeacherShare * *options.seconds;
  }
  if (state.contains(kHardPicturesArray))
    course->lessons_->hard_cases().Import(state.at(kHardPicturesArray));
  if (state.contains(kProjectionArray)) course->projection_ = state.at(kProjectionArray);
  GW_RETURN_IF_ERROR(
      course->lessons_->Prepare(teacher, compute, most, seconds, course->projection_, progress));
  return course;
}

void ColourCourse::AddToWeights(Arrays& weights) const { weights[kProjectionArray] = projection_; }

void ColourCourse::AddToState(Arrays& state) {
  AddToWeights(state);
  state[kDescribedArray] = {{1}, {static_cast<float>(lessons_->described())}};
  state[kHardPicturesArray] = lessons_->hard_cases().Export();
}

}  // namespace glitchwatch
