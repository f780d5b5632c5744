// shapes [WORD...]: a wall that scrolls and a sprite before it, drawn with shaders and a block of
// uniforms. It aborts at any error of OpenGL's. The words:
//   es        OpenGL ES 3, and not a core profile
//   counts    it moves by the frame, and not by the clock
//   fragile   it crashes if the sprite's middle is not red
#define GL_GLEXT_PROTOTYPES
#include <SDL.h>
#include <SDL_opengl.h>
#include <stdlib.h>
#include <string.h>

enum { kWidth = 160, kHeight = 120, kSide = 32 };

#define GL(function) ((__typeof__(&(function)))SDL_GL_GetProcAddress(#function))

static const char kVertex[] =
    "uniform vec4 box; out vec2 at; void main() {"
    "at = vec2(gl_VertexID & 1, gl_VertexID >> 1);"
    "gl_Position = vec4(box.xy + at * box.zw, 0.0, 1.0); }";
static const char kFragment[] =
    "precision highp float; layout(std140) uniform Light { vec4 sun; }; uniform sampler2D art;"
    "uniform float scroll; in vec2 at; out vec4 colour;"
    "void main() { colour = sun * texture(art, at + vec2(scroll, 0.0)); }";

static char** words;

static int has(const char* word) {
  for (char** given = words; *given; ++given) {
    if (strcmp(*given, word) == 0) return 1;
  }
  return 0;
}

static void attach(GLuint program, GLenum type, const char* source) {
  const GLuint shader = GL(glCreateShader)(type);
  const char* parts[] = {has("es") ? "#version 300 es\n" : "#version 330\n", source};
  GL(glShaderSource)(shader, 2, parts, NULL);
  GL(glCompileShader)(shader);
  GL(glAttachShader)(program, shader);
}

static GLuint make_art(int is_sprite) {
  unsigned char texels[kSide][kSide][4];
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const unsigned char wall[] = {40, 60 + (x / 2 + y / 4) % 2 * 120, 6 * y, 255};
      const unsigned char sprite[] = {230, 8 * abs(x - 16), 20,
                                      abs(x - 16) + abs(y - 16) < 14 ? 255 : 0};
      memcpy(texels[y][x], is_sprite ? sprite : wall, 4);
    }
  }
  GLuint name = 0;
  GL(glGenTextures)(1, &name);
  GL(glBindTexture)(GL_TEXTURE_2D, name);
  GL(glTexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA, kSide, kSide, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  return name;
}

// What is set only here must survive every mutation.
static GLuint set_up(void) {
  const GLuint program = GL(glCreateProgram)();
  attach(program, GL_VERTEX_SHADER, kVertex);
  attach(program, GL_FRAGMENT_SHADER, kFragment);
  GL(glLinkProgram)(program);
  GL(glUseProgram)(program);
  GLuint name = 0;
  GL(glGenVertexArrays)(1, &name);
  GL(glBindVertexArray)(name);
  GL(glGenBuffers)(1, &name);
  GL(glBindBufferBase)(GL_UNIFORM_BUFFER, 0, name);
  GL(glBufferData)(GL_UNIFORM_BUFFER, 16, (float[]){1, 0.9F, 0.8F, 1}, GL_STATIC_DRAW);
  GL(glEnable)(GL_BLEND);
  GL(glBlendFunc)(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  return program;
}

static void draw(GLuint program, GLuint art, float reach, float scroll) {
  GL(glBindTexture)(GL_TEXTURE_2D, art);
  GL(glUniform4f)(GL(glGetUniformLocation)(program, "box"), -reach, -reach, 2 * reach, 2 * reach);
  GL(glUniform1f)(GL(glGetUniformLocation)(program, "scroll"), scroll);
  GL(glDrawArrays)(GL_TRIANGLE_STRIP, 0, 4);
}

int main(int argc, char** argv) {
  (void)argc;
  words = argv;
  SDL_Init(SDL_INIT_VIDEO);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                      has("es") ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, has("es") ? 0 : 3);
  SDL_Window* window = SDL_CreateWindow("Shapes", 0, 0, kWidth, kHeight, SDL_WINDOW_OPENGL);
  if (!window || !SDL_GL_CreateContext(window)) return 2;
  const GLuint program = set_up();
  const GLuint wall = make_art(0);
  const GLuint sprite = make_art(1);
  for (int frame = 0;; ++frame) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
    }
    GL(glClear)(GL_COLOR_BUFFER_BIT);
    draw(program, wall, 1, has("counts") ? (float)frame / 75 : (float)SDL_GetTicks() / 5000);
    draw(program, sprite, 0.4F, 0);
    unsigned char middle[4];
    GL(glReadPixels)(kWidth / 2, kHeight / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, middle);
    if (GL(glGetError)() || (has("fragile") && frame > 30 && middle[0] < 100)) abort();
    SDL_GL_SwapWindow(window);
    SDL_Delay(10);
  }
}
