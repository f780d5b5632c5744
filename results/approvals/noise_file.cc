#include "results/approvals/noise_file.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/files/atomic_file.h"
#include "results/report/formats/json.h"

namespace glitchwatch {
namespace {

constexpr int kNoiseFormat = 1;
constexpr uint64_t kLargestNoiseFile = 256 << 20;

OrderedJson ColourJson(const cv::Vec3b& colour) { return {colour[0], colour[1], colour[2]}; }
cv::Vec3b ColourFrom(const OrderedJson& json) { return {json.at(0), json.at(1), json.at(2)}; }

}  // namespace

std::filesystem::path NoisePath(const std::filesystem::path& run) {
  return run.string() + ".noise.json";
}

absl::StatusOr<std::optional<Noise>> LoadNoise(const std::filesystem::path& run,
                                               const std::filesystem::path& first) {
  const absl::StatusOr<std::string> text = ReadFile(NoisePath(run), kLargestNoiseFile);
  if (absl::IsNotFound(text.status())) return std::nullopt;
  GW_RETURN_IF_ERROR(text.status());
  std::optional<Noise> noise;
  GW_RETURN_IF_ERROR(ReadResultFile(NoisePath(run), [&](const std::ifstream&) -> absl::Status {
    const OrderedJson json = OrderedJson::parse(*text);
    GW_RETURN_IF_ERROR(CheckFormat(json, kNoiseFormat));
    if (json.at("first_run") != AsStored(first.filename().string())) return absl::OkStatus();
    noise.emplace().set_loose(json.at("loose"));
    for (const OrderedJson& one : json.at("swings")) {
      noise->Add({one.at("moment").get<int16_t>(), one.at("column").get<uint8_t>(),
                  one.at("row").get<uint8_t>()},
                 {ColourFrom(one.at("one")), ColourFrom(one.at("other")),
                  one.at("texture").at(0).get<uint8_t>(), one.at("texture").at(1).get<uint8_t>(),
                  one.at("blocks").get<uint16_t>()});
    }
    return absl::OkStatus();
  }));
  return noise;
}

// One line for each swing, so that a change to it can be reviewed.
absl::Status SaveNoise(const Noise& noise, const std::filesystem::path& run,
                       const std::filesystem::path& first) {
  std::vector<std::string> lines;
  for (const auto& [place, swings] : noise.swings()) {
    for (const Noise::Swing& swing : swings) {
      lines.push_back(OrderedJson{{"moment", place.moment},
                                  {"column", place.column},
                                  {"row", place.row},
                                  {"one", ColourJson(swing.one)},
                                  {"other", ColourJson(swing.other)},
                                  {"texture", {swing.least_texture, swing.most_texture}},
                                  {"blocks", std::min(swing.forth + swing.back, int{UINT16_MAX})}}
                          .dump());
    }
  }
  return WriteFileAtomically(
      NoisePath(run),
      absl::StrFormat(
          "{\"kind\":\"noise\",\"format\":%d,\"first_run\":%s,\"loose\":%v,\"swings\":[\n%s\n]}\n",
          kNoiseFormat, OrderedJson(AsStored(first.filename().string())).dump(), noise.loose(),
          absl::StrJoin(lines, ",\n")));
}

}  // namespace glitchwatch
