/* Sends a game's frames to a glitchwatch server, and tells the game of the bugs that it finds.
 *
 *   glitchwatch_options options = {sizeof options, "127.0.0.1:50051"};
 *   glitchwatch_stream* stream = glitchwatch_open(&options);
 *
 *   // Each frame:
 *   glitchwatch_frame frame = {sizeof frame, width, height, GLITCHWATCH_RGBA, pixels};
 *   glitchwatch_submit(stream, &frame);
 *   glitchwatch_result result = {sizeof result};
 *   while (glitchwatch_poll(stream, &result)) {
 *     if (result.kind == GLITCHWATCH_EVENT_CLOSED) printf("bug: %s\n", result.look);
 *   }
 *
 *   glitchwatch_flush(stream, 5);
 *   glitchwatch_close(stream);
 *
 * Only flush and close ever wait. A server that is down or dies costs frames, which are counted,
 * and the stream joins it again when it is back. Any thread may call any function, but none may be
 * running when close is called. A null stream is accepted, and does nothing.
 *
 * With TLS, the server's certificate must have a signer that the system trusts, or one in the file
 * that the variable GLITCHWATCH_TLS_CA names. GLITCHWATCH_TLS_CERT and _KEY name the game's own.
 * Without TLS, a token goes to another machine only if GLITCHWATCH_ALLOW_TOKEN_WITHOUT_TLS is 1.
 *
 * Each struct starts with its own size, and zero is the default of every other field. Later
 * releases add fields only at the end. Text is UTF-8. */
#ifndef GLITCHWATCH_H_
#define GLITCHWATCH_H_

#include <stdint.h>

#if !defined(_WIN32)
#define GLITCHWATCH_API __attribute__((visibility("default")))
#elif defined(GLITCHWATCH_EXPORTS)
#define GLITCHWATCH_API __declspec(dllexport)
#else
#define GLITCHWATCH_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C. */

typedef struct glitchwatch_stream glitchwatch_stream;

typedef struct glitchwatch_options {
  uint32_t struct_size;
  const char* server; /* HOST:PORT, or for TLS https://HOST:PORT. By default 127.0.0.1:50051. */
  const char* model;  /* By default, the server's only or default one. */
  const char* name;   /* What the server's log and results call this stream. */
  const char* tags;   /* Lines of NAME=VALUE, such as "build=812\nmachine=bot3". */
  const char* token;
  double false_alarms_per_hour; /* By default, the server's setting. */
  uint32_t queue_frames;        /* Frames that may wait to be sent. By default 64. */
  uint32_t want_scores;         /* If not 0, poll gives each frame's score too. */
  uint32_t read_text;           /* If not 0, two frames a second go at full size, for their text. */
  uint32_t coarse_colour;       /* If not 0, the same scores come from two fifths of the bytes. */
} glitchwatch_options;

/* One byte for each channel, in this order in memory. Alpha is ignored. */
enum { GLITCHWATCH_GRAY = 1, GLITCHWATCH_RGB, GLITCHWATCH_BGR, GLITCHWATCH_RGBA, GLITCHWATCH_BGRA };

typedef struct glitchwatch_frame {
  uint32_t struct_size;
  int32_t width; /* Each up to 8192. */
  int32_t height;
  int32_t format;
  const void* pixels;
  int32_t row_stride; /* Bytes from one row to the next. By default, rows are not padded. */
  int32_t bottom_up;  /* Not 0 for rows as glReadPixels gives them. */
  /* Seconds. Until a frame has one that is not 0, the time of submitting is used. */
  double game_time;
  const char* context;    /* Lines of NAME=VALUE, such as "level=docks". Events repeat them. */
  const void* unshadowed; /* The same frame drawn without shadows, laid out as `pixels` is. */
  /* To lend the pixels, so that submit need not read them. It is called exactly once for each
   * submit, from any thread, when they are free again: at once if the frame is not queued. */
  void (*release)(void* user);
  void* user;
} glitchwatch_frame;

enum { GLITCHWATCH_QUEUED = 0, GLITCHWATCH_DROPPED = 1, GLITCHWATCH_INVALID = -1 };

enum { GLITCHWATCH_SCORE = 1, GLITCHWATCH_EVENT_OPENED, GLITCHWATCH_EVENT_CLOSED };

typedef struct glitchwatch_result {
  uint32_t struct_size;
  int32_t kind;
  int64_t first_frame; /* Frames are numbered from 0 as they are submitted, dropped ones too. */
  int64_t last_frame;
  double start_time;
  double end_time;
  double regularity; /* The frame's, or the event's lowest. 1 is normal. */
  /* The rest is of events only. */
  double severity;
  double left, top, right, bottom; /* In shares of the picture, from its top left. */
  char inspector[32];
  char look[96];
  char category[208]; /* Empty if unknown. */
} glitchwatch_result;

typedef struct glitchwatch_status {
  uint32_t struct_size;
  int32_t connected;
  int64_t submitted;
  int64_t scored;
  int64_t dropped; /* For a full queue, or for want of a server. */
  char error[256]; /* Why it is not connected, or else why the last invalid frame was. */
} glitchwatch_status;

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

/* Connects in the background. `options` may be null. Returns null only for want of memory. */
GLITCHWATCH_API glitchwatch_stream* glitchwatch_open(const glitchwatch_options* options);

/* Shrinks and queues the frame. Returns GLITCHWATCH_QUEUED, _DROPPED or _INVALID. */
GLITCHWATCH_API int32_t glitchwatch_submit(glitchwatch_stream* stream,
                                           const glitchwatch_frame* frame);

/* Queues a named screenshot of a screen that has settled, which a server with --out keeps at full
 * size. It is no frame of the play, and its pixels are copied at once. Returns as submit does. */
GLITCHWATCH_API int32_t glitchwatch_submit_shot(glitchwatch_stream* stream, const char* name,
                                                const glitchwatch_frame* picture);

/* Lines that the game has logged. They go with the next frame that is queued. At most a
 * megabyte waits. */
GLITCHWATCH_API void glitchwatch_log(glitchwatch_stream* stream, const char* lines);

/* The next frame does not follow from the last. */
GLITCHWATCH_API void glitchwatch_cut(glitchwatch_stream* stream);

/* While it is set, frames are not judged, unless the loading lasts too long. */
GLITCHWATCH_API void glitchwatch_set_loading(glitchwatch_stream* stream, int32_t loading);

/* Returns 1 and fills in the oldest result, or returns 0. At most 4096 wait; scores go first. */
GLITCHWATCH_API int32_t glitchwatch_poll(glitchwatch_stream* stream, glitchwatch_result* result);

GLITCHWATCH_API void glitchwatch_get_status(glitchwatch_stream* stream, glitchwatch_status* status);

/* Cuts, and waits until every queued frame is scored or dropped, every shot is kept and every
 * event is closed. Returns 1 if that took under `seconds` and the server is still there. */
GLITCHWATCH_API int32_t glitchwatch_flush(glitchwatch_stream* stream, double seconds);

/* Releases lent pixels and frees the stream, within a second. Unsent frames are dropped. */
GLITCHWATCH_API void glitchwatch_close(glitchwatch_stream* stream);

/* For play tests under `glitchwatch watch`. Each prints a line to standard output. */
GLITCHWATCH_API void glitchwatch_assert(int32_t holds, const char* message);
GLITCHWATCH_API void glitchwatch_pass(void);
/* The screen that settles next is compared as a screenshot of this name. */
GLITCHWATCH_API void glitchwatch_shot(const char* name);

#ifdef __cplusplus
}
#endif

#endif /* GLITCHWATCH_H_ */
