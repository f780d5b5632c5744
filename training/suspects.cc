#include "training/suspects.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "detect/events/event_tracker.h"

namespace glitchwatch {
namespace {

// Log-odds of the lasting signal. Clean play passes them a few times an hour.
constexpr float kSureOfAFault = 3.5F;
constexpr float kStillSuspect = 0;

struct Peak {
  float height;
  size_t frames;
  Suspect suspect;
};

void AddPeaks(const ModelSpec& spec, const Clip& clip, std::span<const Signals> curve,
              std::vector<Peak>& peaks) {
  const auto time = [&](size_t signal) {
    return clip.start + static_cast<double>(signal + spec.Depth()) * spec.Interval();
  };
  for (size_t first = 0, end = 0; first < curve.size(); first = end + 1) {
    float height = kStillSuspect;
    for (end = first; end < curve.size() && curve[end].lasting_fault > kStillSuspect; ++end)
      height = std::max(height, curve[end].lasting_fault);
    if (height > kSureOfAFault)
      peaks.push_back({height, end - first, {clip.source, time(first), time(end - 1)}});
  }
}

bool IsNear(std::span<const Suspect> suspects, const std::string& source, double time) {
  return std::ranges::any_of(suspects, [&](const Suspect& suspect) {
    return time >= suspect.from - kQuietSeconds && time <= suspect.to + kQuietSeconds &&
           source == suspect.source;
  });
}

// Each piece's first frame and its end. It starts at a frame that has a colour picture.
std::vector<std::pair<int, int>> CleanPieces(std::span<const Suspect> suspects,
                                             const ModelSpec& spec, const Clip& clip) {
  const auto is_clean = [&](int t) {
    return t < std::ssize(clip) && !IsNear(suspects, clip.source, clip.start + t * spec.Interval());
  };
  std::vector<std::pair<int, int>> pieces;
  for (int first = 0, end = 0; first < std::ssize(clip);
       first = (end / clip.colour_step + 1) * clip.colour_step) {
    for (end = first; is_clean(end);) ++end;
    if (end - first >= std::min<ptrdiff_t>(ShortestClip(spec), std::ssize(clip)))
      pieces.emplace_back(first, end);
  }
  return pieces;
}

Clip TakePiece(Clip& clip, int first, int end, const ModelSpec& spec) {
  Clip piece = {{}, clip.source,      clip.start + first * spec.Interval(),
                {}, clip.colour_step, clip.first + first};
  for (int t = first; t < end; ++t) {
    piece.push_back(std::move(clip[t]));
    if (t % clip.colour_step == 0 && !clip.colour.empty())
      piece.colour.push_back(std::move(clip.colour[t / clip.colour_step]));
  }
  return piece;
}

}  // namespace

std::vector<Suspect> FindSuspects(const ModelSpec& spec, std::span<const MeasuredClips> parts) {
  std::vector<Peak> peaks;
  size_t frames = 0;
  for (const auto& [clips, signals] : parts) {
    for (size_t i = 0; i < signals.size(); ++i) {
      if (clips[i].source.empty()) continue;  // An earlier model kept it.
      frames += signals[i].size();
      AddPeaks(spec, clips[i], signals[i], peaks);
    }
  }
  std::ranges::stable_sort(peaks, std::greater(), &Peak::height);
  std::vector<Suspect> suspects;
  size_t taken = 0;
  for (const Peak& peak : peaks) {
    taken += peak.frames;
    if (taken > frames / 20) break;
    suspects.push_back(peak.suspect);
  }
  return suspects;
}

void CutOut(std::span<const Suspect> suspects, const ModelSpec& spec, Footage& footage) {
  for (std::vector<Clip>* part : {&footage.training, &footage.held_out}) {
    std::vector<Clip> pieces;
    for (Clip& clip : *part) {
      for (const auto& [first, end] : CleanPieces(suspects, spec, clip))
        pieces.push_back(TakePiece(clip, first, end, spec));
    }
    if (!pieces.empty()) *part = std::move(pieces);
  }
  std::erase_if(footage.rule_moments, [&](const RuleMoment& moment) {
    return IsNear(suspects, moment.source, moment.start);
  });
}

}  // namespace glitchwatch
