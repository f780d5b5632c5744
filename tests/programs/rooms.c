// rooms [crash|freeze|glitch|stain|capture]: a game of nine rooms behind a menu, which prints what
// happens. The arrows walk, Return chooses, Escape pauses, and Q quits. A pit kills. In the far
// room it may crash, freeze, go black or have a stain. With `capture` it keeps the pointer in the
// middle, as a game with a camera does. It draws through SDL 2 with -DSDL, through GLX with -DGLX,
// and otherwise with Xlib alone.
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { kWidth = 160, kHeight = 120, kBody = 8, kSpeed = 4, kDoor = 24, kLoadingFrames = 10 };
enum Screen { kLoading, kMenu, kPlay, kPaused, kDead };
enum Press { kLeft, kRight, kUp, kDown, kReturn, kQuit, kEscape, kPresses };

static uint32_t pixels[kHeight][kWidth];
static enum Screen screen;
static int held[kPresses], menu_line, x, y, turned, faulty_frames;
static const char* fault = "";

static void fill(int left, int top, int width, int height, uint32_t colour) {
  for (int row = top < 0 ? 0 : top; row < top + height && row < kHeight; ++row)
    for (int column = left < 0 ? 0 : left; column < left + width && column < kWidth; ++column)
      pixels[row][column] = colour;
}

static void choose(int line) {
  puts(line == 0 ? "start" : "quit by menu");
  if (line != 0) exit(0);
  screen = kPlay;
  x = kWidth / 2, y = kHeight / 2;
}

static void on_key(enum Press key, int down) {
  held[key] = down;
  if (!down) return;
  if (key == kQuit) puts("quit by key"), exit(0);
  if (key == kEscape && !faulty_frames && (screen == kPlay || screen == kPaused)) {
    screen = screen == kPlay ? kPaused : kPlay;
    puts(screen == kPlay ? "resumed" : "paused");
  }
  if (screen == kMenu && (key == kUp || key == kDown)) menu_line = key == kDown;
  if (key == kReturn && (screen == kMenu || screen == kDead)) choose(screen == kMenu && menu_line);
}

static void on_click(int across, int down) {
  printf("click %d %d\n", across, down);
  if (screen == kMenu && abs(across - 80) < 40 && down >= 30 && down < 90) choose(down >= 60);
}

// Each wall between two rooms has a door in its middle.
static int is_wall(int across, int down) {
  const int in_x = across % kWidth;
  const int in_y = down % kHeight;
  if (across < 4 || down < 4 || across >= 3 * kWidth - 4 || down >= 3 * kHeight - 4) return 1;
  return ((in_x < 4 || in_x >= kWidth - 4) && abs(in_y - kHeight / 2) > kDoor) ||
         ((in_y < 4 || in_y >= kHeight - 4) && abs(in_x - kWidth / 2) > kDoor);
}

static int play(void) {
  static int last_room = -1;
  const int to_x = x + kSpeed * (held[kRight] - held[kLeft]);
  const int to_y = y + kSpeed * (held[kDown] - held[kUp]);
  if (!is_wall(to_x, y)) x = to_x;
  if (!is_wall(x, to_y)) y = to_y;
  const int room = x / kWidth + 3 * (y / kHeight);
  if (room != last_room) printf("room %d\n", last_room = room);
  if (room == 1 && x % kWidth > 130 && y < 30) puts("dead"), screen = kDead;
  return room;
}

static void draw_room(int room) {
  for (int row = 0; row < kHeight; ++row) {
    for (int column = 0; column < kWidth; ++column) {
      const int tile = (column / 20 * (room + 2) + row / 20 * (room * room + 1) + room) % 5;
      pixels[row][column] =
          is_wall(room % 3 * kWidth + column, room / 3 * kHeight + row)
              ? 0x909090
              : 0x282828 + 0x1C0000 * tile + 0x1800 * (tile * room % 4) + 12 * room;
    }
  }
  if (room == 1) fill(130, 4, 26, 26, 0x000000);
  fill(x % kWidth - kBody / 2, y % kHeight - kBody / 2, kBody, kBody, 0xFFFF40);
}

static void step(void) {
  static int frame;
  if (++frame == kLoadingFrames) screen = kMenu;
  if (screen == kPlay) {
    const int room = play();
    if (room == 2 || faulty_frames > 0) ++faulty_frames;
    if (faulty_frames > 0 && strcmp(fault, "crash") == 0) raise(SIGSEGV);
    if (faulty_frames > 0 && strcmp(fault, "freeze") == 0) return;
    draw_room(room);
    if (faulty_frames / 5 == 1 && strcmp(fault, "glitch") == 0) fill(0, 0, kWidth, kHeight, 0);
    if (room == 2 && strcmp(fault, "stain") == 0) fill(50, 20, 60, 40, 0xFF00FF);
    return;
  }
  if (screen == kPaused) return fill(40, 40, 80, 40, 0x203060);
  fill(0, 0, kWidth, kHeight, screen == kDead ? 0x602020 : 0x203060);
  if (screen != kMenu) return fill(20, 100, screen == kDead ? 120 : 12 * frame, 8, 0xE0E0E0);
  for (int line = 0; line < 2; ++line) {
    fill(40, 34 + 30 * line, 80, 22, line == 0 ? 0x30A030 : 0xA03030);
    fill(50, 42 + 30 * line, 60 - 30 * line, 6, 0xFFFFFF);
  }
  fill(24, 40 + 30 * menu_line, 10, 10, 0xFFFF40);
}

#ifdef SDL
#include <SDL2/SDL.h>

static void run(void) {
  static const SDL_Keycode kKeys[] = {SDLK_LEFT,   SDLK_RIGHT, SDLK_UP,    SDLK_DOWN,
                                      SDLK_RETURN, SDLK_q,     SDLK_ESCAPE};
  SDL_Window* window = NULL;
  SDL_Renderer* renderer = NULL;
  SDL_Init(SDL_INIT_VIDEO);
  SDL_CreateWindowAndRenderer(kWidth, kHeight, 0, &window, &renderer);
  SDL_Texture* texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGB888,
                                           SDL_TEXTUREACCESS_STREAMING, kWidth, kHeight);
  for (;; SDL_Delay(33)) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
      if (event.type == SDL_QUIT) return;
      if (event.type == SDL_TEXTINPUT) printf("text %s\n", event.text.text);
      if (event.type == SDL_MOUSEBUTTONDOWN) on_click(event.button.x, event.button.y);
      if (event.type == SDL_MOUSEMOTION && event.motion.xrel && strcmp(fault, "capture") == 0)
        printf("turned %d\n", turned += event.motion.xrel);
      for (int key = 0; key < kPresses; ++key) {
        if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) &&
            event.key.keysym.sym == kKeys[key])
          on_key(key, event.type == SDL_KEYDOWN);
      }
    }
    step();
    SDL_UpdateTexture(texture, NULL, pixels, sizeof pixels[0]);
    SDL_RenderCopy(renderer, texture, NULL, NULL);
    SDL_RenderPresent(renderer);
  }
}
#else
#include <GL/glx.h>
#include <X11/keysym.h>

static void on_event(Display* display, XEvent* event) {
  static const KeySym kKeys[] = {XK_Left, XK_Right, XK_Up, XK_Down, XK_Return, XK_q, XK_Escape};
  if (event->type == ButtonPress) on_click(event->xbutton.x, event->xbutton.y);
  if (event->type == MotionNotify && event->xmotion.x != kWidth / 2 &&
      strcmp(fault, "capture") == 0) {
    printf("turned %d\n", turned += event->xmotion.x - kWidth / 2);
    XWarpPointer(display, None, event->xany.window, 0, 0, 0, 0, kWidth / 2, kHeight / 2);
  }
  if (event->type != KeyPress && event->type != KeyRelease) return;
  char text[8] = "";
  XLookupString(&event->xkey, text, sizeof text - 1, NULL, NULL);
  if (event->type == KeyPress && text[0] >= ' ') printf("text %s\n", text);
  for (int key = 0; key < kPresses; ++key)
    if (XLookupKeysym(&event->xkey, 0) == kKeys[key]) on_key(key, event->type == KeyPress);
}

static void show(Display* display, Window window) {
#ifdef GLX
  if (!glXGetCurrentContext()) {
    XVisualInfo* visual = glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
  }
  glRasterPos2f(-1, 1);
  glPixelZoom(1, -1);
  glDrawPixels(kWidth, kHeight, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
  glXSwapBuffers(display, window);
#else
  static XImage* image;
  if (!image)
    image = XCreateImage(display, DefaultVisual(display, 0), 24, ZPixmap, 0, (char*)pixels, kWidth,
                         kHeight, 32, 0);
  XPutImage(display, window, DefaultGC(display, 0), image, 0, 0, 0, 0, kWidth, kHeight);
#endif
}

static void run(void) {
  Display* display = XOpenDisplay(NULL);
  if (!display) exit(2);
  const Window window =
      XCreateSimpleWindow(display, DefaultRootWindow(display), 20, 20, kWidth, kHeight, 0, 0, 0);
  XStoreName(display, window, "Rooms");
  XSelectInput(display, window,
               KeyPressMask | KeyReleaseMask | ButtonPressMask | PointerMotionMask);
  XMapWindow(display, window);
  for (;; usleep(33000)) {
    for (XEvent event; XPending(display);) {
      XNextEvent(display, &event);
      on_event(display, &event);
    }
    step();
    show(display, window);
  }
}
#endif

int main(int argc, char** argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  if (argc > 1) fault = argv[1];
  char path[4096];
  snprintf(path, sizeof path, "%s/rooms.save", getenv("HOME") ? getenv("HOME") : ".");
  if (access(path, F_OK) == 0) puts("found a save");
  FILE* save = fopen(path, "a");
  if (save) fputs("played\n", save), fclose(save);
  run();
  return 0;
}
