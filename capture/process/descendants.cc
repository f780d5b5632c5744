#include "capture/process/descendants.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/stopwatch.h"

namespace glitchwatch {
namespace {

constexpr double kSecondsForStrays = 2;

pid_t ParentOf(pid_t process) {
  std::ifstream status(absl::StrCat("/proc/", process, "/status"));
  pid_t parent = 0;
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:") && absl::SimpleAtoi(line.substr(5), &parent)) break;
  }
  return parent;
}

// False once it has ended.
bool HasVariable(pid_t process, std::string_view wanted) {
  std::ifstream variables(absl::StrCat("/proc/", process, "/environ"));
  for (std::string variable; std::getline(variables, variable, '\0');) {
    if (variable == wanted) return true;
  }
  return false;
}

std::vector<pid_t> DescendantsWith(std::string_view variable) {
  std::vector<pid_t> found;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    pid_t process = 0;
    if (absl::SimpleAtoi(entry->path().filename().string(), &process) && process != getpid() &&
        IsDescendant(process) && HasVariable(process, variable))
      found.push_back(process);
  }
  return found;
}

}  // namespace

bool IsDescendant(pid_t process) {
  while (process > 1 && process != getpid()) process = ParentOf(process);
  return process == getpid();
}

void EndDescendantsWith(std::string_view variable) {
  std::set<pid_t> told;
  for (const Stopwatch waiting; waiting.Seconds() < 2 * kSecondsForStrays;
       absl::SleepFor(absl::Milliseconds(20))) {
    const std::vector<pid_t> left = DescendantsWith(variable);
    if (left.empty()) break;
    for (const pid_t process : left) {
      if (told.insert(process).second) kill(process, SIGTERM);
      if (waiting.Seconds() > kSecondsForStrays) kill(process, SIGKILL);
    }
  }
  for (const pid_t process : told) waitpid(process, nullptr, WNOHANG);
}

}  // namespace glitchwatch
