#include "results/report/formats/evidence_json.h"

#include "absl/strings/escaping.h"
#include "results/report/formats/json.h"

namespace glitchwatch {
namespace {

OrderedJson HeaderJson(const ModelInfo& model) {
  return {{"format", kEvidenceFormat}, {"model", {{"name", model.name}, {"hash", model.hash}}}};
}

}  // namespace

std::string EvidenceHeader(const ModelInfo& model) { return JsonText(HeaderJson(model)); }

std::string FeaturesHeader(const ModelInfo& model) {
  OrderedJson header = HeaderJson(model);
  for (const std::string& jpeg : model.places)
    header["place_jpegs"].push_back(absl::Base64Escape(jpeg));
  return JsonText(header);
}

std::string EvidenceLine(std::string_view input, const Event& event, const Pictures& pictures) {
  const HeatMap& heat = pictures.heat_map;
  OrderedJson frames = OrderedJson::array();
  for (const TimedJpeg& frame : pictures.frames)
    frames.push_back(
        {{"time", frame.time}, {"regularity", frame.regularity}, {"jpeg", frame.jpeg}});
  OrderedJson line = {
      {"input", input},
      {"inspector", event.inspector},
      {"first_frame", event.first_frame},
      {"heat_map",
       {{"width", heat.size.width}, {"height", heat.size.height}, {"cells", heat.cells}}},
      {"worst_jpeg", pictures.worst},
      {"before_jpeg", pictures.before.empty() ? OrderedJson() : OrderedJson(pictures.before)},
      {"clip_mp4", pictures.clip},
      {"views", ThumbnailsText(pictures.thumbnails)},
      {"frames", frames}};
  if (!pictures.expected.empty()) line["expected_jpeg"] = pictures.expected;
  if (const std::optional<ComparedPictures>& compared = pictures.compared) {
    OrderedJson regions = OrderedJson::array();
    for (const Region& box : compared->regions)
      regions.push_back({box.left, box.top, box.right, box.bottom});
    line["compared"] = {{"approved_jpeg", compared->approved},
                        {"tonight_jpeg", compared->tonight},
                        {"difference_jpeg", compared->difference},
                        {"approved_frame", compared->approved_frame},
                        {"regions", regions}};
  }
  return JsonText(line);
}

absl::StatusOr<Pictures> LoadPictures(const std::filesystem::path& from, std::string_view input,
                                      const KeptEvent& event) {
  Pictures pictures;
  std::error_code ignored;
  const std::filesystem::path path =
      std::filesystem::is_regular_file(from, ignored) ? from : from / "evidence.jsonl";
  GW_RETURN_IF_ERROR(ReadResultFile(path, [&](std::ifstream& file) {
    std::string text;
    std::getline(file.seekg(static_cast<std::streamoff>(event.evidence_offset)), text);
    const OrderedJson line = OrderedJson::parse(text);
    if (line.at("input") != AsStored(input) || line.at("first_frame") != event.first_frame)
      return OutOfStep();
    const OrderedJson& heat = line.at("heat_map");
    pictures = {
        .worst = line.at("worst_jpeg"),
        .before = line.at("before_jpeg").is_null() ? "" : line.at("before_jpeg").get<std::string>(),
        .clip = line.at("clip_mp4"),
        .heat_map = {{heat.at("width"), heat.at("height")}, heat.at("cells")},
        .thumbnails = ParseThumbnails(line.at("views").get<std::string>())
                          .value_or(std::vector<Thumbnail>())};
    for (const OrderedJson& frame : line.at("frames"))
      pictures.frames.push_back({frame.at("time"), frame.at("regularity"), frame.at("jpeg")});
    pictures.expected = line.value("expected_jpeg", "");
    if (!line.contains("compared")) return absl::OkStatus();
    const OrderedJson& compared = line.at("compared");
    pictures.compared = {compared.at("approved_jpeg"), compared.at("tonight_jpeg"),
                         compared.at("difference_jpeg"), compared.at("approved_frame")};
    for (const OrderedJson& box : compared.at("regions"))
      pictures.compared->regions.push_back({box.at(0), box.at(1), box.at(2), box.at(3)});
    return absl::OkStatus();
  }));
  return pictures;
}

}  // namespace glitchwatch
