#ifndef GLITCHWATCH_CLIENT_C_MESSAGES_REQUESTS_H_
#define GLITCHWATCH_CLIENT_C_MESSAGES_REQUESTS_H_

#include <optional>
#include <string>
#include <string_view>

#include "client/c/glitchwatch.h"
#include "frame/pixels.h"

namespace glitchwatch {

// The messages of watch.proto that a game's stream sends and gets.

// The form in which a model takes its frames.
struct InputForm {
  Size size;
  int channels = 1;
  bool split = false;  // Into a gray picture and its blocks' colours.
};

struct FrameFacts {
  int64_t index = 0;
  double game_time = 0;
  double wall_time = 0;
  bool loading = false;
  std::string context;
  std::string log;
  bool whole = false;  // It is not to be shrunk.
};

std::string OpenBytes(const glitchwatch_options& options);
std::string CutBytes();
std::string ShotBytes(std::string_view name, const ImageView& picture);
// Shrinks the picture to `form`, if there is one and there is no second picture.
std::string FrameBytes(const FrameFacts& facts, const ImageView& picture, const void* unshadowed,
                       const std::optional<InputForm>& form);

struct Response {
  bool opened = false;
  bool shot_kept = false;
  std::optional<InputForm> form;   // Missing if this library cannot shrink as the model does.
  glitchwatch_result result = {};  // Its kind is 0 for anything else.
};

Response ParseResponse(std::string_view bytes);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_MESSAGES_REQUESTS_H_
