#include "eval/output/blind_spots.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "base/text/text.h"
#include "media/pictures/jpeg.h"
#include "results/report/pages/html_page.h"

namespace glitchwatch {
namespace {

constexpr size_t kMissesShown = 48;
constexpr int kLongestMissSide = 480;

struct KindTallies {
  Tally lasting;
  Tally passing;
};

std::string InWords(std::string_view kind, bool lasting) {
  if (lasting) kind.remove_prefix(kLastingPrefix.size());
  return absl::StrReplaceAll(kind, {{"_", " "}});
}

std::map<std::string, KindTallies> TalliesByKind(const Evaluation& evaluation) {
  std::map<std::string, KindTallies> kinds;
  for (const Figures& kind : evaluation.kinds) {
    KindTallies& tallies = kinds[InWords(kind.name, kind.lasting)];
    (kind.lasting ? tallies.lasting : tallies.passing) =
        Tally{kind.stretches,
              std::llround(kind.caught.value_or(0) * static_cast<double>(kind.stretches))};
  }
  return kinds;
}

std::string TallyCell(const Tally& tally) {
  if (tally.bugs == 0) return R"(<td class="soft">not tried</td>)";
  return absl::StrFormat(R"(<td class="%s">%d of %d</td>)",
                         2 * tally.caught < tally.bugs ? "bad" : "good", tally.caught, tally.bugs);
}

std::string TallyTable(std::string_view heading,
                       const std::vector<std::pair<std::string, KindTallies>>& rows) {
  std::string html = absl::StrCat("<article><table><tr><th>", heading,
                                  "</th><th>In a broken build</th><th>Passing</th></tr>");
  for (const auto& [name, tallies] : rows) {
    absl::StrAppend(&html, "<tr><td>", EscapeMarkup(name), "</td>", TallyCell(tallies.lasting),
                    TallyCell(tallies.passing), "</tr>");
  }
  return html + "</table></article>\n";
}

absl::StatusOr<DecodedFrame> FrameOf(const std::filesystem::path& path, int64_t index) {
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording, Recording::Open(path));
  while (true) {
    GW_ASSIGN_OR_RETURN(std::optional<DecodedFrame> frame, recording->Next());
    if (!frame.has_value()) return About(path.string(), absl::DataLossError("is cut short"));
    if (frame->index == index) return *std::move(frame);
  }
}

absl::StatusOr<std::string> MissCard(const Miss& miss, const LabelledClip& clip) {
  GW_ASSIGN_OR_RETURN(const DecodedFrame frame, FrameOf(clip.path, miss.frame));
  const Label label = clip.labels.has_value() ? clip.labels->At(frame.index, frame.time) : Label();
  const Region region =
      ToRegion(label.box.value_or(PixelBox()), frame.source_size.value_or(frame.image.size));
  std::string pictures = HtmlFigure(EncodeJpeg(frame.image, kLongestMissSide), "Broken",
                                    label.box.has_value() ? &region : nullptr);
  const std::filesystem::path name = clip.kind / clip.path.filename();
  const std::filesystem::path twins = clip.path.parent_path() / "../../baseline";
  if (const absl::StatusOr<DecodedFrame> twin = FrameOf(twins / name, miss.frame); twin.ok())
    pictures += HtmlFigure(EncodeJpeg(twin->image, kLongestMissSide), "As it should be", nullptr);
  return absl::StrFormat(
      R"(<article><h3>%s at %s</h3><p class="soft">%s</p>)"
      R"(<div class="pictures" style="grid-template-columns: 1fr 1fr">%s</div></article>)"
      "\n",
      EscapeMarkup(name.string()), ClockTime(frame.time),
      miss.share.has_value() ? absl::StrFormat("%.1f%% of the screen", 100 * *miss.share) : "",
      pictures);
}

}  // namespace

std::string CaughtInWords(const Evaluation& evaluation) {
  const RateFigures& rate = evaluation.rates.front();
  return absl::StrCat(
      "Caught ", rate.lasting.all.caught, " of ", Counted(rate.lasting.all.bugs, "broken build"),
      " and ", rate.passing.all.caught, " of ", Counted(rate.passing.all.bugs, "passing fault"));
}

std::vector<std::string> BlindKinds(const Evaluation& evaluation) {
  std::vector<std::string> blind;
  for (const auto& [name, kind] : TalliesByKind(evaluation)) {
    if (2 * (kind.lasting.caught + kind.passing.caught) < kind.lasting.bugs + kind.passing.bugs)
      blind.push_back(name);
  }
  return blind;
}

absl::StatusOr<std::string> BlindSpotsHtml(const Evaluation& evaluation,
                                           std::span<const LabelledClip> clips,
                                           std::string_view advice) {
  const RateFigures& rate = evaluation.rates.front();
  std::string html = absl::StrFormat(
      "<h1>What would be caught</h1><p>%s, with %s in %.1f minutes of clean play.</p>",
      CaughtInWords(evaluation), Counted(rate.false_alarms, "false alarm"),
      evaluation.clean_minutes);
  if (rate.lasting_only_model_fit > 0) {
    absl::StrAppend(&html, "<p>Of the builds that count as missed, ", rate.lasting_only_model_fit,
                    " looked like an unknown place, which fails a run too.</p>");
  }
  if (const std::vector<std::string> blind = BlindKinds(evaluation); !blind.empty()) {
    absl::StrAppend(&html, "<p>", advice, " <b>", EscapeMarkup(absl::StrJoin(blind, ", ")),
                    "</b>.</p>");
  }
  const std::map<std::string, KindTallies> kinds = TalliesByKind(evaluation);
  std::vector<std::pair<std::string, KindTallies>> sizes;
  sizes.reserve(kCaughtSizes.size());
  for (size_t i = 0; i < kCaughtSizes.size(); ++i)
    sizes.emplace_back(kCaughtSizes[i].name,
                       KindTallies{rate.lasting.sizes[i], rate.passing.sizes[i]});
  absl::StrAppend(&html,
                  R"(<p class="soft">A few faults of a kind say little. More of them make these )"
                  R"(figures surer.</p><div class="events">)",
                  TallyTable("Kind", {kinds.begin(), kinds.end()}),
                  TallyTable("Share of the screen", sizes), "</div>");

  std::vector<Miss> misses = evaluation.misses;
  std::ranges::stable_sort(misses, std::greater(), &Miss::share);
  if (misses.empty()) return html;
  absl::StrAppend(&html, "<h2>Missed, the largest first</h2>");
  if (misses.size() > kMissesShown) {
    absl::StrAppendFormat(&html, R"(<p class="soft">%d of %d.</p>)", kMissesShown, misses.size());
    misses.resize(kMissesShown);
  }
  html += R"(<div class="events">)";
  for (const Miss& miss : misses) {
    GW_ASSIGN_OR_RETURN(const std::string card, MissCard(miss, clips[miss.clip]));
    html += card;
  }
  return html + "</div><br>\n";
}

}  // namespace glitchwatch
