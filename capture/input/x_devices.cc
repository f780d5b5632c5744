#include "capture/input/x_devices.h"

#include <xcb/xcb.h>

#include <algorithm>

#include "capture/grab/xcb_reply.h"

namespace glitchwatch {

XDevices::XDevices(std::unique_ptr<XDisplay> display) : display_(std::move(display)) {
  xcb_connection_t* x = connection();
  const int first = xcb_get_setup(x)->min_keycode;
  const int count = xcb_get_setup(x)->max_keycode - first + 1;
  const auto mapping =
      Own(xcb_get_keyboard_mapping_reply(x, xcb_get_keyboard_mapping(x, first, count), nullptr));
  if (mapping == nullptr) return;
  const xcb_keysym_t* symbols = xcb_get_keyboard_mapping_keysyms(mapping.get());
  // A key goes by the first of its symbols that has a name: a keypad's digit is its second.
  for (int i = 0; i < count * mapping->keysyms_per_keycode; ++i) {
    if (const Key* key = KeyWithKeysym(symbols[i]))
      keys_.emplace(first + i / mapping->keysyms_per_keycode, key);
  }
}

uint8_t XDevices::CodeOf(const Key& key) const {
  const auto found =
      std::ranges::find_if(keys_, [&key](const auto& entry) { return entry.second == &key; });
  return found == keys_.end() ? 0 : found->first;
}

const Key* XDevices::KeyOf(uint8_t code) const {
  const auto found = keys_.find(code);
  return found == keys_.end() ? nullptr : found->second;
}

std::optional<XDevices::Pointer> XDevices::PointerIn(uint32_t window) const {
  xcb_connection_t* x = connection();
  const auto reply = Own(xcb_query_pointer_reply(x, xcb_query_pointer(x, window), nullptr));
  if (reply == nullptr) return std::nullopt;
  return Pointer{{reply->win_x, reply->win_y}, {reply->root_x, reply->root_y}, reply->root};
}

bool XDevices::Shows(uint32_t window, uint32_t root, WindowPoint on_screen) const {
  xcb_connection_t* x = connection();
  uint32_t shown = root;
  while (shown != window && shown != XCB_NONE) {
    const auto inner = Own(xcb_translate_coordinates_reply(
        x,
        xcb_translate_coordinates(x, root, shown, static_cast<int16_t>(on_screen.x),
                                  static_cast<int16_t>(on_screen.y)),
        nullptr));
    shown = inner == nullptr ? XCB_NONE : inner->child;
  }
  return shown == window;
}

bool XDevices::HasFocus(uint32_t window) const {
  xcb_connection_t* x = connection();
  const auto focus = Own(xcb_get_input_focus_reply(x, xcb_get_input_focus(x), nullptr));
  if (focus == nullptr) return false;
  if (focus->focus == XCB_INPUT_FOCUS_POINTER_ROOT) {
    const std::optional<Pointer> pointer = PointerIn(window);
    return pointer.has_value() && Shows(window, pointer->root, pointer->on_screen);
  }
  uint32_t holder = focus->focus;
  while (holder != window && holder != XCB_NONE) {
    const auto tree = Own(xcb_query_tree_reply(x, xcb_query_tree(x, holder), nullptr));
    holder = tree == nullptr ? XCB_NONE : tree->parent;
  }
  return holder == window;
}

}  // namespace glitchwatch
