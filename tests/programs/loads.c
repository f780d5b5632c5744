// loads [WORD...]: a game under EGL that reads data/wall.png and data/paint.frag, and shows twenty
// frames of the colour that the first byte of wall.png gives, or of magenta without it. It needs no
// display. Its words are:
//   probes      look for each file in ten folders and under another extension, before and after
//   packed      look on disk for what data/pack.pk3 holds
//   gl_error    make an OpenGL error in frame 10, and exit with 9 if it is gone in frame 12
//   no_link     link shaders that do not fit each other
//   looked_up   get OpenGL's functions from EGL
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char** words;

static bool has(const char* word) {
  for (char** one = words; *one; ++one) {
    if (strcmp(*one, word) == 0) return true;
  }
  return false;
}

static bool load(const char* stem, const char* extension, char* bytes, size_t size) {
  char path[100];
  struct stat facts;
  for (int folder = 0; has("probes") && folder < 10; ++folder) {
    snprintf(path, sizeof path, "mod%d/%s.%s", folder, stem, folder % 2 ? extension : "bin");
    if (folder < 5 ? access(path, R_OK) == 0 : stat(path, &facts) == 0) return false;
  }
  snprintf(path, sizeof path, "data/%s.%s", stem, extension);
  FILE* file = fopen(path, "rb");
  if (!file) return false;
  const size_t count = fread(bytes, 1, size - 1, file);
  fclose(file);
  return count > 0;
}

static void add_shader(GLuint program, GLenum kind, const char* source) {
  PFNGLCOMPILESHADERPROC compile = glCompileShader;
  if (has("looked_up")) compile = (PFNGLCOMPILESHADERPROC)eglGetProcAddress("glCompileShader");
  const GLuint shader = glCreateShader(kind);
  glShaderSource(shader, 2, (const char*[]){"#version 120\n", source}, NULL);
  compile(shader);
  glAttachShader(program, shader);
}

int main(int argc, char** argv) {
  words = argv + (argc > 0);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 2;
  EGLConfig config = NULL;
  eglChooseConfig(
      display,
      (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE},
      &config, 1, &(EGLint){0});
  EGLSurface surface =
      eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 96, EGL_HEIGHT, 96, EGL_NONE});
  eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL));

  char wall[4] = "";
  char paint[400] = "";
  char unused[4];
  if (has("probes") && access("mod0/paint.frag.frag", R_OK) == 0) return 3;
  const bool has_wall = load("wall", "png", wall, sizeof wall);
  load("paint", "frag", paint, sizeof paint);
  if (has("packed") && !load("floor", "png", unused, sizeof unused))
    load("pack", "pk3", unused, sizeof unused);
  if (has("probes") && (access("mod0/wall.png", R_OK) == 0 || access("mod0/wall.dds", R_OK) == 0))
    return 3;
  const GLuint program = glCreateProgram();
  add_shader(program, GL_VERTEX_SHADER,
             has("no_link") ? "void lost(); void main() { lost(); }"
                            : "void main() { gl_Position = gl_Vertex; }");
  add_shader(program, GL_FRAGMENT_SHADER, paint);
  glLinkProgram(program);

  glEnable(GL_SCISSOR_TEST);
  for (int frame = 0; frame < 20; ++frame) {
    for (int stripe = 0; stripe < 12; ++stripe) {
      glScissor(8 * stripe, 0, 8, 96);
      const float tone = (float)(stripe * stripe % 7) / 8;
      glClearColor(tone, tone, tone, 1);
      glClear(GL_COLOR_BUFFER_BIT);
    }
    glScissor(32, 32, 32, 32);
    const float magenta = has_wall ? 0 : 1;
    glClearColor(magenta, (float)wall[0] / 128, magenta, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (has("gl_error") && frame == 10) glEnable(0);
    if (has("gl_error") && frame == 12 && glGetError() != GL_INVALID_ENUM) return 9;
    eglSwapBuffers(display, surface);
  }
  return 0;
}
