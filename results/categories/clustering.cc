#include "results/categories/clustering.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/status.h"
#include "base/text/text.h"
#include "detect/clustering/features.h"
#include "detect/clustering/namer.h"
#include "detect/description/likeness.h"
#include "detect/events/event_tracker.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostEvents = 200'000;
constexpr size_t kSampledFromACluster = 40;
constexpr size_t kSampledFromNoise = 500;

// The default method's earlier run may be of a release in which that was the embedding.
bool UsesEmbeddings(const ClusterOptions& options) {
  return options.grouping.method == Method::kEmbedding ||
         (options.earlier.has_value() && options.earlier->method == Method::kEmbedding);
}

absl::Status LoadScans(const ClusterOptions& options, Clustering& result) {
  for (const std::filesystem::path& folder : FindScans(options.folders)) {
    GW_ASSIGN_OR_RETURN(StoredScan scan, StoredScan::Load(folder));

    if (result.scans.empty()) result.known.model_hash = scan.summary.model.hash;
    if (options.grouping.method == Method::kDefault) GW_RETURN_IF_ERROR(scan.DescribeOldEvents());
    if (UsesEmbeddings(options) && scan.summary.model.hash != result.known.model_hash) {
      return absl::FailedPreconditionError(absl::StrCat(
          folder.string(), ": was scanned with another model than ",
          options.folders.front().string(), "; scan with one model, or use the default method"));
    }
    for (size_t i = 0; i < scan.events.size(); ++i)
      result.members.push_back({result.scans.size(), i});
    if (result.members.size() > kMostEvents)
      return absl::ResourceExhaustedError(absl::StrCat("the limit is ", kMostEvents, " events"));
    result.scans.push_back(std::move(scan));
  }
  return absl::OkStatus();
}

struct Points {
  std::vector<Point> points;
  // A recording's events share its point when videos are clustered. A rule's event has none.
  std::vector<std::optional<size_t>> of_member;
};

absl::StatusOr<Points> MakePoints(const Clustering& result, Method method) {
  Points made;
  std::set<std::pair<size_t, std::string_view>> recordings;
  for (const Clustering::Member& member : result.members) {
    const StoredEvent& stored = result.EventOf(member);
    const Description description = Description::Parse(stored.event.description);
    const bool by_model = stored.event.inspector == kRegularityInspector ||
                          std::ranges::count(stored.event.also_seen_by, kRegularityInspector) > 0;
    if (method == Method::kDefault ? description.empty() : !by_model) {
      made.of_member.emplace_back();
      continue;
    }
    if (method == Method::kDefault) {
      made.points.push_back(KindPoint(description));
    } else if (method == Method::kEmbedding) {
      made.points.push_back(EventPoint(stored.event.embedding, stored.event.curve));
    } else if (method == Method::kEventCurve) {
      made.points.push_back(stored.event.curve);
    } else if (recordings.emplace(member.scan, stored.input).second) {
      made.points.push_back(result.scans[member.scan].video_curves.at(stored.input));
    }
    if (made.points.back().size() != made.points.front().size()) {
      return About(result.scans[member.scan].folder.string(),
                   absl::DataLossError("its embeddings are damaged; scan again"));
    }
    made.of_member.emplace_back(made.points.size() - 1);
  }
  return made;
}

// The events of each rule are one group, after those of the network.
void PlaceMembers(const Points& points, const Grouping& grouping, Clustering& result) {
  std::map<std::string, int> rules;
  for (size_t i = 0; i < result.members.size(); ++i) {
    const std::string& inspector = result.EventOf(result.members[i]).event.inspector;
    result.members[i].cluster =
        points.of_member[i].has_value()
            ? grouping.clusters[*points.of_member[i]]
            : rules.try_emplace(inspector, grouping.count + rules.size()).first->second;
  }
  result.clusters.resize(grouping.count + rules.size());
}

// The commonest text, the first in order on a tie.
std::string Commonest(const std::map<std::string, int>& votes) {
  const auto most =
      std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
  return most == votes.end() ? "" : most->first;
}

std::vector<NamedPoint> CatalogCurves(const ClusterOptions& options) {
  std::vector<NamedPoint> curves;
  if (!options.catalog.has_value()) return curves;
  for (const Catalog::Entry& entry : options.catalog->entries) {
    curves.push_back({entry.category, options.grouping.method == Method::kVideoCurve
                                          ? entry.video_curve
                                          : entry.curve});
  }
  return curves;
}

// "No category" gets votes too, so a few named events cannot name a group of unknown ones.
void NameCluster(const Clustering& result, const Points& points, std::span<const NamedPoint> curves,
                 Clustering::Cluster& cluster) {
  std::map<std::string, int> looks;
  std::map<std::string, int> kinds;
  std::map<std::string, int> categories;
  for (const size_t member : cluster.members) {
    const KeptEvent& event = result.EventOf(result.members[member]).event;
    const std::optional<size_t> point = points.of_member[member];
    const std::optional<Naming> by_curve =
        point.has_value() ? Name(curves, points.points[*point], HUGE_VALF) : std::nullopt;
    ++looks[event.look];
    ++kinds[event.built_in_kind];
    ++categories[by_curve.has_value() ? by_curve->category : event.category.value_or("")];
  }
  cluster.look = Commonest(looks);
  cluster.built_in_kind = Commonest(kinds);
  if (std::string category = Commonest(categories); !category.empty())
    cluster.category = std::move(category);
}

std::vector<Point> Sample(const Clustering::Cluster& cluster, const Points& points, size_t most) {
  std::vector<Point> sample;
  for (const size_t i : EvenSample(cluster.members.size(), most)) {
    if (const std::optional<size_t> point = points.of_member[cluster.members[i]])
      sample.push_back(points.points[*point]);
  }
  return sample;
}

// New unless at least a third of it would have joined something in the earlier run.
bool IsNew(const std::vector<Point>& sample, const KnownClusters& earlier, float eps) {
  const auto known = std::ranges::count_if(sample, [&](const Point& point) {
    return std::ranges::any_of(earlier.points, [&](const Point& old) {
      return old.size() == point.size() && Distance(old, point) <= eps;
    });
  });
  return 3 * known < std::ssize(sample);
}

absl::Status CheckOptions(const ClusterOptions& options, const KnownClusters& now) {
  if (options.catalog.has_value() &&
      (now.method == Method::kDefault || now.method == Method::kEmbedding)) {
    return absl::InvalidArgumentError(
        "this method takes its names from the scans: give --catalog to scan instead");
  }
  if (!options.earlier.has_value()) return absl::OkStatus();
  if (options.earlier->method != now.method &&
      (options.earlier->method != Method::kEmbedding || now.method != Method::kDefault)) {
    return absl::FailedPreconditionError(
        absl::StrCat("the earlier run used --method ", MethodName(options.earlier->method)));
  }
  if (UsesEmbeddings(options) && options.earlier->model_hash != now.model_hash) {
    return absl::FailedPreconditionError(
        "the earlier run's scans used another model; scan that build again with this one");
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<size_t> EvenSample(size_t count, size_t most) {
  std::vector<size_t> places(std::min(count, most));
  for (size_t i = 0; i < places.size(); ++i) places[i] = i * count / places.size();
  return places;
}

std::string Clustering::Verdict() const {
  if (members.empty()) return "The scans hold no events to group.";
  std::string text = absl::StrCat(Counted(std::ssize(members), "event"), ": ",
                                  Counted(std::ssize(clusters), "group"));
  if (!noise.members.empty()) absl::StrAppend(&text, ", and ", noise.members.size(), " ungrouped");
  if (!clusters.empty() && clusters.front().is_new.has_value()) {
    absl::StrAppend(&text, ". ",
                    Counted(std::ranges::count(clusters, true, &Cluster::is_new), "new group"),
                    " since the earlier run");
  }
  return text + ".";
}

absl::StatusOr<Clustering> ClusterScans(const ClusterOptions& options) {
  Clustering result = {.known = {.method = options.grouping.method}};
  GW_RETURN_IF_ERROR(LoadScans(options, result));
  GW_RETURN_IF_ERROR(CheckOptions(options, result.known));
  GW_ASSIGN_OR_RETURN(const Points points, MakePoints(result, options.grouping.method));
  Points converted;
  if (UsesEmbeddings(options) && options.grouping.method != Method::kEmbedding) {
    GW_ASSIGN_OR_RETURN(converted, MakePoints(result, Method::kEmbedding));
  }
  const Points& as_earlier = converted.of_member.empty() ? points : converted;
  const Grouping grouping = Group(points.points, options.grouping);
  result.known.eps = grouping.eps;
  PlaceMembers(points, grouping, result);
  std::vector<std::pair<double, size_t>> worst_first;
  worst_first.reserve(result.members.size());
  for (size_t i = 0; i < result.members.size(); ++i) {
    worst_first.emplace_back(-result.EventOf(result.members[i]).event.severity, i);
  }
  std::ranges::sort(worst_first);
  for (const auto& [regularity, i] : worst_first) {
    const int cluster = result.members[i].cluster;
    (cluster == kNoise ? result.noise : result.clusters[cluster]).members.push_back(i);
  }

  const std::vector<NamedPoint> curves = CatalogCurves(options);
  std::vector<Point>& kept = result.known.points;
  kept = Sample(result.noise, points, kSampledFromNoise);
  for (Clustering::Cluster& cluster : result.clusters) {
    NameCluster(result, points, curves, cluster);
    const std::vector<Point> sample = Sample(cluster, points, kSampledFromACluster);
    if (const std::optional<KnownClusters>& earlier = options.earlier) {
      const std::vector<Point> alike = Sample(cluster, as_earlier, kSampledFromACluster);
      const float eps = earlier->method == options.grouping.method ? grouping.eps : 0;
      cluster.is_new = alike.empty() ? !earlier->looks.contains(cluster.look)
                                     : IsNew(alike, *earlier, std::max(eps, earlier->eps));
    }
    kept.insert(kept.end(), sample.begin(), sample.end());
  }
  return result;
}

}  // namespace glitchwatch
