// shadow_scene SIZE FILE: draws blocks on a floor from eight sides, with a shadow map of that size,
// or with no shadows for 0. Writes raw RGB frames, bottom row first. It needs no display.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <stdlib.h>

enum { kWidth = 640, kHeight = 480, kViewpoints = 8 };

static const char* const vertex_shader =
    "uniform mat4 to_light; varying vec4 in_light; varying float lit;"
    "void main() {"
    "  vec4 place = gl_TextureMatrix[0] * gl_Vertex;"
    "  in_light = to_light * place;"
    "  lit = max(0., -normalize(vec3(to_light * gl_TextureMatrix[0] * vec4(gl_Normal, 0.))).z);"
    "  gl_FrontColor = gl_Color;"
    "  gl_Position = gl_ProjectionMatrix * place;"
    "}";
static const char* const fragment_shader =
    "uniform sampler2D depths; uniform bool shadows; varying vec4 in_light; varying float lit;"
    "void main() {"
    "  vec3 at = in_light.xyz * .5 + .5;"
    "  bool hidden = shadows && texture2D(depths, at.xy).r < at.z - .012;"
    "  gl_FragColor = gl_Color * (.4 + (hidden ? 0. : .6 * lit));"
    "}";

static void draw_block(float x, float z, float turn, float side, float height) {
  static const float kCorners[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
  glMatrixMode(GL_TEXTURE);
  glLoadIdentity();
  glTranslatef(x, height, z);
  glRotatef(turn, 0, 1, 0);
  const float half[3] = {side, height, side};
  glBegin(GL_QUADS);
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    float normal[3] = {0};
    normal[axis] = face % 2 ? 1 : -1;
    glNormal3fv(normal);
    for (int i = 0; i < 4; ++i) {
      float corner[3];
      corner[axis] = normal[axis] * half[axis];
      corner[(axis + 1) % 3] = kCorners[i][0] * half[(axis + 1) % 3];
      corner[(axis + 2) % 3] = kCorners[i][1] * half[(axis + 2) % 3];
      glVertex3fv(corner);
    }
  }
  glEnd();
}

static void draw_scene(void) {
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glColor3f(.8F, .8F, .7F);
  draw_block(0, 0, 0, 6, 0.001F);
  glColor3f(.8F, .4F, .3F);
  draw_block(-1.8F, -1, 20, .9F, 1.2F);
  draw_block(1.9F, .4F, 65, .7F, 1.5F);
  draw_block(-.3F, 2.3F, 40, .8F, .7F);
}

static void attach(GLuint program, GLenum kind, const char* source) {
  const GLuint shader = glCreateShader(kind);
  glShaderSource(shader, 1, &source, NULL);
  glCompileShader(shader);
  glAttachShader(program, shader);
}

static int open_context(void) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  const EGLint wanted[] = {EGL_SURFACE_TYPE,
                           EGL_PBUFFER_BIT,
                           EGL_RENDERABLE_TYPE,
                           EGL_OPENGL_BIT,
                           EGL_RED_SIZE,
                           8,
                           EGL_DEPTH_SIZE,
                           24,
                           EGL_NONE};
  const EGLint size[] = {EGL_WIDTH, kWidth, EGL_HEIGHT, kWidth, EGL_NONE};
  EGLConfig config = NULL;
  EGLint count = 0;
  if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 0;
  eglChooseConfig(display, wanted, &config, 1, &count);
  EGLSurface surface = eglCreatePbufferSurface(display, config, size);
  return (int)eglMakeCurrent(display, surface, surface,
                             eglCreateContext(display, config, NULL, NULL));
}

int main(int argc, char** argv) {
  if (argc != 3 || !open_context()) return 2;
  const int map_size = (int)strtol(argv[1], NULL, 10);
  const GLuint program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER, vertex_shader);
  attach(program, GL_FRAGMENT_SHADER, fragment_shader);
  glLinkProgram(program);
  glUseProgram(program);
  glEnable(GL_DEPTH_TEST);

  GLfloat to_light[16];
  glMatrixMode(GL_PROJECTION);
  glOrtho(-8, 8, -8, 8, -12, 12);
  glRotatef(42, 1, 0, 0);
  glRotatef(33, 0, 1, 0);
  glGetFloatv(GL_PROJECTION_MATRIX, to_light);
  glUniformMatrix4fv(glGetUniformLocation(program, "to_light"), 1, GL_FALSE, to_light);
  glViewport(0, 0, map_size, map_size);
  draw_scene();
  glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, 0, 0, map_size, map_size, 0);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glUniform1i(glGetUniformLocation(program, "shadows"), map_size > 0);

  static unsigned char pixels[kWidth * kHeight * 3];
  FILE* file = fopen(argv[2], "wb");
  if (file == NULL) return 2;
  glViewport(0, 0, kWidth, kHeight);
  for (int viewpoint = 0; viewpoint < kViewpoints; ++viewpoint) {
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(-.56, .56, -.42, .42, 1, 40);
    glTranslatef(0, 0, -11);
    glRotatef((float)(40 + 10 * (viewpoint % 3)), 1, 0, 0);
    glRotatef((float)(45 * viewpoint), 0, 1, 0);
    draw_scene();
    glReadPixels(0, 0, kWidth, kHeight, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    fwrite(pixels, sizeof pixels, 1, file);
  }
  return fclose(file) == 0 && glGetError() == GL_NO_ERROR ? 0 : 2;
}
