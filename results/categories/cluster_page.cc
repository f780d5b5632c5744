#include "results/categories/cluster_page.h"

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/text/text.h"
#include "media/pictures/jpeg.h"
#include "results/report/pages/html_page.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostGroups = 200;
constexpr size_t kMostCurves = 30;
constexpr size_t kThumbnails = 5;
constexpr size_t kNoiseThumbnails = 23;
constexpr int kThumbnailSide = 240;

std::string Curves(const Clustering& clustering, const Clustering::Cluster& cluster) {
  const bool videos = clustering.known.method == Method::kVideoCurve;
  std::string html =
      R"(<figure><svg viewBox="0 0 160 120" role="img" aria-label="Regularity curves">)";
  for (const size_t i : EvenSample(cluster.members.size(), kMostCurves)) {
    const Clustering::Member& member = clustering.members[cluster.members[i]];
    const StoredEvent& stored = clustering.EventOf(member);
    const std::vector<float>& curve =
        videos ? clustering.scans[member.scan].video_curves.at(stored.input) : stored.event.curve;
    html += R"(<polyline class="curve" points=")";
    for (size_t t = 0; t < curve.size(); ++t) {
      absl::StrAppendFormat(&html, "%.1f,%.1f ",
                            160.0 * static_cast<double>(t) / static_cast<double>(curve.size() - 1),
                            116 - 112 * curve[t]);
    }
    html += "\"/>";
  }
  return absl::StrCat(html, "</svg><figcaption>Regularity through each ",
                      videos ? "recording" : "event", "</figcaption></figure>");
}

absl::StatusOr<std::string> Card(const Clustering& clustering, const Clustering::Cluster& cluster,
                                 const std::string& heading, size_t thumbnails) {
  std::string html = absl::StrFormat(
      R"(<article><h3>%s%s</h3><p class="soft">%s</p><div class="group">%s)", EscapeMarkup(heading),
      cluster.is_new == true ? R"( <span class="bad">(new)</span>)" : "",
      Counted(std::ssize(cluster.members), "event"), Curves(clustering, cluster));
  for (const size_t i : EvenSample(cluster.members.size(), thumbnails)) {
    const Clustering::Member& member = clustering.members[cluster.members[i]];
    const StoredEvent& stored = clustering.EventOf(member);
    const StoredScan& scan = clustering.scans[member.scan];
    GW_ASSIGN_OR_RETURN(const Pictures pictures, scan.LoadPictures(stored));
    if (pictures.worst.empty()) continue;
    const absl::StatusOr<Image> worst = DecodeJpeg(pictures.worst);
    GW_RETURN_IF_ERROR(About((scan.folder / "evidence.jsonl").string(), worst.status()));
    html += HtmlFigure(EncodeJpeg(*worst, kThumbnailSide),
                       absl::StrCat(stored.input, ", ", ClockTime(stored.event.start_time)),
                       &stored.event.region);
  }
  return html + "</div></article>\n";
}

}  // namespace

absl::StatusOr<std::string> ClusterPage(const Clustering& clustering) {
  std::string html =
      absl::StrCat("<h1>", clustering.Verdict(), "</h1>\n<p class=\"soft\">",
                   clustering.clusters.size() > kMostGroups
                       ? absl::StrCat("The largest ", kMostGroups, " groups are shown. ")
                       : "",
                   "To name a group: glitchwatch catalog name CATALOG CLUSTERS.json GROUP "
                   "NAME</p>\n<div class=\"recordings\">");
  for (size_t i = 0; i < std::min(clustering.clusters.size(), kMostGroups); ++i) {
    const Clustering::Cluster& cluster = clustering.clusters[i];
    GW_ASSIGN_OR_RETURN(
        const std::string card,
        Card(clustering, cluster, absl::StrCat("Group ", i, ": ", cluster.Title()), kThumbnails));
    html += card;
  }
  if (!clustering.noise.members.empty()) {
    GW_ASSIGN_OR_RETURN(const std::string card,
                        Card(clustering, clustering.noise, "Ungrouped", kNoiseThumbnails));
    html += card;
  }
  return HtmlPage(clustering.Verdict(), html + "</div>\n");
}

}  // namespace glitchwatch
