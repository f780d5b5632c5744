#include "capture/play_test.h"

#include <algorithm>
#include <array>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "base/text/settings.h"

namespace glitchwatch {
namespace {

absl::StatusOr<std::vector<PlayTest>> ReadSuite(std::vector<Section> sections,
                                                const PlayTest& defaults) {
  const std::array<std::string, 2> valid = {"suite", "test"};
  std::vector<PlayTest> tests;
  for (Section& section : sections) {
    if (section.name() == "test") {
      PlayTest test = defaults;
      test.in_suite = true;
      test.name = section.Required("name");
      if (std::ranges::count(tests, test.name, &PlayTest::name) > 0)
        section.Refuse("name", "is that of an earlier test");
      test.command = {"/bin/sh", "-c", section.ShellCommand("command")};
      const auto beside = [&test](const std::string& file) {
        return test.folder / absl::StrReplaceAll(file, {{"\\", "/"}});
      };
      if (const std::optional<std::string> file = section.Text("replay"))
        test.replay = beside(*file);
      if (const std::optional<std::string> file = section.Text("script"))
        test.script = beside(*file);
      if (const std::optional<std::string> file = section.Text("home")) test.home = beside(*file);
      if (!test.replay.empty() && !test.script.empty())
        section.Refuse("script", "cannot go with a replay");
      for (const std::string& file : section.All("log")) test.log_files.push_back(beside(file));
      test.seconds = section.Seconds("seconds", test.seconds);
      test.timeout_seconds = section.Seconds("timeout_seconds", test.timeout_seconds);
      test.must_pass = section.Flag("must_pass", test.must_pass);
      tests.push_back(std::move(test));
    } else if (section.name() != "suite") {
      return UnknownWord(section.line(), "section", section.name(), valid);
    } else if (section.Number("format", 1, 1, 1e6) > kSuiteFormat) {
      return absl::FailedPreconditionError("needs a newer glitchwatch");
    }
    GW_RETURN_IF_ERROR(section.Finish());
  }
  if (tests.empty()) return absl::InvalidArgumentError("has no [test]");
  return tests;
}

}  // namespace

absl::StatusOr<std::vector<PlayTest>> LoadSuite(const std::filesystem::path& path,
                                                const PlayTest& defaults) {
  GW_ASSIGN_OR_RETURN(std::vector<Section> sections, LoadSettings(path));
  PlayTest beside = defaults;
  beside.folder = path.parent_path();
  absl::StatusOr<std::vector<PlayTest>> tests = ReadSuite(std::move(sections), beside);
  if (!tests.ok()) return About(path.string(), tests.status());
  return tests;
}

absl::StatusOr<std::vector<PlayTest>> TakeShard(std::span<const PlayTest> tests,
                                                std::string_view shard) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(shard, absl::MaxSplits('/', 1));
  uint32_t which = 0;
  uint32_t count = 0;
  if (!absl::SimpleAtoi(parts.first, &which) || !absl::SimpleAtoi(parts.second, &count) ||
      which < 1 || which > count) {
    return absl::InvalidArgumentError("--shard must be I/N, with I from 1 to N");
  }
  std::vector<PlayTest> taken;
  for (size_t i = which - 1; i < tests.size(); i += count) taken.push_back(tests[i]);
  return taken;
}

}  // namespace glitchwatch
