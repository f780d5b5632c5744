#include "capture/input/x_sender.h"

#include <xcb/xcb.h>
#include <xcb/xtest.h>

#include <algorithm>
#include <span>
#include <utility>

#include "capture/grab/xcb_reply.h"
#include "capture/link/monotonic_clock.h"

namespace glitchwatch {
namespace {

constexpr int kMostWheelClicks = 100;

// X's mask for SDL's modifiers, in which each kind has a bit for either side.
uint16_t ModifierMask(int32_t modifiers) {
  return ((modifiers & 0x3) != 0 ? XCB_MOD_MASK_SHIFT : 0) |
         ((modifiers & 0xC0) != 0 ? XCB_MOD_MASK_CONTROL : 0) |
         ((modifiers & 0x300) != 0 ? XCB_MOD_MASK_1 : 0);
}

}  // namespace

XSender::XSender(std::unique_ptr<XDisplay> display, Display whose)
    : devices_(std::move(display)), whose_(whose) {
  if (whose_ != Display::kOwn) return;
  // A key would repeat by the real clock, and so at other frames each time.
  const uint32_t off = XCB_AUTO_REPEAT_MODE_OFF;
  xcb_change_keyboard_control(devices_.connection(), XCB_KB_AUTO_REPEAT_MODE, &off);
}

// There is no window manager on a display of our own to give a window the focus.
void XSender::TakeUp(const XDisplay::Window& window) {
  const bool is_new = std::exchange(window_, window).id != window.id;
  if (whose_ == Display::kOwn && (is_new || !devices_.HasFocus(window.id))) {
    xcb_set_input_focus(devices_.connection(), XCB_INPUT_FOCUS_POINTER_ROOT, window.id,
                        XCB_CURRENT_TIME);
  }
  pointer_ = devices_.PointerIn(window.id).value_or(pointer_);
  if (!is_new) return;
  left_at_ = pointer_.in_window;
  claimed_.reset();
}

std::optional<int> XSender::Send(const GwInputs& inputs) {
  xcb_connection_t* x = devices_.connection();
  const std::optional<XDisplay::Window> window = devices_.FindGameWindow();
  if (!window.has_value()) return std::nullopt;
  // No window can come over the game's between a look and a move, and the game gets all at once.
  xcb_grab_server(x);
  TakeUp(*window);
  time_ = static_cast<uint32_t>(static_cast<uint64_t>(1000 * MonotonicSeconds()));
  int missed = 0;
  bool after_key = false;
  for (const GwInput& input : std::span(inputs.items, inputs.count)) {
    missed += SendOne(input, after_key) ? 0 : 1;
    after_key |= input.kind == kGwKey;
  }
  xcb_ungrab_server(x);
  // The server has written to the game by the time that it answers a second question.
  for (int i = 0; i < 2; ++i) Own(xcb_get_input_focus_reply(x, xcb_get_input_focus(x), nullptr));
  while (Own(xcb_poll_for_event(x)) != nullptr) continue;  // Errors, as for a window that has gone.
  return missed;
}

bool XSender::SendOne(const GwInput& input, bool after_key) {
  switch (input.kind) {
    case kGwKey:
      return SendKey(input);
    case kGwText:
      return after_key;  // In X, a game makes the text from the key.
    case kGwMouse:
      return SendMotion(input), true;
    case kGwButton:
      return SendButton(input), true;
    case kGwWheel:
      return SendWheel(input.values[0], 7, 6), SendWheel(input.values[1], 4, 5), true;
    default:
      return false;
  }
}

bool XSender::SendKey(const GwInput& input) {
  const Key* key = KeyWithScancode(input.values[0]);
  const uint8_t code = key != nullptr ? devices_.CodeOf(*key) : 0;
  if (code == 0) return false;
  const bool down = input.values[1] != 0;
  Emit(down ? XCB_KEY_PRESS : XCB_KEY_RELEASE, code);
  state_ = down ? state_ | ModifierMask(key->modifier) : state_ & ~ModifierMask(key->modifier);
  return true;
}

// A game that has captured the mouse keeps putting the pointer back, and reads how far it strays.
void XSender::SendMotion(const GwInput& input) {
  const WindowPoint point = {input.values[0], input.values[1]};
  const bool stays = std::exchange(claimed_, point) == point;
  if (!stays && !IsPointerDisplaced()) return MovePointer(point, false);
  const auto step = [](int from, int32_t by) {
    return from + std::clamp(by, -kLargestFrameSide, kLargestFrameSide);
  };
  MovePointer(
      {step(pointer_.in_window.x, input.values[2]), step(pointer_.in_window.y, input.values[3])},
      true);
}

void XSender::SendButton(const GwInput& input) {
  constexpr int kButtonsBeforeWheel = 3;  // X gives the wheel the next four numbers.
  if (!IsPointerDisplaced()) MovePointer({input.values[2], input.values[3]}, false);
  const int number = std::clamp(input.values[0], 1, 5);
  const bool down = input.values[1] != 0;
  Emit(down ? XCB_BUTTON_PRESS : XCB_BUTTON_RELEASE,
       number > kButtonsBeforeWheel ? number + 4 : number);
  const int bit = number > kButtonsBeforeWheel ? 0 : XCB_BUTTON_MASK_1 << (number - 1);
  state_ = down ? state_ | bit : state_ & ~bit;
}

void XSender::SendWheel(int clicks, uint8_t forwards, uint8_t backwards) {
  for (int i = std::abs(std::clamp(clicks, -kMostWheelClicks, kMostWheelClicks)); i > 0; --i) {
    Emit(XCB_BUTTON_PRESS, clicks > 0 ? forwards : backwards);
    Emit(XCB_BUTTON_RELEASE, clicks > 0 ? forwards : backwards);
  }
}

void XSender::MovePointer(WindowPoint to, bool as_a_turn) {
  xcb_connection_t* x = devices_.connection();
  to = {std::clamp(to.x, 0, window_.size.width - 1), std::clamp(to.y, 0, window_.size.height - 1)};
  const auto right = static_cast<int16_t>(to.x - pointer_.in_window.x);
  const auto down = static_cast<int16_t>(to.y - pointer_.in_window.y);
  pointer_.in_window = left_at_ = to;
  if (right == 0 && down == 0) return;
  pointer_.on_screen = {pointer_.on_screen.x + right, pointer_.on_screen.y + down};
  const bool own = whose_ == Display::kOwn;
  if (own && as_a_turn) {
    // Only this gives the raw motion that some games read.
    xcb_test_fake_input(x, XCB_MOTION_NOTIFY, 1, XCB_CURRENT_TIME, XCB_NONE, right, down, 0);
  } else if (own || devices_.Shows(window_.id, pointer_.root, pointer_.on_screen)) {
    xcb_warp_pointer(x, XCB_NONE, window_.id, 0, 0, 0, 0, static_cast<int16_t>(to.x),
                     static_cast<int16_t>(to.y));
  } else {
    Emit(XCB_MOTION_NOTIFY, 0);
  }
}

void XSender::Emit(uint8_t type, uint8_t detail) {
  xcb_connection_t* x = devices_.connection();
  if (whose_ == Display::kOwn) {
    xcb_test_fake_input(x, type, detail, XCB_CURRENT_TIME, XCB_NONE, 0, 0, 0);
    return;
  }
  // The events of keys, buttons and motion all have this layout.
  const xcb_key_press_event_t event = {.response_type = type,
                                       .detail = detail,
                                       .time = time_,
                                       .root = pointer_.root,
                                       .event = window_.id,
                                       .root_x = static_cast<int16_t>(pointer_.on_screen.x),
                                       .root_y = static_cast<int16_t>(pointer_.on_screen.y),
                                       .event_x = static_cast<int16_t>(pointer_.in_window.x),
                                       .event_y = static_cast<int16_t>(pointer_.in_window.y),
                                       .state = state_,
                                       .same_screen = 1};
  // With no mask, it goes to the client that made the window and to no other.
  xcb_send_event(x, 0, window_.id, XCB_EVENT_MASK_NO_EVENT, reinterpret_cast<const char*>(&event));
}

}  // namespace glitchwatch
