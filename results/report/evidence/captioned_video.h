#ifndef GLITCHWATCH_RESULTS_REPORT_EVIDENCE_CAPTIONED_VIDEO_H_
#define GLITCHWATCH_RESULTS_REPORT_EVIDENCE_CAPTIONED_VIDEO_H_

#include <filesystem>
#include <memory>

#include "frame/result.h"
#include "media/codec/video_writer.h"

namespace glitchwatch {

inline constexpr int kLongestVideoSide = 1280;

// A copy of a recording with each frame's number and regularity under it, and the heat map over it.
class CaptionedVideo {
 public:
  explicit CaptionedVideo(const std::filesystem::path& path)
      : writer_(VideoWriter::Create(path, {})) {}

  // `bug` names the events that are open. A failure is reported by Finish.
  void Add(const Image& picture, const Score& score, std::string_view bug);
  absl::Status Finish() { return writer_->Finish(); }

 private:
  const std::unique_ptr<VideoWriter> writer_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_EVIDENCE_CAPTIONED_VIDEO_H_
