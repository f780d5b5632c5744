#include "results/categories/cluster_json.h"

#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "results/report/formats/events_json.h"
#include "results/report/formats/json.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;
constexpr int kClustersFormat = 2;
constexpr uint64_t kLargestClustersFile = 256 << 20;

std::string Line(const OrderedJson& json) {
  std::string text = JsonText(json);
  text.pop_back();
  return text;
}

// Links are resolved, so that a path from here to a scan's folder can be followed.
fs::path FolderOf(const fs::path& file) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(file, ignored).parent_path(), ignored);
}

template <typename T, typename Read>
absl::StatusOr<T> Reading(const fs::path& path, Read read) {
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kLargestClustersFile));
  try {
    const OrderedJson json = OrderedJson::parse(text);
    if (json.at("format").get<int>() > kClustersFormat)
      return About(path.string(), absl::FailedPreconditionError("needs a newer glitchwatch"));
    return read(json);
  } catch (const std::exception&) {
    return About(path.string(),
                 absl::DataLossError("is damaged, or was not written by cluster --json"));
  }
}

}  // namespace

absl::Status SaveClusters(const Clustering& clustering, const fs::path& path) {
  OrderedJson clusters = OrderedJson::array();
  for (const Clustering::Cluster& cluster : clustering.clusters) {
    clusters.push_back(
        {{"cluster", clusters.size()},
         {"size", cluster.members.size()},
         {"category",
          cluster.category.has_value() ? OrderedJson(*cluster.category) : OrderedJson()},
         {"kind",
          cluster.built_in_kind.empty() ? OrderedJson() : OrderedJson(cluster.built_in_kind)},
         {"look", cluster.look},
         {"new", cluster.is_new.has_value() ? OrderedJson(*cluster.is_new) : OrderedJson()}});
  }
  const KnownClusters& known = clustering.known;
  std::string head = Line({{"format", kClustersFormat},
                           {"method", MethodName(known.method)},
                           {"model_hash", known.model_hash},
                           {"eps", known.eps},
                           {"clusters", clusters}});
  head.pop_back();

  // Line by line, since there may be very many.
  GW_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(path));
  file.Write(head + ",\n\"events\":[");
  std::vector<std::string> folders;
  folders.reserve(clustering.scans.size());
  for (const StoredScan& scan : clustering.scans)
    folders.push_back(FolderOf(scan.folder / "events.json").lexically_proximate(FolderOf(path)));
  for (const Clustering::Member& member : clustering.members) {
    OrderedJson event = OrderedJson::parse(clustering.EventOf(member).json);
    event["scan"] = folders[member.scan];
    event["cluster"] = member.cluster;
    file.Write((&member == clustering.members.data() ? "\n" : ",\n") + Line(event));
  }
  file.Write("],\n\"points\":[");
  for (const Point& point : known.points)
    file.Write((&point == known.points.data() ? "\n" : ",\n") + Line(Rounded(point)));
  file.Write("]}\n");
  return file.Commit();
}

absl::StatusOr<KnownClusters> LoadKnownClusters(const fs::path& path) {
  return Reading<KnownClusters>(path, [](const OrderedJson& json) {
    KnownClusters known = {ParseMethod(json.at("method").get<std::string>()).value(),
                           json.at("model_hash"), json.at("eps"), json.at("points")};
    if (json.at("format") == 1 && known.method == Method::kDefault)
      known.method = Method::kEmbedding;
    for (const OrderedJson& cluster : json.at("clusters"))
      known.looks.insert(cluster.at("look").get<std::string>());
    return known;
  });
}

absl::StatusOr<std::vector<EventKey>> LoadClusterMembers(const fs::path& path, int cluster) {
  return Reading<std::vector<EventKey>>(
      path, [&](const OrderedJson& json) -> absl::StatusOr<std::vector<EventKey>> {
        std::vector<EventKey> keys;
        const fs::path base = FolderOf(path);
        for (const OrderedJson& event : json.at("events")) {
          if (event.at("cluster") != cluster || cluster == kNoise) continue;
          keys.push_back({(base / event.at("scan").get<std::string>()).lexically_normal(),
                          event.at("input"), event.at("inspector"), event.at("first_frame")});
        }
        if (keys.empty())
          return absl::NotFoundError(absl::StrCat(path.string(), ": has no group ", cluster));
        return keys;
      });
}

}  // namespace glitchwatch
