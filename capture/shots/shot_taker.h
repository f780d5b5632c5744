#ifndef GLITCHWATCH_CAPTURE_SHOTS_SHOT_TAKER_H_
#define GLITCHWATCH_CAPTURE_SHOTS_SHOT_TAKER_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture/shots/settling.h"
#include "media/pictures/shot_folder.h"

namespace glitchwatch {

// Takes the shots that a game asks for, at full size.
class ShotTaker {
 public:
  explicit ShotTaker(std::shared_ptr<ShotFolder> folder) : folder_(std::move(folder)) {}

  // For the frames that come next. It ends the shot before.
  void Begin(std::string name);
  // Call with every frame, as RGBA or BGRA.
  void Add(const ImageView& screen, double time);
  // A shot that no frame followed gets the one that the game ended on.
  void Finish();

  bool busy() const { return name_.has_value(); }

  // Words that follow the test's name.
  const std::vector<std::string>& lost() const { return lost_; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void Save(const Image& picture, double time);
  void End();

  const std::shared_ptr<ShotFolder> folder_;
  std::optional<std::string> name_;   // Of the shot that is being taken.
  std::optional<Settling> settling_;  // Once it has a frame.
  std::vector<uint8_t> last_bytes_;
  ImageView last_;
  double last_time_ = 0;
  std::vector<std::string> lost_, notes_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_SHOTS_SHOT_TAKER_H_
