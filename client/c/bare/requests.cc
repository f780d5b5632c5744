// By their field numbers, for a build without upb.
#include "client/c/messages/requests.h"

#include <algorithm>
#include <cmath>

#include "client/c/bare/wire.h"
#include "client/c/messages/text.h"
#include "frame/shrink.h"

namespace glitchwatch {
namespace {

std::string ImageBytes(std::string_view name, const ImageView& image) {
  return WireWriter()
      .Text(1, name)
      .Int(2, image.size.width)
      .Int(3, image.size.height)
      .Int(4, static_cast<int>(image.format) + 1)
      .Int(5, static_cast<int64_t>(image.row_stride))
      .Int(6, image.bottom_up ? 2 : 1)
      .Bytes(7, {reinterpret_cast<const char*>(image.bytes.data()), image.bytes.size()})
      .bytes();
}

void ReadEvent(const WireReader& event, glitchwatch_result& result) {
  const WireReader region = event.Message(9);
  result = {.first_frame = event.Int(2),
            .last_frame = event.Int(3),
            .start_time = event.Double(4),
            .end_time = event.Double(5),
            .regularity = event.Double(6),
            .severity = event.Double(16),
            .left = region.Double(1),
            .top = region.Double(2),
            .right = region.Double(3),
            .bottom = region.Double(4)};
  CopyText(event.Text(1), result.inspector);
  CopyText(event.Text(14), result.look);
  CopyText(event.Text(7), result.category);
}

}  // namespace

std::string OpenBytes(const glitchwatch_options& options) {
  WireWriter open;
  open.Text(1, OrEmpty(options.model)).Text(2, OrEmpty(options.name)).Map(3, OrEmpty(options.tags));
  if (options.false_alarms_per_hour != 0) open.Double(4, options.false_alarms_per_hour);
  return WireWriter().Bytes(1, open.bytes()).bytes();
}

std::string CutBytes() { return WireWriter().Bytes(3, "").bytes(); }

std::string FrameBytes(const FrameFacts& facts, const ImageView& picture, const void* unshadowed,
                       const std::optional<InputForm>& form) {
  const double whole = std::floor(facts.wall_time);
  WireWriter frame;
  frame.Int(1, facts.index)
      .Double(2, facts.game_time)
      .Map(5, facts.context)
      .Int(6, facts.loading ? 1 : 0);
  frame.Bytes(3, WireWriter()
                     .Int(1, std::llround(whole))
                     .Int(2, static_cast<int64_t>((facts.wall_time - whole) * 1e9))
                     .bytes());
  frame.Bytes(4, form.has_value() && unshadowed == nullptr
                     ? ImageBytes("", Shrink(picture, form->size, form->channels).View())
                     : ImageBytes("", picture));
  if (unshadowed != nullptr) {
    ImageView second = picture;
    second.bytes = {static_cast<const uint8_t*>(unshadowed), picture.bytes.size()};
    frame.Bytes(4, ImageBytes("unshadowed", second));
  }
  return WireWriter().Bytes(2, frame.bytes()).bytes();
}

Response ParseResponse(std::string_view bytes) {
  const WireReader reply(bytes);
  Response response = {.opened = reply.Has(1)};
  if (response.opened) {
    const WireReader model = reply.Message(1).Message(1);
    const auto side = [&model](int field) {
      return static_cast<int>(std::clamp<int64_t>(model.Int(field), 1, kLargestFrameSide));
    };
    if (model.Int(7) == kShrinkVersion)
      response.form = {{side(4), side(5)}, model.Int(6) == 3 ? 3 : 1};
  } else if (reply.Has(2)) {
    const WireReader score = reply.Message(2);
    response.result = {.kind = GLITCHWATCH_SCORE,
                       .first_frame = score.Int(1),
                       .last_frame = score.Int(1),
                       .start_time = score.Double(2),
                       .end_time = score.Double(2),
                       .regularity = score.Double(3)};
  } else if (reply.Has(3) || reply.Has(4)) {
    ReadEvent(reply.Message(reply.Has(3) ? 3 : 4), response.result);
    response.result.kind = reply.Has(3) ? GLITCHWATCH_EVENT_OPENED : GLITCHWATCH_EVENT_CLOSED;
  }
  return response;
}

}  // namespace glitchwatch
