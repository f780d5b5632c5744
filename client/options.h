#ifndef GLITCHWATCH_CLIENT_OPTIONS_H_
#define GLITCHWATCH_CLIENT_OPTIONS_H_

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "absl/status/status.h"

namespace glitchwatch {

struct ClientOptions {
  double timeout_seconds = 10;  // For the first answer of a server.
  // TLS is on with this, or with any of the three files.
  bool tls = false;
  std::filesystem::path authority;    // Signed the server's certificate. By default, the system's.
  std::filesystem::path certificate;  // With `key`, for a server that asks for one.
  std::filesystem::path key;
  std::string token;
  // Otherwise a token leaves this machine only under TLS.
  bool allow_token_without_tls = false;
};

struct StreamOptions {
  std::string model;       // Empty for the server's default.
  std::string model_hash;  // Empty for its newest version.
  std::string name;
  std::map<std::string, std::string> tags;
  std::optional<double> false_alarms_per_hour;  // By default, the server's setting.
  bool heat_maps = false;                       // In every score. Events always have one.
  bool embeddings = false;
  // The caller judges the game's log and text by itself, from what the stream's ModelInfo says.
  bool judges_log_and_text = false;
  // Sends frames at the model's size, which gives the same scores from far fewer bytes. Without it,
  // the few dozen frames that are kept for reconnecting are full size too.
  bool shrink = true;
  // With `shrink`, sends colour for each 4x4 pixels only: the same scores from two fifths of the
  // bytes. The pictures that the server keeps and describes have that coarser colour.
  bool coarse_colour = false;
  // How long to keep trying for a new call before the stream fails.
  double reconnect_seconds = 20;
  // Told why the last call ended, once a new one has opened. Called on the thread of the results.
  std::function<void(const absl::Status&)> on_reconnect;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_OPTIONS_H_
