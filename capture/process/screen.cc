#include "capture/process/screen.h"

#include <poll.h>

#include <cstdlib>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace glitchwatch {

absl::StatusOr<std::unique_ptr<Child>> StartScreen(
    std::map<std::string, std::string>& environment) {
  constexpr int kStartMilliseconds = 60'000;
  // It picks a free display, and prints the number when it is ready.
  absl::StatusOr<std::unique_ptr<Child>> screen = Child::Start(
      {{"/bin/sh", "-c",
        "exec Xvfb -displayfd 1 -screen 0 1920x1080x24 -nolisten tcp -noreset 2>/dev/null"}});
  GW_RETURN_IF_ERROR(screen.status());
  std::string line;
  pollfd wanted = {(*screen)->output(), POLLIN};
  for (char letter = 0; letter != '\n' && poll(&wanted, 1, kStartMilliseconds) > 0 &&
                        read(wanted.fd, &letter, 1) == 1;)
    line += letter;
  int display = 0;
  if (!absl::SimpleAtoi(line, &display))
    return absl::FailedPreconditionError(
        "--headless: Xvfb did not start; install it, as Debian's package xvfb");
  environment["DISPLAY"] = ":" + std::to_string(display);
  environment["WAYLAND_DISPLAY"] = "none";
  environment["SDL_VIDEODRIVER"] = "x11";
  environment["SDL_AUDIODRIVER"] = "dummy";
  // Wine's debugger would show a crash in a dialog, and wait for someone to close it.
  const char* overrides = std::getenv("WINEDLLOVERRIDES");
  environment["WINEDLLOVERRIDES"] =
      absl::StrCat("winedbg.exe=d;", overrides != nullptr ? overrides : "");
  return screen;
}

}  // namespace glitchwatch
