#include "results/report/pages/html_page.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/text/text.h"

namespace glitchwatch {
namespace {

constexpr std::string_view kStyle =
#include "report_css.inc"
    ;

}  // namespace

std::string HtmlPage(std::string_view title, std::string_view body) {
  return absl::StrCat(HtmlHead(title), body, kHtmlFoot);
}

std::string_view PageStyle() { return kStyle; }

std::string HtmlHead(std::string_view title) {
  return absl::StrCat(R"(<!doctype html><html lang="en"><head><meta charset="utf-8">)"
                      R"(<meta name="viewport" content="width=device-width,initial-scale=1">)",
                      "<title>glitchwatch: ", title, "</title>\n<style>", kStyle,
                      "</style></head><body>\n");
}

std::string HtmlFigure(std::string_view jpeg, std::string_view caption, const Region* region,
                       std::string_view overlay) {
  if (jpeg.empty()) return "";
  std::string box(overlay);
  if (region != nullptr) {
    box += absl::StrFormat(
        R"(<div class="region" style="left:%.1f%%;top:%.1f%%;width:%.1f%%;height:%.1f%%"></div>)",
        100 * region->left, 100 * region->top, 100 * (region->right - region->left),
        100 * (region->bottom - region->top));
  }
  return absl::StrFormat(
      R"(<figure><div class="picture"><img loading="lazy" alt="%1$s" src="data:image/jpeg;base64,%2$s">%3$s</div>)"
      "<figcaption>%1$s</figcaption></figure>",
      EscapeMarkup(caption), EscapeMarkup(jpeg), box);
}

}  // namespace glitchwatch
