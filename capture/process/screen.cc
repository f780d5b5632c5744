#include "capture/process/screen.h"

#include <poll.h>

#include <cstdlib>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace glitchwatch {
namespace {

// A list in the environment, with `ours` before what the user has put there.
std::string BeforeUsers(std::string_view ours, std::string_view mark, const char* variable) {
  const char* users = std::getenv(variable);
  return users != nullptr ? absl::StrCat(ours, mark, users) : std::string(ours);
}

}  // namespace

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
  // Xvfb has no DRI3. With this, Mesa's Vulkan drivers still draw on the GPU, and copy each frame
  // to the X server.
  environment["MESA_VK_WSI_DEBUG"] = BeforeUsers("sw", ",", "MESA_VK_WSI_DEBUG");
  // Wine would wait for someone to close a dialog: its debugger's after a crash, and in a new
  // prefix those of appwiz.cpl, which offer Mono and Gecko. Turning those two off would break a
  // game that has them, or Microsoft's .NET, in its prefix.
  environment["WINEDLLOVERRIDES"] =
      BeforeUsers("winedbg.exe=d;appwiz.cpl=d", ";", "WINEDLLOVERRIDES");
  return screen;
}

}  // namespace glitchwatch
