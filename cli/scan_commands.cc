#include "cli/scan_commands.h"

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/text/text.h"
#include "detect/events/event_tracker.h"
#include "project/play/local_scoring.h"
#include "results/report/judged/judged.h"
#include "results/report/judged/verdict.h"
#include "results/report/places.h"
#include "results/report/stored_scan.h"
#include "results/report/wording.h"
#include "scan/still_inputs.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostEventsPrinted = 20;
constexpr size_t kMostErrorsPrinted = 3;
constexpr int kMostJobs = 8;

absl::StatusOr<StreamOpener> MakeOpener(const Scanning& scanning, ScanOptions& options,
                                        Console& console) {
  const Config& config = options.config;
  if (!scanning.remote.address.empty()) {
    if (!config.only_local) {
      return About(scanning.config.string(),
                   absl::InvalidArgumentError("with --server only [skip], [log] and [text] apply "
                                              "here; give the rest to serve --config"));
    }
    Remote remote = scanning.remote;
    remote.stream.false_alarms_per_hour = scanning.false_alarms_per_hour;
    return remote.Opener(console);
  }
  return LocalScoring{scanning.model, scanning.catalog, scanning.compute,
                      scanning.false_alarms_per_hour.value_or(kDefaultFalseAlarmsPerHour)}
      .Open(options, console.progress());
}

// The worst events, in the order in which they happened. Of a project's bugs, only each one's
// worst.
void PrintEvents(const Summary& summary, Console& console) {
  std::vector<Summary::Listed> events = summary.WorstFirst();
  if (summary.numbered_by_history) {
    events.clear();
    for (const std::vector<Summary::Listed>& bug : summary.Bugs()) events.push_back(bug.front());
  }
  if (events.empty()) return;
  const size_t total = events.size();
  events.resize(std::min(total, kMostEventsPrinted));
  std::ranges::sort(events, {}, [](const Summary::Listed& one) { return one.event->id; });
  constexpr std::string_view kRow = "%4s  %10s  %-13s  %8s  %-20s  %s";
  console.Print(absl::StrFormat(kRow, summary.numbered_by_history ? "Bug" : "#", "Time", "Frames",
                                "Severity", "What", "Recording"));
  for (const auto& [input, event] : events) {
    const std::string frames = event->first_frame == event->last_frame
                                   ? absl::StrCat(event->first_frame)
                                   : absl::StrCat(event->first_frame, "-", event->last_frame);
    const std::string status = DescribeStatus(*event);
    console.Print(absl::StrFormat(
        kRow, summary.NumberOf(*event), ClockTime(event->start_time), frames,
        absl::StrFormat("%.2f", event->severity), event->Title(),
        status.empty() ? input->Title() : absl::StrCat(input->Title(), " (", status, ")")));
    if (event->inspector != kLogInspector && !event->causes.empty() &&
        event->causes.front() != event->Title())
      console.Print("      Likely cause: " + event->causes.front());
  }
  if (total > events.size())
    console.Print(absl::StrCat("      and ", total - events.size(), " milder ones"));
}

// Nothing that says how to reach a server safely, for that belongs to whoever runs it.
std::vector<std::string> JudgingArguments(const Scanning& scanning) {
  std::vector<std::string> words;
  const auto add = [&words](const char* flag, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {flag, value});
  };
  add("-m", scanning.model);
  add("--server", scanning.remote.address);
  add("-c", scanning.config);
  if (scanning.false_alarms_per_hour.has_value())
    add("--false-alarms-per-hour", absl::StrCat(*scanning.false_alarms_per_hour));
  if (scanning.options.stills) words.emplace_back("--stills");
  return words;
}

}  // namespace

ExitStatus PrintVerdict(const Summary& summary, const std::filesystem::path& folder,
                        std::string_view speed, Console& console) {
  for (const InputSummary& input : summary.inputs) {
    for (const std::string& note : input.notes)
      console.Note(absl::StrCat("note: ", input.input, " ", note));
    for (const std::string& line : DescribeUnjudgedErrors(input, kMostErrorsPrinted))
      console.Note(absl::StrCat("note: ", input.input, " ", line));
  }
  for (const std::string& note : summary.notes) console.Note("note: " + note);
  for (const std::string& line : NotJudged(summary)) console.Note("warning: not judged: " + line);
  PrintEvents(summary, console);
  for (const TicketSummary& ticket : summary.tickets)
    console.Print(absl::StrCat("Known bug ", ticket.ticket, ": ", Describe(ticket)));
  for (const InputSummary& input : summary.inputs) {
    if (!input.status.ok()) console.Error(input.status.message());
  }
  if (summary.CountFrames() > 0 || summary.CountErrors() < std::ssize(summary.inputs) ||
      summary.CountEvents() > 0) {
    console.Print(Verdict(summary));
    console.Print(absl::StrCat(DescribeMethod(summary), speed));
    if (KnowsItsPlaces(summary)) console.Print(DescribePlaces(summary));
    console.Print("Report: " + (folder / "report.html").string());
  }
  const Judgement judgement = JudgementOf(summary);
  if (judgement == Judgement::kNotJudged) return ExitStatus::kError;
  return judgement == Judgement::kFailed ? ExitStatus::kBugsFound : ExitStatus::kSuccess;
}

absl::StatusOr<Policy> PolicyFlags::Load() const {
  Policy loaded = policy;
  GW_ASSIGN_OR_RETURN(loaded.known, LoadKnownBugs(known));
  return loaded;
}

absl::StatusOr<ExitStatus> Scanning::Run(std::span<const ScanInput> inputs,
                                         Console& console) const {
  const auto scan = [&](const ScanOptions& all, const StreamOpener& opener) {
    return Scan(inputs, all, opener, console.progress());
  };
  return Run(scan, inputs.size(), console);
}

absl::StatusOr<ExitStatus> Scanning::Run(const Job& job, size_t inputs, Console& console) const {
  ScanOptions all = options;
  GW_ASSIGN_OR_RETURN(all.config, Config::Load(config));
  GW_ASSIGN_OR_RETURN(all.policy, policy.Load());
  all.judging = JudgingArguments(*this);
  GW_ASSIGN_OR_RETURN(const Compute chosen, ChooseCompute(compute));
  // A model keeps every core busy by itself. Without one, each recording takes a single core.
  const int local_jobs = model.empty() ? std::min(chosen.threads, kMostJobs) : 1;
  all.jobs = jobs.value_or(remote.address.empty() ? local_jobs : kMostJobs);
  all.reading.threads =
      std::max(1, chosen.threads / std::clamp(static_cast<int>(inputs), 1, all.jobs));
  all.reading.reconnect_seconds = remote.stream.reconnect_seconds;
  GW_ASSIGN_OR_RETURN(const StreamOpener opener, MakeOpener(*this, all, console));
  const Stopwatch stopwatch;
  GW_ASSIGN_OR_RETURN(const Summary summary, job(all, opener));
  const double rate = static_cast<double>(summary.CountFrames()) / stopwatch.Seconds();
  return PrintVerdict(summary, all.output, absl::StrFormat(" %.0f frames a second.", rate),
                      console);
}

absl::StatusOr<ExitStatus> Run(const ScanCommand& command, Console& console) {
  Scanning scanning = command.scanning;
  std::error_code ignored;
  if (std::ranges::all_of(command.inputs, [&](const std::filesystem::path& input) {
        return is_directory(input, ignored);
      }))
    scanning.options.whole_folder = command.inputs.front();
  if (scanning.options.stills)
    return scanning.Run(FindStillInputs(command.inputs, scanning.options), console);
  const FoundFootage found = FindFootage(command.inputs, scanning.options.output);
  for (const std::filesystem::path& folder : found.results)
    console.Note(absl::StrCat("note: ", folder.string(),
                              " holds a scan's own output, which is not scanned"));
  scanning.options.left_out = found.left_out;
  return scanning.Run(ToInputs(found.recordings, command.inputs), console);
}

absl::StatusOr<ExitStatus> Run(const MergeCommand& command, Console& console) {
  GW_ASSIGN_OR_RETURN(const Policy policy, command.policy.Load());
  GW_ASSIGN_OR_RETURN(const Summary summary, Merge(command.options, policy));
  return PrintVerdict(summary, command.options.output, "", console);
}

absl::StatusOr<ExitStatus> Run(const KnownCommand& command, Console& console) {
  GW_ASSIGN_OR_RETURN(const auto found, StoredScan::Find(command.results, command.id));
  const StoredEvent& stored = found.first.events[found.second];
  const KeptEvent& event = stored.event;
  const std::string& test = found.first.summary.inputs[stored.input_number].test_name;
  if (event.inspector == kModelFitInspector) {
    return absl::InvalidArgumentError(
        "footage that the model does not fit cannot be a known bug; adapt the model with train "
        "--from");
  }
  if (command.ticket.empty()) return absl::InvalidArgumentError("--ticket is empty");
  KnownBug bug = KnownBug::Of(test, event);
  bug.ticket = command.ticket;
  bug.expires = ParseDay(command.expires);
  if (!command.expires.empty() && !bug.expires.has_value())
    return absl::InvalidArgumentError("--expires must be a day such as 2027-01-31");
  for (const std::string& name :
       command.tags.empty() ? std::vector<std::string>{"level"} : command.tags) {
    if (const auto* tag = FindTag(event.context, name)) {
      bug.tags.insert(*tag);
    } else if (!command.tags.empty() && !name.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("--match-tag: the event has no tag '", name, "'; it has ",
                       event.context.empty() ? "none" : Describe(event.context)));
    }
  }
  if (!bug.Matches(test, event)) {
    return absl::FailedPreconditionError(
        "that event has no picture by which its place could be known again; write a [bug] with a "
        "tag by hand");
  }
  GW_RETURN_IF_ERROR(AddKnownBug(command.file, bug));
  console.Print(
      absl::StrCat("Added ", bug.ticket, " to ", command.file.string(), ": ", Describe(event)));
  GW_ASSIGN_OR_RETURN(const Policy policy, PolicyFlags{.known = command.file}.Load());
  if (HasExpired(policy, bug.ticket))
    console.Note(
        absl::StrCat("warning: ", bug.ticket, " has expired; renew it with a later --expires"));
  return ExitStatus::kSuccess;
}

}  // namespace glitchwatch
