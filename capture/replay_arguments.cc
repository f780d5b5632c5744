#include "capture/replay_arguments.h"

#include "absl/strings/str_cat.h"
#include "capture/secrets/secrets.h"

namespace glitchwatch {

std::vector<std::string> ReplayArguments(const PlayTest& test) {
  const PlayTest usual;
  std::vector<std::string> words = {"--name=" + test.name};
  const auto add = [&words](bool wanted, const char* flag, const auto& value) {
    if (wanted) words.push_back(absl::StrCat(flag, value));
  };
  const std::filesystem::path& replay = test.replay.empty() ? test.record_input : test.replay;
  add(!replay.empty(), "--replay=", replay.string());
  add(replay.empty() && !test.script.empty(), "--script=", test.script.string());
  add(!test.home.empty(), "--home=", test.home.string());
  add(test.headless, "--headless", "");
  add(test.capture != usual.capture,
      "--capture=", test.capture == CaptureWay::kHooks ? "hooks" : "window");
  add(test.must_pass, "--must-pass", "");
  add(test.seconds != usual.seconds, "--seconds=", test.seconds);
  add(test.timeout_seconds != usual.timeout_seconds, "--timeout=", test.timeout_seconds);
  add(test.rate != usual.rate, "--fps=", test.rate);
  for (const std::filesystem::path& file : test.log_files) add(true, "--log=", file.string());
  words.emplace_back("--");
  if (!test.folder.empty()) words.insert(words.end(), {"env", "-C", test.folder});
  const Secrets secrets(test.command);
  words.insert(words.end(), secrets.command().begin(), secrets.command().end());
  return words;
}

}  // namespace glitchwatch
