#ifndef GLITCHWATCH_SCAN_TEXT_CHECK_H_
#define GLITCHWATCH_SCAN_TEXT_CHECK_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "detect/inspectors/config.h"
#include "detect/text/text_follower.h"
#include "media/recording.h"
#include "results/report/input_record.h"

namespace glitchwatch {

// All that a scan does about the text in one input.
class TextCheck {
 public:
  TextCheck(const Config& config, const ModelInfo& model, bool still);

  // Call before the input is opened with `reading`, which it changes.
  void Start(ReadOptions& reading);
  // `frame` is the view of `decoded`, with what else is known of it.
  void Add(const DecodedFrame& decoded, const Frame& frame);

  // Call once the record has every score, and the events of its baseline.
  absl::Status Finish(const Progress& progress, InputRecord& record);

 private:
  struct Seen {
    ScreenText text;
    std::string jpeg;  // In base64, if it has a fault.
    std::shared_ptr<const Context> context;
  };

  void Keep(const ScreenText& text, const TextPicture& picture);
  absl::StatusOr<std::vector<ScreenText>> ReadApproved(const BaselineUse& baseline,
                                                       const Progress& progress) const;
  void AddFaults(std::span<const ScreenText> approved, InputRecord& record) const;

  const bool still_;
  const NormalLines normal_;
  TextFollower::Options options_;
  ReadOptions reading_;
  std::optional<DecodedFrame> screenshot_;  // It is read only if it has changed.
  std::map<int64_t, Seen> seen_;            // By number. The follower's thread fills it.
  std::optional<TextFollower> follower_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SCAN_TEXT_CHECK_H_
