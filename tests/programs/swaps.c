// swaps direct|dlsym|proc [crash|hang|exit|forever|panel|contexts|stopped]: shows twenty frames
// under EGL, red above green, with OpenGL left in an awkward state. Exits with 9 if a swap changes
// that state. It needs no display.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { kSide = 64 };

static void draw(void) {
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glEnable(GL_SCISSOR_TEST);
  for (int half = 0; half < 2; ++half) {
    glScissor(0, half * kSide / 2, kSide, kSide / 2);
    glClearColor((float)half, (float)(1 - half), 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
  }
}

static GLint state(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

static int has_stopped[2], may_go_on[2];  // Pipes, which a signal's handler may use.
static pthread_t drawer;

static void stand_still(int number) {
  if (write(has_stopped[1], "", 1) != 1 || read(may_go_on[0], &number, 1) != 1) _exit(2);
}

// As a garbage collector does: stops the thread that draws, and asks the loader something.
static void* stop_the_drawer(void* unused) {
  if (pipe(has_stopped) != 0 || pipe(may_go_on) != 0) _exit(2);
  signal(SIGUSR1, stand_still);
  for (char byte = 0; pthread_kill(drawer, SIGUSR1) == 0; usleep(20)) {
    if (read(has_stopped[0], &byte, 1) != 1) _exit(2);
    dlopen(NULL, RTLD_LAZY);
    if (write(may_go_on[1], &byte, 1) != 1) _exit(2);
  }
  return unused;
}

int main(int argc, char** argv) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                           EGL_OPENGL_BIT,   EGL_RED_SIZE,    8,
                           EGL_NONE};
  const EGLint size[] = {EGL_WIDTH, kSide, EGL_HEIGHT, kSide, EGL_NONE};
  EGLConfig config = NULL;
  EGLint count = 0;
  if (argc < 2 || !eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 2;
  eglChooseConfig(display, wanted, &config, 1, &count);
  EGLSurface surface = eglCreatePbufferSurface(display, config, size);
  eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL));

  PFNEGLSWAPBUFFERSPROC swap = eglSwapBuffers;
  if (strcmp(argv[1], "dlsym") == 0)
    swap = dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglSwapBuffers");
  if (strcmp(argv[1], "proc") == 0)
    swap = (PFNEGLSWAPBUFFERSPROC)eglGetProcAddress("eglSwapBuffers");
  GLuint buffer = 0;
  GLuint framebuffer = 0;
  glGenBuffers(1, &buffer);
  glGenFramebuffers(1, &framebuffer);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
  glPixelStorei(GL_PACK_ROW_LENGTH, 777);
  const char* ending = argc > 2 ? argv[2] : "";
  const EGLint small[] = {EGL_WIDTH, kSide / 2, EGL_HEIGHT, kSide / 2, EGL_NONE};
  EGLSurface panel = eglCreatePbufferSurface(display, config, small);
  EGLContext contexts[] = {eglGetCurrentContext(), eglCreateContext(display, config, NULL, NULL)};
  const int endless = strcmp(ending, "forever") == 0 || strcmp(ending, "stopped") == 0;
  for (int frame = 0; frame < 20 || endless; ++frame) {
    draw();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    swap(display, surface);
    if (glGetError() || state(GL_PACK_ROW_LENGTH) != 777 ||
        state(GL_PIXEL_PACK_BUFFER_BINDING) != (GLint)buffer ||
        state(GL_READ_FRAMEBUFFER_BINDING) != (GLint)framebuffer) {
      return 9;
    }
    usleep(35000);
    if (strcmp(ending, "stopped") == 0 && frame == 3) {
      drawer = pthread_self();
      pthread_create(&(pthread_t){0}, NULL, stop_the_drawer, NULL);
    }
    if (strcmp(ending, "panel") == 0 || strcmp(ending, "contexts") == 0) {
      EGLSurface second = strcmp(ending, "panel") == 0 ? panel : surface;
      eglMakeCurrent(display, second, second, contexts[1]);
      if (second == surface) draw();
      swap(display, second);
      eglMakeCurrent(display, surface, surface, contexts[0]);
      usleep(35000);
    }
  }
  if (strcmp(ending, "crash") == 0) raise(SIGSEGV);
  if (strcmp(ending, "hang") == 0) pause();
  return strcmp(ending, "exit") == 0 ? 3 : 0;
}
