#include "capture/grab/x_display.h"

#include <fcntl.h>
#include <unistd.h>
#include <xcb/composite.h>
#include <xcb/damage.h>
#include <xcb/res.h>
#include <xcb/shm.h>

#include <span>

#include "absl/strings/str_cat.h"
#include "capture/grab/xcb_reply.h"
#include "capture/process/descendants.h"

namespace glitchwatch {
namespace {

// A window manager puts a game's window inside one or two of its own.
constexpr int kLevelsOfWindows = 3;

}  // namespace

absl::StatusOr<std::unique_ptr<XDisplay>> XDisplay::Open(const std::string& name) {
  if (name.empty()) return absl::FailedPreconditionError("there is no X display; add --headless");
  std::unique_ptr<XDisplay> display(new XDisplay(xcb_connect(name.c_str(), nullptr)));
  xcb_connection_t* x = display->connection_;
  if (display->broken())
    return absl::UnavailableError(absl::StrCat("the X display ", name, " cannot be opened"));
  for (xcb_extension_t* extension : {&xcb_composite_id, &xcb_damage_id, &xcb_res_id, &xcb_shm_id}) {
    const xcb_query_extension_reply_t* found = xcb_get_extension_data(x, extension);
    if (found == nullptr || found->present == 0) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the X display ", name, " lacks one of Composite, DAMAGE, X-Resource and MIT-SHM"));
    }
  }
  // These two refuse a client that has not said which version it speaks.
  xcb_discard_reply(x, xcb_composite_query_version(x, 0, 2).sequence);
  xcb_discard_reply(x, xcb_damage_query_version(x, 1, 1).sequence);
  return display;
}

XDisplay::~XDisplay() { xcb_disconnect(connection_); }

int XDisplay::descriptor() const { return xcb_get_file_descriptor(connection_); }

bool XDisplay::broken() const { return xcb_connection_has_error(connection_) != 0; }

// The server knows it from the client's socket, whatever the window says of itself.
pid_t XDisplay::ProcessOf(uint32_t window) {
  const xcb_res_client_id_spec_t wanted = {window, XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID};
  const auto reply = Own(xcb_res_query_client_ids_reply(
      connection_, xcb_res_query_client_ids(connection_, 1, &wanted), nullptr));
  if (reply == nullptr || reply->num_ids == 0) return 0;
  return static_cast<pid_t>(
      *xcb_res_client_id_value_value(xcb_res_query_client_ids_ids_iterator(reply.get()).data));
}

void XDisplay::Search(uint32_t parent, int levels, std::optional<Window>& largest) {
  xcb_connection_t* x = connection_;
  const auto tree = Own(xcb_query_tree_reply(x, xcb_query_tree(x, parent), nullptr));
  if (tree == nullptr) return;
  for (const uint32_t id : std::span(xcb_query_tree_children(tree.get()), tree->children_len)) {
    const auto state =
        Own(xcb_get_window_attributes_reply(x, xcb_get_window_attributes(x, id), nullptr));
    if (state == nullptr || state->map_state != XCB_MAP_STATE_VIEWABLE) continue;
    const pid_t process = ProcessOf(id);
    if (!IsDescendant(process)) {
      if (levels > 1) Search(id, levels - 1, largest);
    } else if (const auto shape = Own(xcb_get_geometry_reply(x, xcb_get_geometry(x, id), nullptr));
               shape != nullptr && (shape->depth == 24 || shape->depth == 32)) {
      const Window window = {id, process, {shape->width, shape->height}};
      // Children come from the bottom up, so of two alike the upper is taken.
      if (!largest.has_value() || window.size.Area() >= largest->size.Area()) largest = window;
    }
  }
}

std::optional<XDisplay::Window> XDisplay::FindGameWindow() {
  std::optional<Window> largest;
  if (broken()) return largest;
  for (xcb_screen_iterator_t screen = xcb_setup_roots_iterator(xcb_get_setup(connection_));
       screen.rem > 0; xcb_screen_next(&screen))
    Search(screen.data->root, kLevelsOfWindows, largest);
  return largest;
}

// Errors, as for a window that has just gone, come as events, and TakeChange drops them.
void XDisplay::Follow(uint32_t window) {
  if (followed_ != 0) {
    xcb_damage_destroy(connection_, damage_);
    xcb_composite_unredirect_window(connection_, followed_, XCB_COMPOSITE_REDIRECT_AUTOMATIC);
  }
  followed_ = window;
  xcb_composite_redirect_window(connection_, window, XCB_COMPOSITE_REDIRECT_AUTOMATIC);
  damage_ = xcb_generate_id(connection_);
  xcb_damage_create(connection_, damage_, window, XCB_DAMAGE_REPORT_LEVEL_NON_EMPTY);
  // The first notice comes at once, before the game has drawn what was off the screen.
  if (!IsOnScreen()) TakeChange();
}

bool XDisplay::IsOnScreen() {
  xcb_connection_t* x = connection_;
  const auto shape = Own(xcb_get_geometry_reply(x, xcb_get_geometry(x, followed_), nullptr));
  if (shape == nullptr) return false;
  const auto screen = Own(xcb_get_geometry_reply(x, xcb_get_geometry(x, shape->root), nullptr));
  const auto place = Own(xcb_translate_coordinates_reply(
      x, xcb_translate_coordinates(x, followed_, shape->root, 0, 0), nullptr));
  return screen != nullptr && place != nullptr && place->dst_x >= 0 && place->dst_y >= 0 &&
         place->dst_x + shape->width <= screen->width &&
         place->dst_y + shape->height <= screen->height;
}

bool XDisplay::TakeChange() {
  if (broken()) return false;
  const int notice =
      xcb_get_extension_data(connection_, &xcb_damage_id)->first_event + XCB_DAMAGE_NOTIFY;
  bool changed = false;
  while (const auto event = Own(xcb_poll_for_event(connection_))) {
    changed |= event->response_type == notice &&
               reinterpret_cast<xcb_damage_notify_event_t*>(event.get())->damage == damage_;
  }
  if (changed) xcb_damage_subtract(connection_, damage_, XCB_NONE, XCB_NONE);
  xcb_flush(connection_);
  return changed;
}

void XDisplay::StartFilming(int memory) {
  if (segment_ != 0) xcb_shm_detach(connection_, segment_);
  segment_ = xcb_generate_id(connection_);
  xcb_shm_attach_fd(connection_, segment_, fcntl(memory, F_DUPFD_CLOEXEC, 0), 0);  // It closes it.
}

std::optional<Size> XDisplay::ShownSize() {
  xcb_connection_t* x = connection_;
  const auto state =
      Own(xcb_get_window_attributes_reply(x, xcb_get_window_attributes(x, followed_), nullptr));
  const auto shape = Own(xcb_get_geometry_reply(x, xcb_get_geometry(x, followed_), nullptr));
  if (state == nullptr || shape == nullptr || state->map_state != XCB_MAP_STATE_VIEWABLE)
    return std::nullopt;
  border_ = static_cast<int16_t>(shape->border_width);
  return Size{shape->width, shape->height};
}

// From the window's own pixmap, since the window itself can be read only while all of it is on the
// screen. It gets a new one whenever its size changes.
bool XDisplay::Read(Size size, uint32_t offset) {
  xcb_connection_t* x = connection_;
  if (pixmap_ == 0) pixmap_ = xcb_generate_id(x);
  xcb_composite_name_window_pixmap(x, followed_, pixmap_);
  const xcb_shm_get_image_cookie_t asked =
      xcb_shm_get_image(x, pixmap_, border_, border_, size.width, size.height, ~0U,
                        XCB_IMAGE_FORMAT_Z_PIXMAP, segment_, offset);
  xcb_free_pixmap(x, pixmap_);
  const auto image = Own(xcb_shm_get_image_reply(x, asked, nullptr));
  return image != nullptr && image->size == size.Area() * 4;
}

}  // namespace glitchwatch
