// A tiny game in SDL 2 and OpenGL: fly down a tunnel, and steer with the arrow keys, the mouse or a
// controller. It sends its frames to the server in GLITCHWATCH_SERVER, if that is set.
//
//   cc tunnel.c -o tunnel $(pkg-config --cflags --libs glitchwatch sdl2 gl) -lm
//   ./tunnel [--bug] [--frames N]
#include <GL/gl.h>
#include <SDL.h>
#include <glitchwatch.h>
#include <stdio.h>
#include <stdlib.h>

enum { kWidth = 320, kHeight = 240 };

// With --bug, the walls lose their texture from second 2 to 3.
static void draw(double seconds, float steering, int broken) {
  static const float kCorners[5][2] = {{-2, -1}, {2, -1}, {2, 1}, {-2, 1}, {-2, -1}};
  glClear(GL_COLOR_BUFFER_BIT);
  glLoadIdentity();
  glFrustum(-0.1, 0.1, -0.075, 0.075, 0.1, 50);
  glTranslatef(-steering, 0, 0);
  const float travelled = (float)(1.5 * seconds);
  for (int wall = 0; wall < 4; ++wall) {
    (broken && wall % 2 ? glDisable : glEnable)(GL_TEXTURE_2D);
    glBegin(GL_QUADS);
    for (int i = 0; i < 4; ++i) {
      const int across = i == 1 || i == 2;
      const float depth = i < 2 ? 0 : 20;
      glColor3f(1 - depth / 22, 0.9F - depth / 24, 0.7F - depth / 30);
      glTexCoord2f((float)across, (depth + travelled) / 3);
      glVertex3f(kCorners[wall + across][0], kCorners[wall + across][1], -depth);
    }
    glEnd();
  }
}

static void load_bricks(void) {
  unsigned char texels[32][32];
  for (int y = 0; y < 32; ++y) {
    for (int x = 0; x < 32; ++x)
      texels[y][x] = y % 8 == 0 || (x + y / 8 * 4) % 8 == 0 ? 40 : 110 + x * y % 23;
  }
  glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 32, 32, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, texels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

static void send_frame(glitchwatch_stream* stream, double seconds) {
  static unsigned char pixels[kWidth * kHeight * 4];
  glReadPixels(0, 0, kWidth, kHeight, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  const glitchwatch_frame frame = {sizeof frame,        kWidth, kHeight,
                                   GLITCHWATCH_RGBA,    pixels, .bottom_up = 1,
                                   .game_time = seconds};
  glitchwatch_submit(stream, &frame);
}

static void print_bugs(glitchwatch_stream* stream) {
  glitchwatch_result result = {sizeof result};
  while (glitchwatch_poll(stream, &result)) {
    if (result.kind == GLITCHWATCH_EVENT_CLOSED)
      printf("bug at %.1f s: %s\n", result.start_time, result.look);
  }
}

// Returns 0 when the player quits.
static int steer(float* steering) {
  static SDL_GameController* controller;
  for (SDL_Event event; SDL_PollEvent(&event);) {
    if (event.type == SDL_QUIT ||
        (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
      return 0;
    if (event.type == SDL_MOUSEMOTION && event.motion.state)
      *steering += (float)event.motion.xrel / 200;
    if (event.type == SDL_CONTROLLERDEVICEADDED)
      controller = SDL_GameControllerOpen(event.cdevice.which);
  }
  const Uint8* keys = SDL_GetKeyboardState(NULL);
  *steering += 0.04F * (float)(keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT]);
  if (controller)
    *steering += (float)SDL_GameControllerGetAxis(controller, SDL_CONTROLLER_AXIS_LEFTX) / 800000;
  return 1;
}

int main(int argc, char** argv) {
  int bug = 0;
  int frames = -1;
  for (int i = 1; i < argc; ++i) {
    if (SDL_strcmp(argv[i], "--bug") == 0) bug = 1;
    if (SDL_strcmp(argv[i - 1], "--frames") == 0) frames = SDL_atoi(argv[i]);
  }
  SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER);
  SDL_Window* window = SDL_CreateWindow("Tunnel", 0, 0, kWidth, kHeight, SDL_WINDOW_OPENGL);
  if (!window || !SDL_GL_CreateContext(window)) {
    fprintf(stderr, "%s\n", SDL_GetError());
    return 2;
  }
  load_bricks();

  const glitchwatch_options options = {sizeof options, getenv("GLITCHWATCH_SERVER"),
                                       .name = "tunnel"};
  glitchwatch_stream* stream = options.server ? glitchwatch_open(&options) : NULL;
  const Uint32 start = SDL_GetTicks();
  float steering = 0;
  while (frames-- != 0 && steer(&steering)) {
    const Uint32 now = SDL_GetTicks();
    const double seconds = (now - start) / 1000.0;
    draw(seconds, steering, bug && (int)seconds == 2);
    if (stream) send_frame(stream, seconds);
    SDL_GL_SwapWindow(window);
    print_bugs(stream);
    glitchwatch_assert(steering > -2 && steering < 2, "flew through the wall");
    if (steering > 1) glitchwatch_pass();
    const Uint32 took = SDL_GetTicks() - now;
    if (took < 33) SDL_Delay(33 - took);
  }
  glitchwatch_flush(stream, 5);
  print_bugs(stream);
  glitchwatch_close(stream);
  return 0;
}
