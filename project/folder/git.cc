#include "project/folder/git.h"

#include <poll.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "absl/strings/ascii.h"
#include "absl/time/clock.h"
#include "capture/process/child.h"

namespace glitchwatch {

std::optional<std::string> AskGit(const ProjectFolder& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"/bin/sh", "-c", R"(exec git --no-optional-locks "$@" 2>/dev/null)", "git"});
  const absl::StatusOr<std::unique_ptr<Child>> git =
      Child::Start({std::move(arguments), {}, folder.FromRoot()});
  if (!git.ok()) return std::nullopt;
  std::string text;
  std::array<char, 4096> piece;
  pollfd wanted = {(*git)->output(), POLLIN};
  for (ssize_t size = 0; (size = read(wanted.fd, piece.data(), piece.size())) != 0;) {
    if (size < 0 && errno != EAGAIN && errno != EINTR) return std::nullopt;
    size < 0 ? void(poll(&wanted, 1, -1)) : void(text.append(piece.data(), size));
  }
  while (!(*git)->Ending().has_value()) absl::SleepFor(absl::Milliseconds(1));
  if (!(*git)->Ending()->empty()) return std::nullopt;
  absl::StripTrailingAsciiWhitespace(&text);
  return text;
}

std::string UserName(const ProjectFolder& folder) {
  std::string name = AskGit(folder, {"config", "user.name"}).value_or("");
  if (!name.empty()) return name;
  const passwd* user = getpwuid(getuid());
  return user != nullptr ? user->pw_name : "unknown";
}

}  // namespace glitchwatch
