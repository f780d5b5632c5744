#include "capture/preload/mutate/texel_faults.h"

#include <stdlib.h>
#include <string.h>

#include "capture/preload/mutate/board.h"
#include "capture/preload/mutate/choices.h"

enum { kWhichWay = 40, kWhichColour, kWhichSize, kWhichAlpha, kWhichPart, kWhichGain = 50 };

// What engines show for a texture that is not there.
static const uint8_t kPlaceholders[][3] = {
    {255, 0, 255}, {255, 255, 255}, {0, 0, 0}, {128, 128, 128}, {0, 255, 0}};

// One in so many mutations of a texture at least this large breaks only a part, as of an atlas.
enum { kPartsOneIn = 4, kLeastAtlasSide = 256 };

struct Box {
  int left, top, right, bottom;
};

struct GwTexels gw_blank_texels(void) {
  enum { kSide = 64 };
  struct GwTexels texels = {kSide, kSide, 0, malloc((size_t)4 * kSide * kSide)};
  if (texels.rgba) memset(texels.rgba, 255, (size_t)4 * kSide * kSide);
  return texels;
}

static uint8_t* texel_at(const struct GwTexels* texels, int x, int y) {
  return texels->rgba + 4 * ((size_t)y * texels->width + x);
}

static struct Box part_to_break(const struct GwTexels* texels) {
  const int width = texels->width;
  const int height = texels->height;
  if (width < kLeastAtlasSide || height < kLeastAtlasSide || gw_choice(kWhichPart, kPartsOneIn))
    return (struct Box){0, 0, width, height};
  const int left = (int)gw_choice(kWhichPart + 1, 3) * width / 4;
  const int top = (int)gw_choice(kWhichPart + 2, 3) * height / 4;
  return (struct Box){left, top, left + width / 2, top + height / 2};
}

// Each is what one kind does to a row of `to`, from the texels as they were.

static void put_placeholder(const struct GwTexels* from, int y, int left, int right, uint8_t* to) {
  const uint8_t* colour = kPlaceholders[gw_choice(kWhichColour, 6) % 5];
  const int check =
      gw_choice(kWhichWay, 2) ? 1 + (from->width >> (1 + gw_choice(kWhichSize, 4))) : 0;
  const bool opaque = gw_choice(kWhichAlpha, 2);
  for (int x = left; x < right; ++x, to += 4) {
    const bool dark = check && (x / check + y / check) % 2;
    for (int c = 0; c < 3; ++c)
      to[c] = dark ? colour[c] / 8 + (colour[0] | colour[1] ? 0 : 96) : colour[c];
    if (opaque) to[3] = 255;
  }
}

static void tint(const struct GwTexels* from, int y, int left, int right, uint8_t* to) {
  static const int kOrders[][3] = {{2, 1, 0}, {1, 2, 0}, {2, 0, 1}, {0, 1, 2}, {0, 1, 2}};
  const uint32_t way = gw_choice(kWhichWay, 6) % 5;
  int gains[3];
  for (int c = 0; c < 3; ++c)
    gains[c] = way < 3 ? 256 : (int)(256 * gw_between(kWhichGain + c, 0.3F, 1.5F));
  for (int x = left; x < right; ++x, to += 4) {
    for (int c = 0; c < 3; ++c) {
      const int level = texel_at(from, x, y)[kOrders[way][c]] * gains[c] / 256;
      to[c] = level < 255 ? level : 255;
    }
  }
}

static void lose_alpha(const struct GwTexels* from, int y, int left, int right, uint8_t* to) {
  (void)from, (void)y;
  const uint8_t* behind = kPlaceholders[gw_choice(kWhichColour, 5)];
  for (int x = left; x < right; ++x, to += 4) {
    for (int c = 0; c < 3; ++c) to[c] = (to[c] * to[3] + behind[c] * (255 - to[3])) / 255;
    to[3] = 255;
  }
}

static void rescale(const struct GwTexels* from, int y, int left, int right, uint8_t* to) {
  static const int kQuartersOfATexel[] = {1, 2, 8, 16};
  const int step = kQuartersOfATexel[gw_choice(kWhichWay, 4)];
  for (int x = left; x < right; ++x, to += 4)
    memcpy(to, texel_at(from, x * step / 4 % from->width, y * step / 4 % from->height), 4);
}

// One column smeared over all, or blocks of any colour.
static void garble(const struct GwTexels* from, int y, int left, int right, uint8_t* to) {
  const bool smeared = gw_choice(kWhichWay, 2);
  const uint32_t row = gw_mix(gw_mutation()->salt, 32 * y / from->height);
  for (int x = left; x < right; ++x, to += 4) {
    if (smeared) {
      memcpy(to, texel_at(from, from->width / 2, y), 4);
    } else {
      const uint32_t colour = gw_mix(row, 8 * x / from->width);
      memcpy(to, &colour, 3);
    }
  }
}

// Along `count` texels that lie `stride` bytes apart, and around their ends.
static void blur_line(const uint8_t* from, uint8_t* to, int count, size_t stride, int reach) {
  if (2 * reach >= count) reach = (count - 1) / 2;
  for (int c = 0; c < 4; ++c) {
    int sum = 0;
    for (int i = -reach; i <= reach; ++i) sum += from[(i + count) % count * stride + c];
    for (int i = 0, gone = count - reach, next = reach + 1; i < count; ++i, ++gone, ++next) {
      to[i * stride + c] = sum / (2 * reach + 1);
      sum += from[(next < count ? next : next - count) * stride + c] -
             from[(gone < count ? gone : gone - count) * stride + c];
    }
  }
}

// `texels` and `spare` start the same.
static void blur(const struct GwTexels* texels, const struct GwTexels* spare) {
  const int reach = 2 << gw_choice(kWhichSize, 4);
  for (int y = 0; y < texels->height; ++y)
    blur_line(texel_at(texels, 0, y), texel_at(spare, 0, y), texels->width, 4, reach);
  for (int x = 0; x < texels->width; ++x) {
    blur_line(texel_at(spare, x, 0), texel_at(texels, x, 0), texels->height,
              (size_t)4 * texels->width, reach);
  }
}

bool gw_break_texels(struct GwTexels* texels) {
  static void (*const kRowFaults[kGwMutationKinds])(
      const struct GwTexels*, int, int, int, uint8_t*) = {[kGwTextureMissing] = put_placeholder,
                                                          [kGwTextureGarbled] = garble,
                                                          [kGwTextureRescaled] = rescale,
                                                          [kGwTextureTinted] = tint,
                                                          [kGwTextureOpaque] = lose_alpha};
  const int kind = gw_mutation()->kind;
  const size_t bytes = (size_t)4 * texels->width * texels->height;
  struct GwTexels before = *texels;
  before.rgba = texels->rgba ? malloc(bytes) : NULL;
  if (!before.rgba) return false;
  memcpy(before.rgba, texels->rgba, bytes);
  if (kind == kGwTextureBlurred) blur(texels, &before);
  const struct Box part = part_to_break(texels);
  for (int y = part.top; kRowFaults[kind] && y < part.bottom; ++y)
    kRowFaults[kind](&before, y, part.left, part.right, texel_at(texels, part.left, y));
  free(before.rgba);
  return true;
}
