#include "results/categories/catalog_examples.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "base/status.h"
#include "detect/clustering/features.h"
#include "detect/description/likeness.h"
#include "detect/events/event_tracker.h"
#include "detect/pipeline/event_describer.h"
#include "detect/pipeline/local_stream.h"
#include "detect/pipeline/shrunk_frame.h"
#include "media/find_recordings.h"
#include "media/pictures/jpeg.h"
#include "media/recording.h"
#include "results/categories/cluster_json.h"
#include "results/report/evidence/curve.h"
#include "results/report/stored_scan.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;

// The user has said that each clip holds a bug, so a faint one is worth taking.
constexpr double kExampleFalseAlarmsPerHour = 120;
constexpr size_t kMostFromACluster = 10;

std::string Source(const std::string& input, const Event& event) {
  return absl::StrCat(input, ", frame ", event.worst_frame);
}

// As this model would describe the stored frames. Their stored regularities say which show the bug,
// whatever it makes of them.
absl::StatusOr<Point> DescribeFrames(const Catalog::Entry& entry, Engine& engine) {
  std::vector<Score> scores;
  GW_ASSIGN_OR_RETURN(
      const std::unique_ptr<FrameStream> stream,
      OpenLocalStream(engine, kDefaultFalseAlarmsPerHour, [&scores](const Result& result) {
        if (const Score* score = std::get_if<Score>(&result)) scores.push_back(*score);
      }));
  // Numbered so that the worst frame is one that the model's step scores.
  int64_t index =
      (std::ranges::min_element(entry.frames, {}, &TimedJpeg::regularity) - entry.frames.begin()) *
      (engine.model().spec.step - 1);
  std::vector<ShrunkFrame> pictures;
  for (const TimedJpeg& frame : entry.frames) {
    GW_ASSIGN_OR_RETURN(const Image image, DecodeJpeg(frame.jpeg));
    GW_RETURN_IF_ERROR(stream->Push({index++, frame.time, image.View()}));
    pictures.push_back(ShrunkFrame::Of({.image = image.View()}, engine.model()));
  }
  GW_RETURN_IF_ERROR(stream->Finish());

  EventDescriber describer(engine.model());
  Event event = {.first_frame = -1, .curve = entry.curve};
  for (size_t i = 0; i < scores.size(); ++i) {
    Score& score = scores[i];
    score.regularity = entry.frames[i].regularity;
    if (event.first_frame < 0 && score.regularity < 1)
      std::tie(event.first_frame, event.start_time) = std::pair(score.frame, score.time);
    std::tie(event.last_frame, event.end_time) = std::pair(score.frame, score.time);
    describer.Add(score, pictures[i]);
  }
  const Description description = describer.Describe(event, /*closed=*/true);
  if (description.empty()) return absl::DataLossError("has no frame that shows its bug");
  // Of a long event, only the start was kept.
  return KindPoint(description, /*whole=*/entry.frames.size() < kMostKeptFrames);
}

absl::StatusOr<std::optional<Catalog::Entry>> WorstEvent(Engine& engine, const fs::path& path,
                                                         const Progress& progress) {
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording,
                      Recording::Open(path, ReadOptions().For(engine.model().InputSize())));
  PictureKeeper keeper;
  Curve curve;
  std::optional<Catalog::Entry> worst;
  double least_regularity = 1;
  GW_ASSIGN_OR_RETURN(
      const std::unique_ptr<FrameStream> stream,
      OpenLocalStream(engine, kExampleFalseAlarmsPerHour, [&](const Result& result) {
        std::optional<Pictures> pictures = keeper.Follow(result);
        if (const Score* score = std::get_if<Score>(&result))
          curve.Add({score->time, static_cast<float>(score->regularity)});
        if (!pictures.has_value()) return;
        const Event& event = std::get<EventClosed>(result).event;
        if (event.inspector != kRegularityInspector || event.min_regularity >= least_regularity)
          return;
        least_regularity = event.min_regularity;
        worst = {.source = Source(path.string(), event),
                 .curve = event.curve,
                 .frames = std::move(pictures->frames),
                 .description = event.description};
      }));
  GW_RETURN_IF_ERROR(ForEachFrame(*recording, progress, [&](const DecodedFrame& frame) {
    keeper.Offer(frame.image);
    if (frame.after_cut) GW_RETURN_IF_ERROR(stream->Cut());
    Frame shown = frame.View();
    if (engine.config().IsSkipped(path, frame.time)) shown.showing = Showing::kSkipped;
    return stream->Push(shown);
  }));
  GW_RETURN_IF_ERROR(stream->Finish());
  if (worst.has_value()) worst->video_curve = VideoCurve(curve.Regularities());
  return worst;
}

// The first folder below the input, or the input's own name if the recording lies directly in it.
std::string FolderName(const fs::path& input, const fs::path& recording) {
  const fs::path below = recording.lexically_relative(input);
  if (below.has_parent_path()) return below.begin()->string();
  std::error_code ignored;
  const fs::path folder = fs::weakly_canonical(
      fs::is_directory(input, ignored) ? input : input.parent_path() / ".", ignored);
  return (folder / "").parent_path().filename().string();
}

}  // namespace

absl::Status UseCatalog(const fs::path& path, Engine& engine) {
  GW_ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Load(path));
  const Description::Source source = engine.model().appearance != nullptr
                                         ? Description::Source::kColour
                                         : Description::Source::kGray;
  std::vector<NamedPoint> examples;
  for (const Catalog::Entry& entry : catalog.entries) {
    const Description stored = Description::Parse(entry.description);
    if (!stored.empty()) examples.push_back({entry.category, KindPoint(stored)});
    if (stored.source == source) continue;
    absl::StatusOr<Point> point = DescribeFrames(entry, engine);
    GW_RETURN_IF_ERROR(About(absl::StrCat(path.string(), ": example #", entry.id), point.status()));
    examples.push_back({entry.category, *std::move(point)});
  }
  engine.set_examples(std::move(examples));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Catalog::Entry>> ExamplesFromClips(Engine& engine,
                                                              std::span<const fs::path> inputs,
                                                              const std::string& category,
                                                              const Progress& progress) {
  std::vector<Catalog::Entry> entries;
  for (const fs::path& input : inputs) {
    for (const FoundRecording& found : FindRecordings({&input, 1})) {
      GW_RETURN_IF_ERROR(found.status);
      progress.update({"Reading " + found.path.string()});
      GW_ASSIGN_OR_RETURN(std::optional<Catalog::Entry> entry,
                          WorstEvent(engine, found.path, progress));
      if (!entry.has_value()) {
        progress.note(found.path.string() + ": the model sees no bug in it; left out");
        continue;
      }
      entry->category = category.empty() ? FolderName(input, found.path) : category;
      entries.push_back(*std::move(entry));
    }
  }
  if (entries.empty())
    return absl::NotFoundError("the model sees no bug in any of the recordings; nothing was added");
  return entries;
}

absl::StatusOr<std::vector<Catalog::Entry>> ExamplesFromCluster(const fs::path& clusters,
                                                                int cluster,
                                                                const std::string& category) {
  GW_ASSIGN_OR_RETURN(const std::vector<EventKey> keys, LoadClusterMembers(clusters, cluster));
  std::map<fs::path, StoredScan> scans;
  std::vector<Catalog::Entry> entries;
  for (const size_t i : EvenSample(keys.size(), kMostFromACluster)) {
    const EventKey& key = keys[i];
    if (!scans.contains(key.folder)) {
      GW_ASSIGN_OR_RETURN(scans[key.folder], StoredScan::Load(key.folder));
    }
    const StoredScan& scan = scans.at(key.folder);
    const auto stored = std::ranges::find_if(scan.events, [&key](const StoredEvent& event) {
      return event.input == key.input && event.event.first_frame == key.first_frame &&
             event.event.inspector == key.inspector;
    });
    if (stored == scan.events.end())
      return About(key.folder.string(),
                   absl::NotFoundError("has changed since it was clustered; run cluster again"));
    GW_ASSIGN_OR_RETURN(Catalog::Entry entry, ExampleFromScan(scan, *stored, category));
    if (!entry.frames.empty()) entries.push_back(std::move(entry));
  }
  if (entries.empty())
    return absl::InvalidArgumentError("that group was found by a rule, which names it already");
  return entries;
}

absl::StatusOr<Catalog::Entry> ExampleFromScan(const StoredScan& scan, const StoredEvent& stored,
                                               const std::string& category) {
  GW_ASSIGN_OR_RETURN(Pictures pictures, scan.LoadPictures(stored));
  return Catalog::Entry{.category = category,
                        .source = Source(stored.input, stored.event),
                        .curve = stored.event.curve,
                        .video_curve = scan.video_curves.at(stored.input),
                        .frames = std::move(pictures.frames),
                        .description = stored.event.description};
}

}  // namespace glitchwatch
