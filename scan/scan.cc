#include "scan/scan.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "detect/clustering/features.h"
#include "detect/description/likeness.h"
#include "opencv2/core/utility.hpp"
#include "results/approvals/store/run_files.h"
#include "results/report/formats/quoting.h"
#include "results/report/judged/judged.h"
#include "results/report/output_folder.h"
#include "results/report/pages/diagram.h"
#include "results/report/test_name.h"
#include "scan/feed.h"
#include "scan/log_check.h"
#include "scan/shots.h"

namespace glitchwatch {
namespace {

// A recording that has been scanned holds two scratch files until those before it have been too.
constexpr size_t kMostAhead = 128;

// Empty for a stream, which cannot be had again.
std::string Command(const ScanInput& input, const ScanOptions& options,
                    const InputSummary& summary) {
  if (input.replay.empty() && input.path.empty()) return "";
  std::vector<std::string> words = {"glitchwatch", input.replay.empty() ? "scan" : "watch"};
  if (input.replay.empty())
    words.push_back(input.path.string().starts_with('-') ? "." / input.path : input.path);
  words.insert(words.end(), options.judging.begin(), options.judging.end());
  const bool is_shot = options.stills && !input.replay.empty();
  for (const std::string& run : summary.baseline.value_or(BaselineUse()).runs) {
    if (!is_shot) words.insert(words.end(), {"--baseline", run});
  }
  words.insert(words.end(), {"-o", "again"});
  words.insert(words.end(), input.replay.begin(), input.replay.end());
  return ShellLine(words);
}

void NameChanges(std::span<const NamedPoint> examples, float reach, InputSummary& summary) {
  for (KeptEvent& event : summary.events) {
    if (event.inspector != kBaselineInspector) continue;
    const Description description = Description::Parse(event.description);
    if (description.empty()) continue;
    if (const std::optional<Naming> naming = Name(examples, KindPoint(description), reach)) {
      event.category = naming->category;
      event.confidence = naming->confidence;
    }
  }
}

// A further video track has a name of its own, and no file of its own.
std::filesystem::path FileOf(const ScanInput& input) {
  if (input.recorded != nullptr) return *input.recorded;
  return input.name == input.path.string() ? input.path : "";
}

// `before` is of a file as it was before it was read, so that no later change passes for reviewed.
void NoteRecording(const ScanInput& input, const ScanOptions& options,
                   const absl::StatusOr<RunContent>& before, InputSummary& summary) {
  summary.still = options.stills;
  summary.command = Command(input, options, summary);
  summary.recording = FileOf(input);
  const RunContent content =
      (input.live ? ReadRunContent(summary.recording) : before).value_or(RunContent());
  summary.recording_bytes = content.bytes;
  summary.recording_checksum = content.checksum;
}

// A test that the baselines have and the inputs lack becomes an input, with nothing to open.
void AddMissing(const Baselines& baselines, const ScanOptions& options,
                std::vector<ScanInput>& inputs) {
  if (options.whole_folder.empty()) return;
  std::vector<std::string> tests;
  std::ranges::transform(inputs, std::back_inserter(tests), &ScanInput::test_name);
  for (const std::string& test : baselines.Missing(tests, options.tags))
    inputs.push_back({.name = options.whole_folder / test, .test_name = test});
}

std::vector<Gap> GapsFromTheStart(const ScanInput& input, const Config& config) {
  if (!input.open)
    return {{Gap::Cause::kMissing, "has a baseline, and is missing from the inputs"}};
  std::vector<Gap> gaps = GapsOf(config);
  if (!input.live) gaps.push_back(NotRun({kRunInspectors.begin(), kRunInspectors.end()}));
  return gaps;
}

// Scans recordings on any number of threads, and writes their results in order.
class Scanner {
 public:
  Scanner(std::vector<ScanInput>& inputs, const ScanOptions& options, const Baselines* baselines,
          const StreamOpener& open_stream, OutputFolder& output, const Progress& progress)
      : inputs_(inputs),
        options_(options),
        baselines_(baselines),
        open_stream_(open_stream),
        progress_(progress),
        output_(output) {}

  absl::Status Run() {
    {
      std::vector<std::jthread> others(std::clamp<size_t>(options_.jobs, 1, inputs_.size()) - 1);
      for (std::jthread& other : others) other = std::jthread([this] { Work(); });
      Work();
    }
    while (failure_.ok() && inputs_.back().next) {
      std::optional<ScanInput> next = inputs_.back().next(output_.summary().inputs.back());
      if (!next.has_value()) break;
      inputs_.push_back(*std::move(next));
      Work();
    }
    for (const Config::Skip& skip : options_.config.skips) {
      if (skips_used_.contains(skip.line)) continue;
      output_.AddNote(absl::StrCat("the [skip] on line ", skip.line, " of the configuration, for '",
                                   skip.input, "', matched no frame"));
    }
    return failure_;
  }

 private:
  using Record = std::unique_ptr<InputRecord>;

  void Work() {
    std::unique_lock lock(mutex_);
    while (true) {
      written_more_.wait(lock, [this] { return !failure_.ok() || taken_ < written_ + kMostAhead; });
      if (!failure_.ok() || taken_ == inputs_.size()) return;
      const size_t number = taken_++;
      lock.unlock();
      absl::StatusOr<Record> record =
          Catching(absl::StatusCode::kInternal, [&] { return ScanOne(number); });
      lock.lock();
      failure_.Update(record.status());
      if (record.ok()) waiting_[number] = *std::move(record);
      for (; failure_.ok() && waiting_.contains(written_); ++written_)
        failure_ = output_.Append(*waiting_.extract(written_).mapped());
      written_more_.notify_all();
    }
  }

  // An error ends the whole scan. The recording's own is in its record.
  absl::StatusOr<Record> ScanOne(size_t number) {
    const ScanInput& input = inputs_[number];
    const absl::StatusOr<Sidecar> sidecar =
        input.path.empty() ? Sidecar() : Sidecar::Beside(input.path);
    Context tags = options_.tags;
    if (sidecar.ok()) tags.merge(sidecar->Constants());
    const std::filesystem::path video =
        options_.output / "videos" / (FileStem(number + 1, input.name) + ".mp4");
    if (options_.captioned_videos) GW_RETURN_IF_ERROR(MakeFolder(video.parent_path()));
    GW_ASSIGN_OR_RETURN(
        Record record,
        InputRecord::Create(options_.output, {.name = input.name,
                                              .test_name = input.test_name,
                                              .tags = tags,
                                              .video = options_.captioned_videos ? video : "",
                                              .gaps = GapsFromTheStart(input, options_.config),
                                              .skipped = [this, &input](double time) {
                                                return options_.config.IsSkipped(input.PathOrName(),
                                                                                 time);
                                              }}));
    const absl::StatusOr<std::unique_ptr<FrameStream>> stream = Open(input, *record);
    if (number == 0 && output_.summary().inputs.empty()) {
      GW_RETURN_IF_ERROR(stream.status());
      output_.SetModel((*stream)->model(), (*stream)->thresholds());
    }
    absl::Status status = sidecar.status();
    absl::Status streamed = stream.status();
    std::vector<std::string> notes;
    std::vector<std::string> unseen;
    if (progress_.StopRequested())
      status = About(input.name, absl::CancelledError("was not started"));
    if (stream.ok() && status.ok()) {
      record->SetThresholds((*stream)->thresholds());
      TextCheck text(options_.config, (*stream)->model(), options_.stills);
      Feed feed = {input, options_, *sidecar, **stream, *record, Reporter(number), text};
      std::optional<BaselineCheck> check;
      if (baselines_ != nullptr)
        feed.baseline = &check.emplace(*baselines_, options_.config, *record);
      const absl::StatusOr<RunContent> content =
          ReadRunContent(input.live ? "" : FileOf(input), progress_);
      status = feed.Run(progress_);
      streamed = (*stream)->Finish();
      if (check.has_value())
        status.Update(
            About(input.name, check->Finish(status, feed.incidents, feed.notes, feed.unseen)));
      NameChanges(options_.examples, reach_, record->mutable_summary());
      NoteRecording(input, options_, content, record->mutable_summary());
      std::ranges::move(feed.gaps, std::back_inserter(record->mutable_summary().gaps));
      record->mutable_summary().passed_over_frames = feed.passed_over;
      for (const Incident& incident : feed.incidents)
        record->AddAtEnd(incident.inspector, incident.look);
      const std::vector<KeptEvent>& found = record->summary().events;
      for (Event& event : feed.other_sound.Finish({found.begin(), found.end()}, feed.notes)) {
        event.context.insert(tags.begin(), tags.end());
        record->AddUnpictured(event);
      }
      // A live input is ended by a request to stop, and its results are still wanted.
      status.Update(About(input.name, text.Finish(input.live ? Progress() : progress_, *record)));
      status.Update(CheckLog(FileOf(input), input.PathOrName(), options_.config,
                             (*stream)->model().normal_lines, *record));
      notes = std::move(feed.notes);
      std::ranges::move(record->mutable_summary().notes, std::back_inserter(notes));
      unseen = std::move(feed.unseen);
      const std::scoped_lock lock(mutex_);
      skips_used_.merge(feed.skips_used);
    }
    if (progress_.StopRequested() && !input.live)
      return absl::CancelledError("stopped; no results were written");
    status.Update(About(input.name, streamed));
    record->End(status, std::move(notes), std::move(unseen));
    AllowForRests(input, record->mutable_summary());
    AllowForShots(input, record->mutable_summary());
    const std::scoped_lock lock(mutex_);
    if (absl::IsUnavailable(streamed)) server_lost_ = streamed;
    return record;
  }

  absl::StatusOr<std::unique_ptr<FrameStream>> Open(const ScanInput& input, InputRecord& record) {
    {
      const std::scoped_lock lock(mutex_);
      GW_RETURN_IF_ERROR(server_lost_);  // Each would wait as long again.
    }
    return open_stream_({record.summary().input, record.summary().tags, options_.captioned_videos},
                        [&input, &record](const Result& result) {
                          record.Add(result);
                          if (input.on_result) input.on_result(result);
                        });
  }

  // The time left takes each recording to come to be like the mean of those so far.
  std::function<void(int64_t, std::optional<int64_t>)> Reporter(size_t number) {
    return [this, number](int64_t frame, std::optional<int64_t> expected) {
      const std::scoped_lock lock(mutex_);
      if (number != written_) return;
      Progress::Update update = {absl::StrFormat("Scanning %s (%d of %d), frame %d",
                                                 inputs_[number].name, number + 1, inputs_.size(),
                                                 frame)};
      if (frame < expected) {
        const double done = static_cast<double>(number) +
                            static_cast<double>(frame + 1) / static_cast<double>(*expected);
        update.seconds_left =
            stopwatch_.Seconds() * (static_cast<double>(inputs_.size()) / done - 1);
      }
      progress_.update(update);
    };
  }

  std::vector<ScanInput>& inputs_;  // It grows only while no thread works.
  const ScanOptions& options_;
  const Baselines* const baselines_;  // May be null.
  const StreamOpener& open_stream_;
  const Progress& progress_;
  const Stopwatch stopwatch_;
  const float reach_ = ChooseReach(options_.examples, kSameKindDistance);

  std::mutex mutex_;  // Guards all below.
  std::condition_variable written_more_;
  OutputFolder& output_;
  size_t taken_ = 0;
  size_t written_ = 0;
  std::map<size_t, Record> waiting_;
  std::set<int> skips_used_;
  absl::Status server_lost_;
  absl::Status failure_;
};

// They are compared even after a request to stop, which has only ended the games.
absl::Status ScanShots(std::span<const ScanInput> games, const ScanOptions& of_games,
                       OutputFolder& output) {
  if (games.front().shots == nullptr) return absl::OkStatus();
  const ScanOptions options = OptionsForShots(of_games);
  GW_ASSIGN_OR_RETURN(const Baselines baselines, Baselines::Open(options.baselines, true, 0));
  std::vector<ScanInput> shots =
      ShotInputs(games, output.summary().inputs, baselines.Missing({}, options.tags));
  if (shots.empty()) return absl::OkStatus();
  const bool compares = !options.baselines.empty();
  if (!compares) output.AddNote("the shots were not compared, since --baseline names no folder");
  return Scanner(shots, options, compares ? &baselines : nullptr, OpenShotStream, output, {}).Run();
}

}  // namespace

absl::StatusOr<Summary> Scan(std::span<const ScanInput> given, const ScanOptions& options,
                             const StreamOpener& open_stream, const Progress& progress) {
  cv::setNumThreads(0);  // The cores belong to the scorer.
  std::vector<ScanInput> inputs(given.begin(), given.end());
  GW_ASSIGN_OR_RETURN(const Baselines baselines,
                      Baselines::Open(options.baselines, options.stills, inputs.size()));
  NameApart(inputs);
  AddMissing(baselines, options, inputs);
  if (inputs.empty()) return absl::InvalidArgumentError("no input was given");
  if (inputs.size() > 1 && !options.unshadowed.empty())
    return absl::InvalidArgumentError("--unshadowed goes with one recording");
  GW_ASSIGN_OR_RETURN(OutputFolder output, OutputFolder::Create(options.output));
  for (const std::string& files : options.left_out) output.AddLeftOut(files);
  std::vector<std::string> others = options.other_shards;
  std::ranges::transform(others, others.begin(), AsTestName);
  output.LeaveToOtherShards(std::move(others));
  const bool compares = options.stills || !options.baselines.empty();
  GW_RETURN_IF_ERROR(
      Scanner(inputs, options, compares ? &baselines : nullptr, open_stream, output, progress)
          .Run());
  GW_RETURN_IF_ERROR(ScanShots(inputs, options, output));
  GW_RETURN_IF_ERROR(output.Commit(options.policy));

  return output.summary();
}

}  // namespace glitchwatch
