#include "capture/input/x_listener.h"

#include <xcb/xcb.h>
#include <xcb/xinput.h>

#include <cmath>
#include <utility>

#include "capture/grab/xcb_reply.h"

namespace glitchwatch {

// Raw events come whoever has the focus or a grab, and take nothing from the game.
XListener::XListener(std::unique_ptr<XDisplay> display) : devices_(std::move(display)) {
  xcb_connection_t* x = devices_.connection();
  Own(xcb_input_xi_query_version_reply(x, xcb_input_xi_query_version(x, 2, 2), nullptr));
  const struct {
    xcb_input_event_mask_t head = {XCB_INPUT_DEVICE_ALL_MASTER, 1};
    uint32_t kinds =
        XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS | XCB_INPUT_XI_EVENT_MASK_RAW_KEY_RELEASE |
        XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_PRESS | XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_RELEASE |
        XCB_INPUT_XI_EVENT_MASK_RAW_MOTION;
  } wanted;
  xcb_input_xi_select_events(x, xcb_setup_roots_iterator(xcb_get_setup(x)).data->root, 1,
                             &wanted.head);
  xcb_flush(x);
}

bool XListener::IsTablet(uint16_t device) {
  const auto [known, is_new] = tablets_.emplace(device, false);
  if (!is_new) return known->second;
  xcb_connection_t* x = devices_.connection();
  const auto reply =
      Own(xcb_input_xi_query_device_reply(x, xcb_input_xi_query_device(x, device), nullptr));
  if (reply == nullptr || reply->num_infos == 0) return false;
  for (auto part = xcb_input_xi_device_info_classes_iterator(
           xcb_input_xi_query_device_infos_iterator(reply.get()).data);
       part.rem > 0; xcb_input_device_class_next(&part)) {
    const auto* axis = reinterpret_cast<const xcb_input_valuator_class_t*>(part.data);
    if (part.data->type == XCB_INPUT_DEVICE_CLASS_TYPE_VALUATOR && axis->number == 0)
      known->second = axis->mode == XCB_INPUT_VALUATOR_MODE_ABSOLUTE;
  }
  return known->second;
}

void XListener::HearMotion(const xcb_input_raw_button_press_event_t& event) {
  if (event.valuators_len == 0 || IsTablet(event.sourceid)) return;
  const uint32_t axes = *xcb_input_raw_button_press_valuator_mask(&event);
  const xcb_input_fp3232_t* value = xcb_input_raw_button_press_axisvalues(&event);
  const auto next = [&value] {
    const xcb_input_fp3232_t number = *value++;
    return number.integral + std::ldexp(number.frac, -32);
  };
  if ((axes & 1) != 0) moved_x_ += next();
  if ((axes & 2) != 0) moved_y_ += next();
}

void XListener::HearButton(uint32_t button, bool down) {
  if (button >= 1 && button <= 3) hands_.SetButton(static_cast<MouseButton>(button), down);
  if (down && (button == 4 || button == 5)) hands_.Scroll(0, button == 4 ? 1 : -1);
  if (down && (button == 6 || button == 7)) hands_.Scroll(button == 7 ? 1 : -1, 0);
}

// If the pointer is not where the mouse would have taken it, the game has put it back.
void XListener::FollowPointer(const XDevices::Pointer& now) {
  constexpr int kRounding = 2;
  const WindowPoint moved = {static_cast<int>(moved_x_), static_cast<int>(moved_y_)};
  moved_x_ -= moved.x;
  moved_y_ -= moved.y;
  const std::optional<WindowPoint> before = std::exchange(last_seen_, now.in_window);
  if (!before.has_value() || moved == WindowPoint()) {
    if (before != now.in_window) hands_.PlaceAt(now.in_window);
  } else if (now.in_window != *before &&
             std::abs(before->x + moved.x - now.in_window.x) <= kRounding &&
             std::abs(before->y + moved.y - now.in_window.y) <= kRounding) {
    if (hands_.pointer() != *before) hands_.PlaceAt(*before);
    hands_.MoveTo(now.in_window);
  } else {
    hands_.Turn(moved.x, moved.y);
  }
}

std::optional<GwInputs> XListener::Take() {
  xcb_connection_t* x = devices_.connection();
  const std::optional<XDisplay::Window> window = devices_.FindGameWindow();
  const std::optional<XDevices::Pointer> pointer =
      window.has_value() ? devices_.PointerIn(window->id) : std::nullopt;
  const bool focused = pointer.has_value() && devices_.HasFocus(window->id);
  const bool pointed_at =
      pointer.has_value() && devices_.Shows(window->id, pointer->root, pointer->on_screen);
  // A key counts only if the focus was the game's both before and after it.
  const bool typed_in = std::exchange(was_focused_, focused) && focused;
  while (const auto event = Own(xcb_poll_for_queued_event(x))) {
    if (event->response_type != XCB_GE_GENERIC) continue;
    // The raw events of keys, buttons and motion all have this layout.
    const auto& raw = *reinterpret_cast<const xcb_input_raw_button_press_event_t*>(event.get());
    const bool down =
        raw.event_type == XCB_INPUT_RAW_KEY_PRESS || raw.event_type == XCB_INPUT_RAW_BUTTON_PRESS;
    if (raw.event_type == XCB_INPUT_RAW_MOTION) {
      if (pointed_at) HearMotion(raw);
    } else if (raw.event_type == XCB_INPUT_RAW_KEY_PRESS ||
               raw.event_type == XCB_INPUT_RAW_KEY_RELEASE) {
      const Key* key = devices_.KeyOf(static_cast<uint8_t>(raw.detail));
      if (key != nullptr && (typed_in || !down)) hands_.SetKey(*key, down);
    } else if (pointed_at || !down) {
      if (pointed_at) FollowPointer(*pointer);
      HearButton(raw.detail, down);
    }
  }
  if (pointed_at) FollowPointer(*pointer);
  const GwInputs heard = hands_.Take();
  return pointer.has_value() ? std::optional(heard) : std::nullopt;
}

}  // namespace glitchwatch
