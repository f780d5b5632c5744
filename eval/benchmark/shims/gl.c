// For games that draw with OpenGL.
#include <GL/gl.h>
#include <stdint.h>

#include "harness.h"

enum { kSpareTexture = 4095 };

void bind_made_up_texture(const Stretch* s) {
  static uint8_t texels[32][32][3];
  static const Stretch* made_for;
  glBindTexture(GL_TEXTURE_2D, kSpareTexture);
  if (made_for == s) return;
  made_for = s;
  const int missing = is(s, "texture_missing"), checked = s->salt % 2;
  for (int y = 0; y < 32; ++y)
    for (int x = 0; x < 32; ++x)
      for (int c = 0; c < 3; ++c)
        texels[y][x][c] = !missing ? between(0, 255, s->salt + y, x / 4 * 3 + c)
                                   : 255 * (c != 1 && !(checked && (x / 16 + y / 16) % 2));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glPushClientAttrib(GL_CLIENT_PIXEL_STORE_BIT);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 32, 32, 0, GL_RGB, GL_UNSIGNED_BYTE, texels);
  glPopClientAttrib();
}
