// The sending end of the link, for a game or a grabber. It needs a lock if threads share it. If
// `watch` has gone, no slot comes free, and the sender runs on without it.
#ifndef GLITCHWATCH_CAPTURE_LINK_SENDER_H_
#define GLITCHWATCH_CAPTURE_LINK_SENDER_H_

#include <stdbool.h>

#include "capture/link/messages.h"

#ifdef __cplusplus
extern "C" {
#endif

struct GwSender {
  uint8_t* slots;  // Null unless it has joined.
  int socket;
  int memory;  // The file of the slots.
  uint32_t busy_slots;
  double next_due;
};

// `filmed` is 0, or for a grabber the process whose window it films.
bool gw_join(struct GwSender* sender, const char* socket_path, int32_t filmed);
void gw_leave(struct GwSender* sender);

// True for at most `rate` calls a second.
bool gw_is_due(struct GwSender* sender, double now, double rate);

// Gives the message a slot, and returns where its pixels go. Null if none is free.
uint8_t* gw_claim_slot(struct GwSender* sender, struct GwMessage* message);
// Waits a moment for a reply, with no need of the lock. False if `watch` has gone.
bool gw_await_reply(const struct GwSender* sender);
// For a slot that will not be sent.
void gw_free_slot(struct GwSender* sender, int32_t slot);

// Unless it is to wait, a message that finds no room is lost. With no pixels, this is safe in a
// signal handler.
void gw_send(struct GwSender* sender, const struct GwMessage* message, bool wait);
bool gw_take_reply(struct GwSender* sender, struct GwReply* reply, bool wait);

#ifdef __cplusplus
}
#endif

#endif  // GLITCHWATCH_CAPTURE_LINK_SENDER_H_
