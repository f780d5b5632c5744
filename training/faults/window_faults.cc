#include "training/faults/window_faults.h"

#include <algorithm>
#include <array>

#include "opencv2/core.hpp"
#include "training/faults/fills.h"
#include "training/faults/overlay.h"
#include "training/faults/regions.h"

namespace glitchwatch {
namespace {

// In the order of Family.
constexpr std::array<float, kFamilyCount> kFamilyShares = {0.13F, 0.08F, 0.08F, 0.13F, 0.10F, 0.16F,
                                                           0.17F, 0.03F, 0.07F, 0.02F, 0.03F};

// A fault on every frame, and where in each there is evidence of it.
struct Drawn {
  Layer shown;
  Layer region;
};

// Nothing is drawn, so whatever was there stays, and moving edges leave trails.
Layer Stale(const Scene& scene, const Layer& region, Random& random) {
  cv::Mat screen = (random.Chance(0.5F) ? scene.elsewhere : scene.earlier.front()).clone();
  const cv::Point2f speed = RandomDirection(random) * random.LogUniform(1, 6);
  const cv::Mat drawn = region.front() < 128;
  for (int age = random.Int(0, 8); age > 0; --age) {
    const cv::Point shift = speed * age;
    const cv::Rect whole({}, scene.size());
    const cv::Rect to = (whole + shift) & whole;
    if (!to.empty()) scene.earlier.back()(to - shift).copyTo(screen(to), drawn(to - shift));
  }
  Layer left = {screen};
  for (size_t t = 0; t + 1 < region.size(); ++t)
    left.push_back(Blend(scene.frames[t], left.back(), region[t]));
  return left;
}

AssetFault FaultOf(Family family, Random& random) {
  switch (family) {
    case Family::kPattern:
      return random.Chance(0.45F) ? AssetFault::kChecks : AssetFault::kGrain;
    case Family::kSmear:
      return AssetFault::kScale;
    case Family::kPaste:
      return AssetFault::kMisplaced;
    case Family::kFlicker:
      return AssetFault::kStripes;
    case Family::kWarp:
      return AssetFault::kWarp;
    case Family::kLighting:
      return AssetFault::kTint;
    default:
      return AssetFault::kFlat;
  }
}

Drawn Regional(Family family, const Scene& scene, const cv::Mat& overlay, Random& random) {
  const AssetFault fault = FaultOf(family, random);
  const Motion motion = FollowCamera(scene.frames, random);
  Drawn drawn{.region = MakeRegion(fault, scene, motion, random)};
  // One material often shows in several places.
  while (random.Chance(0.35F)) {
    const Layer more = MakeRegion(fault, scene, motion, random);
    for (size_t t = 0; t < more.size(); ++t) drawn.region[t] |= more[t];
  }
  Scene bare = scene;
  bare.elsewhere = WithoutOverlay(scene.elsewhere, overlay);
  for (Layer* layer : {&bare.frames, &bare.earlier}) {
    for (cv::Mat& frame : *layer) frame = WithoutOverlay(frame, overlay);
  }
  const Layer fill = family == Family::kStale ? Stale(bare, drawn.region, random)
                                              : MakeFill(fault, bare, motion, drawn.region, random);
  const bool under_overlay = random.Chance(0.85F);
  for (size_t t = 0; t < fill.size(); ++t) {
    if (under_overlay) drawn.region[t] -= overlay;
    drawn.shown.push_back(Blend(scene.frames[t], fill[t], drawn.region[t]));
  }
  return drawn;
}

// Only the seam gives a tear away.
Drawn Tear(const Scene& scene, Random& random) {
  Layer all = scene.earlier;
  all.insert(all.end(), scene.frames.begin(), scene.frames.end());
  const int height = scene.size().height;
  Drawn drawn;
  for (size_t t = scene.earlier.size(); t < all.size(); ++t) {
    const int seam = random.Int(height / 10, height - height / 10);
    const cv::Mat& old = all[t - random.Int(1, static_cast<int>(scene.earlier.size()))];
    cv::Mat share = cv::Mat::zeros(scene.size(), CV_8U);
    share.rowRange(seam, height).setTo(255);
    share.row(seam).setTo(random.Int(0, 255));
    drawn.shown.push_back(Blend(all[t], old, share));
    share.rowRange(std::min(seam + 5, height), height).setTo(0);
    drawn.region.push_back(share);
  }
  return drawn;
}

Drawn WholeFrame(Family family, const Scene& scene, Random& random) {
  double gain = 0;
  cv::Scalar offset;
  if (family == Family::kBlank) {
    offset = AnyColour(random);
  } else if (random.Chance(0.25F)) {
    gain = -1;
    offset = cv::Scalar::all(255);
  } else {
    gain = random.Chance(0.5F) ? random.LogUniform(0.04F, 0.25F) : random.LogUniform(3.5F, 8);
  }
  Drawn drawn;
  for (const cv::Mat& frame : scene.frames) {
    cv::Mat shown;
    cv::addWeighted(frame, gain, cv::Mat(frame.size(), frame.type(), offset), 1, 0, shown);
    drawn.shown.push_back(shown);
    drawn.region.emplace_back(scene.size(), CV_8U, cv::Scalar(255));
  }
  return drawn;
}

cv::Mat InAnyChannel(const cv::Mat& picture) {
  if (picture.channels() == 1) return picture;
  cv::Mat most;
  cv::reduce(picture.reshape(1, static_cast<int>(picture.total())), most, 1, cv::REDUCE_MAX);
  return most.reshape(1, picture.rows);
}

// A change counts when it stands out from the pixel's own brightness.
cv::Mat MarkChanges(const cv::Mat& clean, const cv::Mat& shown, const cv::Mat& region) {
  cv::Mat difference;
  cv::absdiff(clean, shown, difference);
  const cv::Mat visible = difference > cv::Mat(clean * 0.08 + cv::Scalar::all(4));
  cv::Mat marks = cv::Mat::zeros(clean.size(), CV_8U);
  marks.setTo(static_cast<int>(Mark::kTouched), region | InAnyChannel(difference));
  marks.setTo(static_cast<int>(Mark::kChanged), (region > 0) & InAnyChannel(visible));
  return marks;
}

}  // namespace

Family PickFamily(Random& random) {
  float left = random.Uniform(0, 1);
  for (int family = 0; family < kFamilyCount; ++family) {
    left -= kFamilyShares[family];
    if (left < 0) return static_cast<Family>(family);
  }
  return Family::kFlat;
}

Faulty AddFault(Family family, const Scene& scene, const cv::Mat& overlay, Random& random) {
  Drawn drawn;
  if (family == Family::kTear) {
    drawn = Tear(scene, random);
  } else if (family == Family::kBlank || family == Family::kExposure) {
    drawn = WholeFrame(family, scene, random);
  } else {
    drawn = Regional(family, scene, overlay, random);
  }

  // Most faults last through the window. Some begin in it, and some end in it.
  const int count = static_cast<int>(scene.frames.size());
  const int first = random.Chance(0.3F) ? random.Int(1, count - 1) : 0;
  const int last = random.Chance(0.12F) ? random.Int(first, count - 1) : count - 1;
  Faulty faulty;
  for (int t = 0; t < count; ++t) {
    const bool on = t >= first && t <= last;
    faulty.shown.push_back(on ? drawn.shown[t] : scene.frames[t]);
    faulty.marks.push_back(on ? MarkChanges(scene.frames[t], drawn.shown[t], drawn.region[t])
                              : cv::Mat(cv::Mat::zeros(scene.size(), CV_8U)));
  }
  return faulty;
}

}  // namespace glitchwatch
