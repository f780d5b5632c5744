#include "server/messages.h"

#include <algorithm>
#include <array>
#include <span>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "media/pictures/compressed_image.h"
#include "proto/convert.h"
#include "server/sessions/resume_token.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostTextBytes = 64 << 10;
constexpr size_t kMostContextEntries = 256;
constexpr size_t kModelIdDigits = 12;

absl::StatusOr<Message> ReadOpen(const v1::Open& open) {
  if (open.ByteSizeLong() > kMostTextBytes)
    return absl::InvalidArgumentError("Open is over 64 KiB");
  OpenMessage message = {.model = open.model(),
                         .model_hash = open.model_hash(),
                         .name = open.name(),

                         .heat_maps = open.heat_maps(),
                         .embeddings = open.embeddings(),
                         .resumable = open.resumable(),
                         .start = {.tags = {open.tags().begin(), open.tags().end()}},
                         .judges_log_and_text = open.judges_log_and_text()};
  if (open.has_false_alarms_per_hour())
    message.false_alarms_per_hour = open.false_alarms_per_hour();
  if (open.has_resume()) message.start.last_scored = open.resume().last_scored_frame();
  if (open.resume().token().empty()) return message;
  GW_ASSIGN_OR_RETURN(message.start.state,
                      FromResumeToken(open.resume().token(), message.start.last_scored));
  return message;
}

// One picture of a message.
struct Received {
  v1::Image image;
  Image decoded;  // If it came compressed.
};

absl::StatusOr<ImageView> ReadImage(v1::Image& sent, Received& received) {
  auto& [image, decoded] = received;
  image = std::move(sent);
  const bool jpeg = image.format() == v1::PIXEL_FORMAT_JPEG;
  if (!jpeg && image.format() != v1::PIXEL_FORMAT_PNG) return FromProto(image);
  const std::span bytes(reinterpret_cast<const uint8_t*>(image.data().data()), image.data().size());
  GW_ASSIGN_OR_RETURN(decoded, jpeg ? DecompressJpeg(bytes) : DecompressPng(bytes));
  const Size stated = {image.width(), image.height()};
  if (stated != Size() && stated != decoded.size) {
    return absl::InvalidArgumentError(absl::StrFormat("the picture is %dx%d, not %dx%d",
                                                      decoded.size.width, decoded.size.height,
                                                      stated.width, stated.height));
  }
  ImageView view = decoded.View();
  view.bottom_up = image.origin() == v1::ORIGIN_BOTTOM_LEFT;
  return view;
}

absl::StatusOr<Message> ReadShot(v1::Shot& shot) {
  if (shot.name().size() > kMostTextBytes)
    return absl::InvalidArgumentError("a shot's name is over 64 KiB");
  const auto received = std::make_shared<Received>();
  const absl::StatusOr<ImageView> image = ReadImage(*shot.mutable_image(), *received);
  if (!image.ok()) return About("a shot", image.status());
  return ShotMessage{shot.name(), {*image, received}};
}

void WriteWhatAReportNeeds(const ModelInfo& model, v1::Opened& opened) {
  for (const auto& [source, lines] : model.normal_lines)
    (*opened.mutable_normal_lines())[source].mutable_lines()->Assign(lines.begin(), lines.end());
  for (const Region& mask : model.server_masks) *opened.add_masks() = ToProto(mask);
  opened.mutable_place_jpegs()->Assign(model.places.begin(), model.places.end());
}

}  // namespace

absl::StatusOr<FrameMessage> Translator::ReadFrame(v1::Frame& frame) {
  const auto named = [&frame](std::string_view name) {
    const auto found = std::ranges::find(*frame.mutable_images(), name, &v1::Image::name);
    return found == frame.mutable_images()->end() ? nullptr : &*found;
  };
  v1::Image* picture = named("");
  if (picture == nullptr)
    return absl::InvalidArgumentError(
        "has no image without a name, which is the one that is scored");
  size_t context_bytes = 0;
  for (const auto& [key, value] : frame.context()) context_bytes += key.size() + value.size();
  if (context_bytes > kMostTextBytes || frame.context().size() > kMostContextEntries) {
    return absl::InvalidArgumentError("its context is over 64 KiB or 256 entries");
  }
  size_t log_bytes = 0;
  for (const std::string& line : frame.log()) log_bytes += line.size() + 1;
  if (log_bytes > kMostTextBytes) return absl::InvalidArgumentError("its log is over 64 KiB");
  if (!v1::Showing_IsValid(frame.showing()))
    return absl::InvalidArgumentError("what it is showing is unknown");

  Frame plain = {.index = frame.index(), .showing = static_cast<Showing>(frame.showing())};
  plain.log.assign(frame.log().begin(), frame.log().end());
  if (!frame.context().empty())
    plain.context = std::make_shared<Context>(frame.context().begin(), frame.context().end());
  if (frame.has_sound()) {
    const auto share = [](float value) { return value > 0 ? std::min(value, 1.F) : 0; };
    plain.sound = {share(frame.sound().level()), share(frame.sound().clipped())};
  }
  const auto received = std::make_shared<std::array<Received, 3>>();
  plain.owner = received;
  GW_ASSIGN_OR_RETURN(plain.image, ReadImage(*picture, (*received)[0]));
  if (v1::Image* unshadowed = named(kUnshadowedImage)) {
    GW_ASSIGN_OR_RETURN(plain.unshadowed, ReadImage(*unshadowed, (*received)[1]));
  }
  if (v1::Image* colours = named(kColoursImage)) {
    GW_ASSIGN_OR_RETURN(plain.colours, ReadImage(*colours, (*received)[2]));
  }
  if (frame.has_wall_time()) {
    const google::protobuf::Timestamp& now = frame.wall_time();
    if (!first_wall_time_.has_value()) first_wall_time_ = now;
    plain.wall_time = static_cast<double>(now.seconds()) -
                      static_cast<double>(first_wall_time_->seconds()) +
                      (1e-9 * now.nanos() - 1e-9 * first_wall_time_->nanos());
  }
  plain.time = frame.has_game_time() ? frame.game_time() : plain.wall_time.value_or(0);
  return FrameMessage{std::move(plain), frame.has_game_time() || frame.has_wall_time()};
}

absl::StatusOr<Message> Translator::Read(v1::WatchRequest& request) {
  if (request.has_open()) return ReadOpen(request.open());
  if (request.has_cut()) return CutMessage();
  if (request.has_shot()) return ReadShot(*request.mutable_shot());
  if (!request.has_frame())
    return absl::InvalidArgumentError("a message is empty, or needs a newer server");
  absl::StatusOr<FrameMessage> frame = ReadFrame(*request.mutable_frame());
  if (!frame.ok()) return About(absl::StrCat("frame ", request.frame().index()), frame.status());
  return *std::move(frame);
}

v1::WatchResponse Translator::Write(const Reply& reply) {
  v1::WatchResponse response;
  const Result* result = std::get_if<Result>(&reply.content);
  if (const auto* opened = std::get_if<Opened>(&reply.content)) {
    *response.mutable_opened()->mutable_model() = ToProto(opened->model);
    *response.mutable_opened()->mutable_thresholds() = ToProto(opened->thresholds);
    if (opened->for_a_report) WriteWhatAReportNeeds(opened->model, *response.mutable_opened());
    model_id_ = opened->model.hash.substr(0, kModelIdDigits);
  } else if (const auto* shot = std::get_if<ShotKept>(&reply.content)) {
    response.mutable_shot_kept()->set_name(shot->name);
  } else if (const auto* score = std::get_if<Score>(result)) {
    *response.mutable_score() = ToProto(*score);
  } else {
    const auto* began = std::get_if<EventOpened>(result);
    v1::Event& event =
        began != nullptr ? *response.mutable_event_opened() : *response.mutable_event_closed();
    event = ToProto(began != nullptr ? began->event : std::get<EventClosed>(*result).event);
  }
  response.set_model_id(model_id_);
  if (reply.state.has_value()) response.set_resume_token(ToResumeToken(*reply.state));
  return response;
}

}  // namespace glitchwatch
