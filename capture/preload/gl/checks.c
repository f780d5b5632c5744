#define GL_GLEXT_PROTOTYPES
#include "capture/preload/gl/checks.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "capture/preload/notes/notes.h"

enum { kLongestWords = 1024, kMostErrorsAtOnce = 8 };

// One of OpenGL's functions, and where its fellows are found: a game may have a second OpenGL that
// is built on the system's.
struct Function {
  void* real;
  GwLookup* find;
  void* library;
};

#define GW_FELLOW(of, function) ((__typeof__(&(function)))(of)->find((of)->library, #function))

static _Thread_local GLenum kept_error;

static void note_error(GLenum error) {
  static const char* const kNames[] = {"INVALID_ENUM",
                                       "INVALID_VALUE",
                                       "INVALID_OPERATION",
                                       "STACK_OVERFLOW",
                                       "STACK_UNDERFLOW",
                                       "OUT_OF_MEMORY",
                                       "INVALID_FRAMEBUFFER_OPERATION",
                                       "CONTEXT_LOST"};
  const GLenum place = error - GL_INVALID_ENUM;
  if (place >= sizeof kNames / sizeof *kNames || !gw_is_new(kGwGraphicsError, kNames[place]))
    return;
  gw_write_note(kGwGraphicsError, (const char*[]){"OpenGL error GL_", kNames[place], NULL});
}

static GLenum get_error(const struct Function* function) {
  GLenum error = kept_error;
  kept_error = GL_NO_ERROR;
  if (!error && function->real) error = ((__typeof__(&glGetError))function->real)();
  if (error) note_error(error);
  return error;
}

static void take_errors(const struct GwSurface* surface, bool of_game) {
  __typeof__(&glGetError) next = surface->find("glGetError");
  for (int i = 0; next && i < kMostErrorsAtOnce; ++i) {
    const GLenum error = next();
    if (!error) return;
    if (of_game) note_error(error);
    if (of_game && !kept_error) kept_error = error;
  }
}

void gw_take_gl_errors(const struct GwSurface* surface) { take_errors(surface, true); }
void gw_drop_gl_errors(const struct GwSurface* surface) { take_errors(surface, false); }

// The first line that tells of an error, or else the first.
static const char* first_complaint(char* words) {
  char* line = strcasestr(words, "error");
  if (!line) line = words;
  while (line > words && line[-1] != '\n') --line;
  line[strcspn(line, "\n")] = '\0';
  return line;
}

static const char* kind_of(GLint type) {
  if (type == GL_VERTEX_SHADER) return "vertex shader";
  return type == GL_FRAGMENT_SHADER ? "fragment shader" : "shader";
}

static void compile_shader(const struct Function* function, GLuint shader) {
  ((PFNGLCOMPILESHADERPROC)function->real)(shader);
  PFNGLGETSHADERIVPROC ask = GW_FELLOW(function, glGetShaderiv);
  GLint compiled = GL_TRUE;
  GLint type = 0;
  GLint length = 0;
  if (ask) ask(shader, GL_SHADER_SOURCE_LENGTH, &length);
  char* source = length > 0 ? calloc((size_t)length + 1, 1) : NULL;
  if (!source) return;
  ask(shader, GL_COMPILE_STATUS, &compiled);
  ask(shader, GL_SHADER_TYPE, &type);
  GW_FELLOW(function, glGetShaderSource)(shader, length + 1, NULL, source);
  if (gw_is_new(kGwShader, source))
    gw_write_note(kGwShader, (const char*[]){kind_of(type), "\n", source, NULL});
  if (!compiled && gw_is_new(kGwBrokenShader, source)) {
    char words[kLongestWords] = "";
    GW_FELLOW(function, glGetShaderInfoLog)(shader, sizeof words, NULL, words);
    gw_write_note(kGwBrokenShader,
                  (const char*[]){kind_of(type), "\n", first_complaint(words), "\n", source, NULL});
  }
  free(source);
}

// A program with a shader that did not compile cannot link, which is no further news.
static bool has_only_good_shaders(const struct Function* function, GLuint program) {
  enum { kMostShaders = 8 };
  GLuint shaders[kMostShaders];
  GLsizei count = 0;
  GW_FELLOW(function, glGetAttachedShaders)(program, kMostShaders, &count, shaders);
  GLint compiled = GL_TRUE;
  for (GLsizei i = 0; compiled && i < count; ++i)
    GW_FELLOW(function, glGetShaderiv)(shaders[i], GL_COMPILE_STATUS, &compiled);
  return compiled;
}

static void link_program(const struct Function* function, GLuint program) {
  ((PFNGLLINKPROGRAMPROC)function->real)(program);
  PFNGLGETPROGRAMIVPROC ask = GW_FELLOW(function, glGetProgramiv);
  GLint linked = GL_TRUE;
  if (ask) ask(program, GL_LINK_STATUS, &linked);
  if (linked || !has_only_good_shaders(function, program)) return;
  char words[kLongestWords] = "";
  GW_FELLOW(function, glGetProgramInfoLog)(program, sizeof words, NULL, words);
  const char* complaint = first_complaint(words);
  if (gw_is_new(kGwGraphicsError, complaint))
    gw_write_note(kGwGraphicsError, (const char*[]){"shaders failed to link: ", complaint, NULL});
}

// For a game that is linked with OpenGL.

static void* find_linked(void* library, const char* name) {
  (void)library;
  return gw_real(name);
}

#define GW_LINKED(function) (&(struct Function){GW_REAL(function), find_linked, NULL})

GW_EXPORT GLenum glGetError(void) { return get_error(GW_LINKED(glGetError)); }
GW_EXPORT void glCompileShader(GLuint shader) {
  compile_shader(GW_LINKED(glCompileShader), shader);
}
GW_EXPORT void glLinkProgram(GLuint program) { link_program(GW_LINKED(glLinkProgram), program); }

// For a game that looks its functions up.

enum { kGetError, kCompile, kCompileArb, kLink, kLinkArb, kCheckedCount };

static struct Function looked_up[kCheckedCount];

static GLenum on_get_error(void) { return get_error(&looked_up[kGetError]); }
static void on_compile(GLuint shader) { compile_shader(&looked_up[kCompile], shader); }
static void on_compile_arb(GLuint shader) { compile_shader(&looked_up[kCompileArb], shader); }
static void on_link(GLuint program) { link_program(&looked_up[kLink], program); }
static void on_link_arb(GLuint program) { link_program(&looked_up[kLinkArb], program); }

static const struct {
  const char* name;
  void* hook;
} kChecked[kCheckedCount] = {{"glGetError", on_get_error},
                             {"glCompileShader", on_compile},
                             {"glCompileShaderARB", on_compile_arb},
                             {"glLinkProgram", on_link},
                             {"glLinkProgramARB", on_link_arb}};

static int place_of(const char* name) {
  int place = 0;
  while (place < kCheckedCount && strcmp(name, kChecked[place].name) != 0) ++place;
  return place;
}

bool gw_is_checked(const char* name) { return place_of(name) < kCheckedCount; }

// A hook stands for the first function that was found under its name, and for no other.
void* gw_checked_function(GwLookup* find, void* library, const char* name) {
  void* found = find(library, name);
  if (!found) return NULL;
  if (found == gw_own(name)) return gw_real(name) ? found : NULL;
  struct Function* function = &looked_up[place_of(name)];
  if (!function->real || function->real == found)
    *function = (struct Function){found, find, library};
  return function->real == found ? kChecked[place_of(name)].hook : found;
}
