#include "proto/convert.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace glitchwatch {
namespace {

constexpr auto kFormats = std::to_array<std::pair<PixelFormat, v1::PixelFormat>>({
    {PixelFormat::kGray, v1::PIXEL_FORMAT_GRAY},
    {PixelFormat::kRgb, v1::PIXEL_FORMAT_RGB},
    {PixelFormat::kBgr, v1::PIXEL_FORMAT_BGR},
    {PixelFormat::kRgba, v1::PIXEL_FORMAT_RGBA},
    {PixelFormat::kBgra, v1::PIXEL_FORMAT_BGRA},
});

// Scores and events carry what the network saw under the same names.
template <typename Plain, typename Message>
void WriteView(const Plain& from, Message& to) {
  to.mutable_embedding()->Assign(from.embedding.begin(), from.embedding.end());
  if (from.heat_map.cells.empty()) return;
  v1::HeatMap& heat_map = *to.mutable_heat_map();
  heat_map.set_width(from.heat_map.size.width);
  heat_map.set_height(from.heat_map.size.height);
  heat_map.mutable_cells()->assign(from.heat_map.cells.begin(), from.heat_map.cells.end());
}

HeatMap ReadHeatMap(const v1::HeatMap& heat_map) {
  const Size size = {heat_map.width(), heat_map.height()};
  if (!ValidateSize(size).ok() || size.Area() != heat_map.cells().size()) return {};
  return {size, {heat_map.cells().begin(), heat_map.cells().end()}};
}

}  // namespace

v1::Image ToProto(const ImageView& image) {
  v1::Image message;
  message.set_width(image.size.width);
  message.set_height(image.size.height);
  for (const auto& [plain, wire] : kFormats) {
    if (plain == image.format) message.set_format(wire);
  }
  message.set_row_stride(static_cast<uint32_t>(image.row_stride));
  message.set_origin(image.bottom_up ? v1::ORIGIN_BOTTOM_LEFT : v1::ORIGIN_TOP_LEFT);
  message.mutable_data()->assign(reinterpret_cast<const char*>(image.bytes.data()),
                                 image.bytes.size());
  return message;
}

absl::StatusOr<ImageView> FromProto(const v1::Image& image) {
  if (!v1::Origin_IsValid(image.origin()))
    return absl::InvalidArgumentError("its origin is unknown");
  for (const auto& [plain, wire] : kFormats) {
    if (wire != image.format()) continue;
    return ImageView{
        .bytes = {reinterpret_cast<const uint8_t*>(image.data().data()), image.data().size()},
        .size = {image.width(), image.height()},
        .format = plain,
        .row_stride = image.row_stride(),
        .bottom_up = image.origin() == v1::ORIGIN_BOTTOM_LEFT};
  }
  return absl::InvalidArgumentError("its pixel format is not set, or is unknown");
}

v1::Model ToProto(const ModelInfo& model) {
  v1::Model message;
  message.set_name(model.name);
  message.set_hash(model.hash);
  message.set_preset(model.preset);
  message.set_input_width(model.input_size.width);
  message.set_input_height(model.input_size.height);
  message.set_input_channels(model.channels);
  message.set_shrink_version(model.shrink_version);
  message.set_frame_rate(model.frame_rate);
  message.set_window(model.window);
  message.set_step(model.step);
  message.set_history(model.history);
  message.set_colour_block(model.colour_block);
  message.set_places(static_cast<int>(model.places.size()));
  return message;
}

ModelInfo FromProto(const v1::Model& model) {
  return {.name = model.name(),
          .hash = model.hash(),
          .preset = model.preset(),
          .input_size = {model.input_width(), model.input_height()},
          .channels = model.input_channels(),
          .shrink_version = model.shrink_version(),
          .colour_block = model.colour_block(),
          .frame_rate = model.frame_rate(),
          .window = model.window(),
          .step = model.step(),
          .history = model.history(),
          .places = std::vector<std::string>(std::clamp<int>(model.places(), 0, kMostPlaces))};
}

v1::Thresholds ToProto(const Thresholds& thresholds) {
  v1::Thresholds message;
  message.set_false_alarms_per_hour(thresholds.false_alarms_per_hour);
  message.set_open(thresholds.open);
  message.set_release(thresholds.release);
  message.set_extrapolated(thresholds.extrapolated);
  return message;
}

Thresholds FromProto(const v1::Thresholds& thresholds) {
  return {thresholds.false_alarms_per_hour(), thresholds.open(), thresholds.release(),
          thresholds.extrapolated()};
}

v1::Score ToProto(const Score& score) {
  v1::Score message;
  message.set_frame(score.frame);
  message.set_time(score.time);
  message.set_regularity(score.regularity);
  message.set_warming_up(score.warming_up);
  message.set_ignored(score.ignored);
  message.set_gray_only(score.gray_only);
  if (score.place.has_value()) message.set_place(*score.place);
  message.set_frame_seconds(score.frame_seconds);
  message.set_reconstruction_error(score.reconstruction_error);
  WriteView(score, message);
  return message;
}

Score FromProto(const v1::Score& score) {
  return {.frame = score.frame(),
          .time = score.time(),
          .regularity = score.regularity(),
          .reconstruction_error = score.reconstruction_error(),
          .warming_up = score.warming_up(),
          .ignored = score.ignored(),
          .frame_seconds = score.frame_seconds(),
          .heat_map = ReadHeatMap(score.heat_map()),
          .embedding = {score.embedding().begin(), score.embedding().end()},
          .gray_only = score.gray_only(),
          .place = score.has_place() ? std::optional(score.place()) : std::nullopt};
}

v1::Region ToProto(const Region& region) {
  v1::Region message;
  message.set_left(region.left);
  message.set_top(region.top);
  message.set_right(region.right);
  message.set_bottom(region.bottom);
  return message;
}

Region FromProto(const v1::Region& region) {
  return {region.left(), region.top(), region.right(), region.bottom()};
}

v1::Event ToProto(const Event& event) {
  v1::Event message;
  message.set_inspector(event.inspector);
  message.set_first_frame(event.first_frame);
  message.set_last_frame(event.last_frame);
  message.set_start_time(event.start_time);
  message.set_end_time(event.end_time);
  message.set_min_regularity(event.min_regularity);
  message.set_severity(event.severity);
  message.mutable_context()->insert(event.context.begin(), event.context.end());
  if (event.category.has_value()) message.set_category(*event.category);
  if (event.confidence.has_value()) message.set_confidence(*event.confidence);
  message.set_look(event.look);
  message.mutable_curve()->Assign(event.curve.begin(), event.curve.end());
  message.set_worst_frame(event.worst_frame);
  if (event.nearest_view.has_value()) message.set_nearest_view(*event.nearest_view);
  message.set_expected_jpeg(event.expected_jpeg);
  message.set_description(event.description);
  message.mutable_causes()->Assign(event.causes.begin(), event.causes.end());
  *message.mutable_region() = ToProto(event.region);
  WriteView(event, message);
  return message;
}

Event FromProto(const v1::Event& event) {
  return {
      .inspector = event.inspector(),
      .first_frame = event.first_frame(),
      .last_frame = event.last_frame(),
      .start_time = event.start_time(),
      .end_time = event.end_time(),
      .min_regularity = event.min_regularity(),
      .severity = event.severity(),
      .context = {event.context().begin(), event.context().end()},
      .category = event.has_category() ? std::optional(event.category()) : std::nullopt,
      .confidence = event.has_confidence() ? std::optional(event.confidence()) : std::nullopt,
      .look = event.look(),
      .curve = {event.curve().begin(), event.curve().end()},
      .embedding = {event.embedding().begin(), event.embedding().end()},
      .worst_frame = event.worst_frame(),
      .region = FromProto(event.region()),
      .heat_map = ReadHeatMap(event.heat_map()),
      .nearest_view = event.has_nearest_view() ? std::optional(event.nearest_view()) : std::nullopt,
      .expected_jpeg = event.expected_jpeg(),
      .description = event.description(),
      .causes = {event.causes().begin(), event.causes().end()}};
}

}  // namespace glitchwatch
