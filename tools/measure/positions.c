// Loaded into a game by exploring.py: prints "POSITION X Y" from the game's own state, as it draws.
#include <GL/gl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-identifier-naming)

// dsda-doom and Flare export their variables.
static void tell_exported(void) {
  enum { kFixedPoint = 65536, kNumbersSearched = 1024 };
  const int* doom_x = dlsym(RTLD_DEFAULT, "viewx");
  const int* doom_y = dlsym(RTLD_DEFAULT, "viewy");
  if (doom_x && doom_y) printf("POSITION %d %d\n", *doom_x / kFixedPoint, *doom_y / kFixedPoint);

  // Where Flare's hero keeps her place is known from the tile that she starts on.
  static int offset = -1;
  float* const* hero = (float* const*)dlsym(RTLD_DEFAULT, "pc");
  const char* start = getenv("START_TILE");
  if (!hero || !*hero || !start) return;
  char* rest = NULL;
  const float tile[] = {strtof(start, &rest) + 0.5F, strtof(rest, NULL) + 0.5F};
  for (int i = 0; offset < 0 && i < kNumbersSearched; ++i)
    if ((*hero)[i] == tile[0] && (*hero)[i + 1] == tile[1]) offset = i;
  if (offset >= 0) printf("POSITION %.1f %.1f\n", (*hero)[offset], (*hero)[offset + 1]);
}

void SDL_RenderPresent(void* renderer) {
  tell_exported();
  ((void (*)(void*))dlsym(RTLD_NEXT, "SDL_RenderPresent"))(renderer);
}

// In OpenArena, the first thing that a frame draws in perspective over the whole window is the
// world, by the camera's matrix.
static int camera_told;

static void draw_elements(GLenum mode, GLsizei count, GLenum type, const void* indices) {
  GLfloat m[16] = {[15] = 1};
  GLint viewport[4] = {0};
  if (!camera_told) glGetFloatv(GL_PROJECTION_MATRIX, m), glGetIntegerv(GL_VIEWPORT, viewport);
  if (m[15] == 0 && viewport[0] == 0 && viewport[1] == 0) {
    glGetFloatv(GL_MODELVIEW_MATRIX, m);
    printf("POSITION %.0f %.0f\n", -(m[0] * m[12] + m[1] * m[13] + m[2] * m[14]),
           -(m[4] * m[12] + m[5] * m[13] + m[6] * m[14]));
    camera_told = 1;
  }
  glDrawElements(mode, count, type, indices);
}

void* SDL_GL_GetProcAddress(const char* name) {
  if (getenv("TELL_CAMERA") && strcmp(name, "glDrawElements") == 0) return (void*)draw_elements;
  return ((void* (*)(const char*))dlsym(RTLD_NEXT, "SDL_GL_GetProcAddress"))(name);
}

void SDL_GL_SwapWindow(void* window) {
  camera_told = 0;
  ((void (*)(void*))dlsym(RTLD_NEXT, "SDL_GL_SwapWindow"))(window);
}

// NOLINTEND(readability-identifier-naming)
