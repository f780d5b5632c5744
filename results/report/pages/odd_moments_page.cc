#include "results/report/pages/odd_moments_page.h"

#include "absl/strings/str_format.h"
#include "base/text/settings.h"
#include "base/text/text.h"
#include "media/pictures/jpeg.h"
#include "results/report/pages/html_page.h"

namespace glitchwatch {
namespace {

std::string OddCard(const OddMoment& odd) {
  std::string pictures;
  for (const auto& [time, image] : odd.pictures)
    pictures += HtmlFigure(EncodeJpeg(image), ClockTime(time), nullptr);
  return absl::StrFormat(
      R"(<article><h3>%s at %s</h3><p class="soft">Regularity %.3f</p><div class="pictures">%s</div>)"
      "<pre>[skip]\ninput = %s\nfrom = %s\nto = %s</pre></article>\n",
      EscapeMarkup(odd.source), ClockTime(odd.time), odd.regularity, pictures,
      EscapeMarkup(SettingValue(odd.source)), ClockTime(odd.time - 2), ClockTime(odd.time + 2));
}

}  // namespace

std::string OddMomentsPage(const OddMoments& moments) {
  std::string html =
      absl::StrCat("<h1>The oddest moments of the training footage</h1><p class=\"soft\">Of ",
                   Counted(moments.frames, "frame"),
                   ", as the network sees them. If one is a bug, put its lines in your "
                   "configuration file and train again with --config.</p>"
                   "<div class=\"events\">");
  for (const OddMoment& odd : moments.oddest) html += OddCard(odd);
  return HtmlPage("the oddest moments", html + "</div>\n");
}

}  // namespace glitchwatch
