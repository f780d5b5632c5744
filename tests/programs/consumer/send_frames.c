/* send_frames SERVER FILE: sends raw 320x240 RGB frames, and prints each score and event. */
#include <glitchwatch.h>
#include <stdio.h>

int main(int argc, char** argv) {
  static unsigned char pixels[320 * 240 * 3];
  FILE* file = argc == 3 ? fopen(argv[2], "rb") : NULL;
  if (!file) return 2;
  glitchwatch_options options = {sizeof options, argv[1], .queue_frames = 1000, .want_scores = 1};
  glitchwatch_stream* stream = glitchwatch_open(&options);
  for (int index = 0; fread(pixels, sizeof pixels, 1, file) == 1; ++index) {
    const glitchwatch_frame frame = {sizeof frame,    320,    240,
                                     GLITCHWATCH_RGB, pixels, .game_time = 1 + index / 30.0};
    glitchwatch_submit(stream, &frame);
  }
  const int flushed = glitchwatch_flush(stream, 100);
  glitchwatch_result result = {sizeof result};
  while (glitchwatch_poll(stream, &result)) {
    if (result.kind == GLITCHWATCH_SCORE) printf("score %.9f\n", result.regularity);
    if (result.kind == GLITCHWATCH_EVENT_CLOSED)
      printf("event %d %s\n", (int)result.first_frame, result.look);
  }
  glitchwatch_status status = {sizeof status};
  glitchwatch_get_status(stream, &status);
  if (!flushed) fprintf(stderr, "%s\n", status.error);
  glitchwatch_close(stream);
  fclose(file);
  return flushed ? 0 : 1;
}
