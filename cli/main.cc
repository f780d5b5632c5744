#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <thread>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "base/status.h"
#include "cli/console.h"
#include "cli/flags/flags.h"

namespace glitchwatch {
namespace {

std::atomic<bool> stop_requested = false;
std::atomic<time_t> first_signal_at = 0;

// A signal asks the command to save its work and stop. Another ends the program, unless it comes so
// soon that it is the same request: keys bounce, and timeout(1) sends each signal twice.
void OnSignal(int signal) {
  constexpr time_t kSecondsToSave = 2;
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  if (!stop_requested.exchange(true)) {
    first_signal_at = now.tv_sec;
  } else if (first_signal_at != 0 && now.tv_sec - first_signal_at > kSecondsToSave) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

void HandleSignals() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, OnSignal);
  // The terminal has closed. Under nohup that stays ignored.
  if (std::signal(SIGHUP, OnSignal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  // A closed pipe or a size limit should fail one write, and not end the program.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

// Each stream needs a socket, and two files if its results are kept.
void AllowManyFiles() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 1 << 16));
  setrlimit(RLIMIT_NOFILE, &limit);
}

// gRPC logs in its own words what our errors already say.
void QuietenGrpc() {
  if (std::getenv("GRPC_VERBOSITY") != nullptr) return;
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
}

ExitStatus Main(int argc, const char* const* argv) {
  HandleSignals();
  AllowManyFiles();
  QuietenGrpc();
  Console console(stop_requested);
  const absl::StatusOr<ExitStatus> outcome = Catching(
      absl::StatusCode::kInternal, [&] { return ParseFlags(argc, argv, console)(console); });

  if (!outcome.ok()) console.Error(outcome.status().message());
  return outcome.value_or(ExitStatus::kError);
}

}  // namespace
}  // namespace glitchwatch

int main(int argc, char** argv) { return static_cast<int>(glitchwatch::Main(argc, argv)); }
