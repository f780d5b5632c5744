// On the code that protoc generates for upb, protobuf's runtime in C.
#include "client/c/messages/requests.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>

#include "client/c/messages/text.h"
#include "frame/shrink.h"
#include "glitchwatch/v1/watch.upb.h"
#include "google/protobuf/timestamp.upb.h"

// upb takes this from a library of its own, of which there is often only a shared copy.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int utf8_range_IsValid(const char* data, size_t len) {
  return glitchwatch::Utf8Length({data, len}) == len ? 1 : 0;
}

namespace glitchwatch {
namespace {

// upb gives null or false for want of memory.
template <typename Result>
Result Made(Result result) {
  if (!result) throw std::bad_alloc();
  return result;
}

using Arena = std::unique_ptr<upb_Arena, decltype(&upb_Arena_Free)>;

Arena NewArena() { return {Made(upb_Arena_New()), upb_Arena_Free}; }

// A message only points to its texts and bytes, so they must outlive it.
upb_StringView Lent(std::string_view text) { return {text.data(), text.size()}; }

std::string_view TextOf(upb_StringView text) { return {text.data, text.size}; }

std::string Serialized(const glitchwatch_v1_WatchRequest* request, upb_Arena* arena) {
  size_t size = 0;
  const char* bytes = Made(glitchwatch_v1_WatchRequest_serialize(request, arena, &size));
  return {bytes, size};
}

void SetImage(glitchwatch_v1_Image* image, std::string_view name, const ImageView& view) {
  glitchwatch_v1_Image_set_name(image, Lent(name));
  glitchwatch_v1_Image_set_width(image, view.size.width);
  glitchwatch_v1_Image_set_height(image, view.size.height);
  glitchwatch_v1_Image_set_format(image,
                                  glitchwatch_v1_PIXEL_FORMAT_GRAY + static_cast<int>(view.format));
  glitchwatch_v1_Image_set_row_stride(image, static_cast<uint32_t>(view.row_stride));
  glitchwatch_v1_Image_set_origin(
      image, view.bottom_up ? glitchwatch_v1_ORIGIN_BOTTOM_LEFT : glitchwatch_v1_ORIGIN_TOP_LEFT);
  glitchwatch_v1_Image_set_data(
      image, {reinterpret_cast<const char*>(view.bytes.data()), view.bytes.size()});
}

std::optional<InputForm> FormOf(const glitchwatch_v1_Model* model) {
  if (model == nullptr || glitchwatch_v1_Model_shrink_version(model) != kShrinkVersion)
    return std::nullopt;
  return InputForm{{std::clamp(glitchwatch_v1_Model_input_width(model), 1, kLargestFrameSide),
                    std::clamp(glitchwatch_v1_Model_input_height(model), 1, kLargestFrameSide)},
                   glitchwatch_v1_Model_input_channels(model) == 3 ? 3 : 1,
                   glitchwatch_v1_Model_colour_block(model) == kColourBlock};
}

glitchwatch_result ResultOf(const glitchwatch_v1_Score* score) {
  return {.kind = GLITCHWATCH_SCORE,
          .first_frame = glitchwatch_v1_Score_frame(score),
          .last_frame = glitchwatch_v1_Score_frame(score),
          .start_time = glitchwatch_v1_Score_time(score),
          .end_time = glitchwatch_v1_Score_time(score),
          .regularity = glitchwatch_v1_Score_regularity(score)};
}

glitchwatch_result ResultOf(const glitchwatch_v1_Event* event, int32_t kind) {
  glitchwatch_result result = {.kind = kind,
                               .first_frame = glitchwatch_v1_Event_first_frame(event),
                               .last_frame = glitchwatch_v1_Event_last_frame(event),
                               .start_time = glitchwatch_v1_Event_start_time(event),
                               .end_time = glitchwatch_v1_Event_end_time(event),
                               .regularity = glitchwatch_v1_Event_min_regularity(event),
                               .severity = glitchwatch_v1_Event_severity(event)};
  if (const glitchwatch_v1_Region* region = glitchwatch_v1_Event_region(event)) {
    result.left = glitchwatch_v1_Region_left(region);
    result.top = glitchwatch_v1_Region_top(region);
    result.right = glitchwatch_v1_Region_right(region);
    result.bottom = glitchwatch_v1_Region_bottom(region);
  }
  CopyText(TextOf(glitchwatch_v1_Event_inspector(event)), result.inspector);
  CopyText(TextOf(glitchwatch_v1_Event_look(event)), result.look);
  CopyText(TextOf(glitchwatch_v1_Event_category(event)), result.category);
  return result;
}

}  // namespace

std::string OpenBytes(const glitchwatch_options& options) {
  const Arena arena = NewArena();
  auto* request = Made(glitchwatch_v1_WatchRequest_new(arena.get()));
  auto* open = Made(glitchwatch_v1_WatchRequest_mutable_open(request, arena.get()));
  const std::string model = AsUtf8(OrEmpty(options.model));
  const std::string name = AsUtf8(OrEmpty(options.name));
  const auto tags = NamedValues(OrEmpty(options.tags));
  glitchwatch_v1_Open_set_model(open, Lent(model));
  glitchwatch_v1_Open_set_name(open, Lent(name));
  for (const auto& [key, value] : tags)
    Made(glitchwatch_v1_Open_tags_set(open, Lent(key), Lent(value), arena.get()));
  if (options.false_alarms_per_hour != 0)
    glitchwatch_v1_Open_set_false_alarms_per_hour(open, options.false_alarms_per_hour);
  return Serialized(request, arena.get());
}

std::string CutBytes() {
  const Arena arena = NewArena();
  auto* request = Made(glitchwatch_v1_WatchRequest_new(arena.get()));
  Made(glitchwatch_v1_WatchRequest_mutable_cut(request, arena.get()));
  return Serialized(request, arena.get());
}

std::string ShotBytes(std::string_view name, const ImageView& picture) {
  const Arena arena = NewArena();
  auto* request = Made(glitchwatch_v1_WatchRequest_new(arena.get()));
  auto* shot = Made(glitchwatch_v1_WatchRequest_mutable_shot(request, arena.get()));
  const std::string text = AsUtf8(name);
  glitchwatch_v1_Shot_set_name(shot, Lent(text));
  SetImage(Made(glitchwatch_v1_Shot_mutable_image(shot, arena.get())), "", picture);
  return Serialized(request, arena.get());
}

std::string FrameBytes(const FrameFacts& facts, const ImageView& picture, const void* unshadowed,
                       const std::optional<InputForm>& form) {
  const Arena arena = NewArena();
  auto* request = Made(glitchwatch_v1_WatchRequest_new(arena.get()));
  auto* frame = Made(glitchwatch_v1_WatchRequest_mutable_frame(request, arena.get()));
  glitchwatch_v1_Frame_set_index(frame, facts.index);
  glitchwatch_v1_Frame_set_game_time(frame, facts.game_time);
  if (facts.loading) glitchwatch_v1_Frame_set_showing(frame, glitchwatch_v1_SHOWING_LOADING);
  auto* wall_time = Made(glitchwatch_v1_Frame_mutable_wall_time(frame, arena.get()));
  const double whole = std::floor(facts.wall_time);
  google_protobuf_Timestamp_set_seconds(wall_time, std::llround(whole));
  google_protobuf_Timestamp_set_nanos(wall_time,
                                      static_cast<int32_t>((facts.wall_time - whole) * 1e9));
  const auto context = NamedValues(facts.context);
  for (const auto& [key, value] : context)
    Made(glitchwatch_v1_Frame_context_set(frame, Lent(key), Lent(value), arena.get()));
  if (!facts.log.empty()) Made(glitchwatch_v1_Frame_add_log(frame, Lent(facts.log), arena.get()));

  const bool shrinks = form.has_value() && !facts.whole && unshadowed == nullptr;
  const Image shrunk = shrinks ? Shrink(picture, form->size, form->channels) : Image();
  const bool splits = shrinks && form->split;
  const Image gray = splits ? Shrink(shrunk.View(), shrunk.size, 1) : Image();
  const Image colours = splits ? Shrink(shrunk.View(), InBlocks(shrunk.size), 3) : Image();
  SetImage(Made(glitchwatch_v1_Frame_add_images(frame, arena.get())), "",
           shrinks ? (splits ? gray : shrunk).View() : picture);
  if (splits)
    SetImage(Made(glitchwatch_v1_Frame_add_images(frame, arena.get())), "colours", colours.View());
  if (unshadowed != nullptr) {
    ImageView second = picture;
    second.bytes = {static_cast<const uint8_t*>(unshadowed), picture.bytes.size()};
    SetImage(Made(glitchwatch_v1_Frame_add_images(frame, arena.get())), "unshadowed", second);
  }
  return Serialized(request, arena.get());
}

Response ParseResponse(std::string_view bytes) {
  const Arena arena = NewArena();
  const auto* reply = glitchwatch_v1_WatchResponse_parse(bytes.data(), bytes.size(), arena.get());
  if (reply == nullptr) throw std::runtime_error("a reply is not one of a glitchwatch server");
  if (const auto* opened = glitchwatch_v1_WatchResponse_opened(reply))
    return {.opened = true, .form = FormOf(glitchwatch_v1_Opened_model(opened))};
  if (const auto* score = glitchwatch_v1_WatchResponse_score(reply))
    return {.result = ResultOf(score)};
  if (const auto* event = glitchwatch_v1_WatchResponse_event_opened(reply))
    return {.result = ResultOf(event, GLITCHWATCH_EVENT_OPENED)};
  if (const auto* event = glitchwatch_v1_WatchResponse_event_closed(reply))
    return {.result = ResultOf(event, GLITCHWATCH_EVENT_CLOSED)};
  return {.shot_kept = glitchwatch_v1_WatchResponse_has_shot_kept(reply)};
}

}  // namespace glitchwatch
