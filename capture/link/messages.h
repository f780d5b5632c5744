// What passes between a process that sends frames and `glitchwatch watch`. Both come from one
// build, so there is no version. Messages go over a Unix socket, and pixels in memory that each
// sender shares.
#ifndef GLITCHWATCH_CAPTURE_LINK_MESSAGES_H_
#define GLITCHWATCH_CAPTURE_LINK_MESSAGES_H_

#include <stdint.h>

// The environment: the socket's path, a GwMode, frames a second, a seed, and the date at which a
// fixed clock starts, in seconds since 1970.
#define GW_SOCKET "GLITCHWATCH_SOCKET"
#define GW_MODE "GLITCHWATCH_MODE"
#define GW_RATE "GLITCHWATCH_RATE"
#define GW_SEED "GLITCHWATCH_SEED"
#define GW_DATE "GLITCHWATCH_DATE"

// The path of a file to which each process appends notes. A note is a GwNote, the process's id, a
// space, a text and a zero byte. No process writes the same one twice.
#define GW_NOTES "GLITCHWATCH_NOTES"

enum GwNote {
  kGwDraws = 'D',
  // The text of these four is a whole path.
  kGwMissed = 'M',
  kGwFound = 'F',
  kGwFoundInstead = 'I',  // Straight after a miss that differs only in folder or extension.
  kGwRead = 'R',
  kGwWrites = 'W',         // The file's size as it was opened, a space, and its path.
  kGwShader = 'S',         // Its kind, a new line, and its source.
  kGwBrokenShader = 'B',   // The same, with the compiler's words on a line between them.
  kGwGraphicsError = 'E',  // In words.
  kGwTooManyNotes = 'T',   // The process writes no more.
};

// Freely, the game waits only when `watch` is a whole set of slots behind. Otherwise its clock is
// fixed, and it waits for each frame's reply.
enum GwMode { kGwFreely, kGwRecording, kGwReplaying };

// A slot holds 5K. Pages that are never touched cost nothing.
enum {
  kGwSlots = 8,
  kGwSlotBytes = 64 << 20,
  kGwMostInputs = 128,
  kGwInputValues = 5,
  kGwInputText = 32
};

// capture/replay/replay_file.cc names each kind and its values.
enum GwInputKind {
  kGwKey,
  kGwText,
  kGwMouse,
  kGwButton,
  kGwWheel,
  kGwPadAxis,
  kGwPadButton,
  kGwJoyAxis,
  kGwJoyButton,
  kGwJoyHat,
  kGwQuit,
  kGwInputKinds
};

struct GwInput {
  int32_t kind;
  int32_t values[kGwInputValues];
  char text[kGwInputText];
};

struct GwInputs {
  int32_t count;
  struct GwInput items[kGwMostInputs];
};

enum GwNews {
  kGwJoined,      // With the file of the slots. A grabber's `detail` is the process that it films.
  kGwSwapped,     // The game has shown a frame. `detail` is a GwInputState.
  kGwPixels,      // Of that frame, or of one a little earlier. It needs a reply.
  kGwLost,        // A frame was due, and could not be read.
  kGwUnreadable,  // `detail` is a GwObstacle.
  kGwExiting,
  kGwCrashed,  // `detail` is the signal.
};

enum GwInputState { kGwNoSdl, kGwInputUnread, kGwInputRead };

enum GwObstacle { kGwTooLarge, kGwOddFormat, kGwProtected, kGwNoMemory };

// Only the inputs that are counted are sent.
struct GwMessage {
  int32_t news;
  int32_t detail;
  double seconds;  // Of the swap, by the monotonic clock.
  uint64_t window;
  int64_t area;
  int32_t other_windows;  // The process draws in some that are not read.
  // The next five are of pixels, which have four bytes each.
  int32_t slot;
  int32_t width, height;
  int32_t bgra;  // Otherwise RGBA.
  int32_t bottom_up;
  int32_t passed_over;  // Of a swap: it came too soon after the last that was read.
  // Up to the swap, in all: how long the process has waited for `watch` or a fixed clock, and how
  // long it has asked that clock to sleep.
  double held_seconds;
  double slept_seconds;
  struct GwInputs inputs;  // When recording: what the game was given for this frame.
};

struct GwReply {
  int32_t slot;  // It is free again.
  int32_t needs_pad;
  struct GwInputs inputs;  // When replaying: for the next frame.
};

#endif  // GLITCHWATCH_CAPTURE_LINK_MESSAGES_H_
