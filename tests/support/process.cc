#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>
#include <utility>

#include "absl/time/clock.h"

namespace glitchwatch {

Process::Process(std::vector<std::string> arguments, const std::filesystem::path& folder) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (outputs_ / "out").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (outputs_ / "error").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  const int error = posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot run " + arguments[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  Signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::string Process::AwaitLine(std::string_view prefix) const {
  std::string text;
  for (const absl::Time deadline = absl::Now() + absl::Minutes(3); absl::Now() < deadline;
       absl::SleepFor(absl::Milliseconds(20))) {
    text = "\n" + Contents(outputs_ / "out") + Contents(outputs_ / "error");
    const size_t begin = text.find("\n" + std::string(prefix));
    if (begin == std::string::npos) continue;
    const size_t rest = begin + 1 + prefix.size();
    if (const size_t end = text.find('\n', rest); end != std::string::npos)
      return text.substr(rest, end - rest);
  }
  throw std::runtime_error("no line starts with '" + std::string(prefix) + "' in:" + text);
}

void Process::Signal(int signal) const {
  if (id_ != 0) kill(id_, signal);
}

Outcome Process::Wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          Contents(outputs_ / "out"), Contents(outputs_ / "error")};
}

Outcome Glitchwatch(std::vector<std::string> arguments, const std::filesystem::path& folder) {
  arguments.insert(arguments.begin(), ProgramPath("glitchwatch"));
  return Process(std::move(arguments), folder).Wait();
}

void Ffmpeg(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {FfmpegPath(), "-v", "error", "-y"});
  const Outcome outcome = Process(std::move(arguments)).Wait();
  if (outcome.status != 0) throw std::runtime_error("ffmpeg failed: " + outcome.error);
}

void TrainOnALoop(const std::filesystem::path& folder) {
  Ffmpeg({"-i", DemoClip("clean"), "-vf", "trim=end_frame=50,loop=5:50,setpts=N/30/TB",
          folder / "clean.mp4"});
  Ffmpeg({"-i", folder / "clean.mp4", "-vf",
          "drawbox=color=black:t=fill:enable='eq(n,100)+between(n,200,229)'",
          folder / "buggy.mp4"});
  const Outcome trained = Glitchwatch({"train", "clean.mp4", "-o", "game.gwm", "--steps", "200",
                                       "--size", "64x48", "--preset", "fast"},
                                      folder);
  if (trained.status != 0) throw std::runtime_error(trained.error);
}

}  // namespace glitchwatch
