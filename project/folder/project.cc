#include "project/folder/project.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "base/text/settings.h"

namespace glitchwatch {
namespace {

std::filesystem::path TypedPath(std::string_view text) {
  return absl::StrReplaceAll(text, {{"\\", "/"}});
}

Subject ReadSubject(Section& section) {
  Subject subject = {section.Text("command").has_value() ? section.ShellCommand("command") : "",
                     TypedPath(section.Text("suite").value_or("")),
                     TypedPath(section.Text("recordings").value_or("")),
                     TypedPath(section.Text("screenshots").value_or(""))};
  const std::array given = {subject.IsGame(), !subject.recordings.empty(),
                            !subject.screenshots.empty()};
  if (std::ranges::count(given, true) == 0)
    section.Refuse("command", "is missing, and so are 'suite', 'recordings' and 'screenshots'");
  if (std::ranges::count(given, true) > 1) {
    section.Refuse(subject.screenshots.empty() ? "recordings" : "screenshots",
                   "is a second thing to test; a project has a game, recordings or screenshots");
  }
  return subject;
}

absl::StatusOr<ProjectSettings> ReadProjectSection(Section& section) {
  if (section.Number("format", 1, 1, 1e6) > kProjectFormat)
    return absl::FailedPreconditionError("needs a newer glitchwatch");
  ProjectSettings settings = {ReadSubject(section)};
  settings.headless = section.Flag("headless", settings.headless);
  settings.compare = section.Flag("compare", settings.compare);
  if (!settings.compare && !settings.subject.screenshots.empty())
    section.Refuse("compare", "leaves nothing to judge screenshots by");
  settings.jobs = static_cast<int>(section.Number("jobs", settings.jobs, 0, 128));
  settings.timeout_seconds = section.Seconds("timeout_seconds", settings.timeout_seconds);
  for (const std::string& file : section.All("log")) settings.logs.push_back(TypedPath(file));
  settings.home = TypedPath(section.Text("home").value_or(""));
  settings.base_branch = section.Text("base_branch").value_or(settings.base_branch);
  settings.flaky_passes = section.Flag("flaky_passes", settings.flaky_passes);
  settings.min_severity = section.Number("min_severity", settings.min_severity, 0, 1);
  settings.false_alarms_per_hour =
      section.Number("false_alarms_per_hour", settings.false_alarms_per_hour, 1e-6, 1e6);
  settings.keys = section.Text("keys").value_or("");
  GW_RETURN_IF_ERROR(section.Finish());
  return settings;
}

absl::Status ReadProject(std::vector<Section> sections, Project& project) {
  const auto [own, end] = std::ranges::stable_partition(
      sections, [](const Section& section) { return section.name() != "project"; });
  if (end - own != 1) return absl::InvalidArgumentError("must have one [project]");
  GW_ASSIGN_OR_RETURN(project.settings, ReadProjectSection(*own));
  sections.pop_back();
  GW_ASSIGN_OR_RETURN(project.config, Config::From(std::move(sections), project.folder.path));
  return absl::OkStatus();
}

}  // namespace

std::string ProjectSettings::Text() const {
  const ProjectSettings usual;
  std::string text = absl::StrCat(
      "# Paths and the command start from the folder above this one.\n[project]\nformat = ",
      kProjectFormat, "\n", subject.command.empty() ? "" : "command = " + subject.command + "\n",
      SettingLine("suite", subject.suite.string()),
      SettingLine("recordings", subject.recordings.string()),
      SettingLine("screenshots", subject.screenshots.string()), SettingLine("keys", keys),
      SettingLine("home", home.string()), headless ? "headless = true\n" : "",
      compare ? "" : "compare = false\n");
  absl::StrAppend(&text, "# base_branch = ", usual.base_branch, "\n");
  if (subject.IsGame()) text += "# jobs = 1\n# flaky_passes = false\n";
  return text;
}

absl::StatusOr<Project> Project::Load(const ProjectFolder& folder) {
  Project project = {folder};
  GW_ASSIGN_OR_RETURN(std::vector<Section> sections, LoadSettings(folder.settings()));
  GW_RETURN_IF_ERROR(About(folder.settings().string(), ReadProject(std::move(sections), project)));
  return project;
}

absl::StatusOr<Project> Project::Find() {
  GW_ASSIGN_OR_RETURN(const ProjectFolder folder, ProjectFolder::Find());
  if (IsThere(folder.work())) {
    return About(folder.path.string(),
                 absl::FailedPreconditionError("is not finished; run glitchwatch init again"));
  }
  return Load(folder);
}

absl::StatusOr<Policy> Project::LoadPolicy() const {
  Policy policy = {.least_severity = settings.min_severity, .flaky_passes = settings.flaky_passes};
  if (IsThere(folder.known_bugs())) {
    GW_ASSIGN_OR_RETURN(policy.known, LoadKnownBugs(folder.known_bugs()));
  }
  GW_ASSIGN_OR_RETURN(policy.decisions, LoadDecisions(folder.decisions()));
  for (const Decision& decision : policy.decisions)
    std::ranges::move(decision.KnownBugs(), std::back_inserter(policy.known));
  return policy;
}

bool HasScreen() {
  return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY"}, [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != 0;
  });
}

}  // namespace glitchwatch
