#include "results/report/pages/event_media.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/text/text.h"
#include "results/report/pages/html_page.h"

namespace glitchwatch {
namespace {

constexpr std::string_view kMediaScript =
#include "event_media_js.inc"
    ;

std::string Boxes(const std::vector<Region>& regions) {
  std::string html;
  for (const Region& box : regions) {
    absl::StrAppendFormat(
        &html,
        R"(<div class="box" style="left:%.2f%%;top:%.2f%%;width:%.2f%%;height:%.2f%%"></div>)",
        100 * box.left, 100 * box.top, 100 * (box.right - box.left), 100 * (box.bottom - box.top));
  }
  return html;
}

std::string ComparedFigure(std::string_view kind, std::string_view jpeg, std::string_view caption,
                           std::string_view boxes) {
  if (jpeg.empty()) return "";
  return absl::StrFormat(
      R"(<figure><div class="picture"><img class="%1$s" loading="lazy" alt="%3$s" src="data:image/jpeg;base64,%2$s">%4$s</div>)"
      "<figcaption>%3$s</figcaption></figure>",
      kind, EscapeMarkup(jpeg), caption, boxes);
}

std::string ComparedMedia(const KeptEvent& event, const Pictures& pictures) {
  const ComparedPictures& compared = *pictures.compared;
  const std::string boxes = Boxes(compared.regions);
  const auto caption = [&](std::string_view run, int64_t frame) {
    return pictures.clip.empty() ? std::string(run) : absl::StrCat(run, ", frame ", frame);
  };
  std::string html = absl::StrCat(
      R"(<div class="pictures">)",
      ComparedFigure("approved", compared.approved, caption("Approved", compared.approved_frame),
                     boxes),
      ComparedFigure("tonight", compared.tonight, caption("Tonight", event.worst_frame), boxes),
      ComparedFigure("difference", compared.difference, "Difference; what counts is orange", ""),
      R"(</div><div class="review">)");
  if (!compared.approved.empty() && !compared.tonight.empty()) {
    absl::StrAppend(
        &html, R"(<figure><div class="picture wipe">)", boxes,
        R"(</div><figcaption><button class="flip">Flip</button> Approved )"
        R"(<input class="slider" type="range" min="0" max="100" value="50" aria-label="How much of the approved picture shows"> )"
        "tonight</figcaption></figure>");
  }
  if (!pictures.clip.empty()) {
    absl::StrAppend(
        &html,
        R"(<figure class="both"><div class="picture clip"><button class="play">Play both</button><template>)",
        EscapeMarkup(pictures.clip),
        "</template></div><figcaption>Approved and tonight, in step</figcaption></figure>");
  }
  return html + "</div>";
}

}  // namespace

std::string EventMedia(const KeptEvent& event, const Pictures& pictures) {
  if (pictures.compared.has_value()) return ComparedMedia(event, pictures);
  const HeatMap& heat = pictures.heat_map;
  const std::string overlay =
      heat.cells.empty()
          ? ""
          : absl::StrFormat(
                R"(<canvas class="heat" width="%d" height="%d" data-cells="%s"></canvas>)",
                heat.size.width, heat.size.height,
                absl::Base64Escape(std::string(heat.cells.begin(), heat.cells.end())));
  std::string clip;
  if (!pictures.clip.empty()) {
    clip = absl::StrFormat(
        R"(<figure><div class="picture clip"><button class="play">Play clip</button><template>%s</template></div>)"
        "<figcaption>Clip</figcaption></figure>",
        EscapeMarkup(pictures.clip));
  }
  return absl::StrCat(R"(<div class="pictures">)",
                      HtmlFigure(pictures.before, "Just before", nullptr),
                      HtmlFigure(pictures.expected, "Nearest clean view", nullptr),
                      HtmlFigure(pictures.worst,
                                 absl::StrCat("Frame ", event.worst_frame,
                                              heat.cells.empty() ? "" : ", suspect parts hatched"),
                                 event.region == Region() ? nullptr : &event.region, overlay),
                      clip, "</div>");
}

std::string_view EventMediaScript() { return kMediaScript; }

}  // namespace glitchwatch
