// submit_cost SERVER: prints the median and the 99th percentile of what submitting a 1080p frame
// costs the calling thread at 60 frames a second, in milliseconds: lent, and then copied.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "glitchwatch.h"

enum { kWidth = 1920, kHeight = 1080, kFrames = 300 };

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int ascending(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static void release(void* user) { (void)user; }

int main(int argc, char** argv) {
  static unsigned char pixels[kHeight][kWidth][4];
  memset(pixels, 100, sizeof pixels);
  const glitchwatch_options options = {sizeof options, argc > 1 ? argv[1] : NULL};
  glitchwatch_stream* stream = glitchwatch_open(&options);
  sleep(1);
  for (int lend = 1; lend >= 0; --lend) {
    glitchwatch_frame frame = {sizeof frame, kWidth, kHeight, GLITCHWATCH_RGBA, pixels};
    frame.release = lend ? release : NULL;
    double costs[kFrames];
    for (int i = 0; i < kFrames; ++i) {
      const double start = milliseconds();
      if (glitchwatch_submit(stream, &frame) != GLITCHWATCH_QUEUED) return 2;
      costs[i] = milliseconds() - start;
      usleep(16667);
    }
    qsort(costs, kFrames, sizeof *costs, ascending);
    printf("%.3f %.3f\n", costs[kFrames / 2], costs[kFrames * 99 / 100]);
  }
  const int flushed = glitchwatch_flush(stream, 5);
  glitchwatch_close(stream);
  return flushed ? 0 : 2;
}
