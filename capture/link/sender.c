#include "capture/link/sender.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const size_t shared_bytes = (size_t)kGwSlots * kGwSlotBytes;

static size_t bytes_of(const struct GwMessage* message) {
  return offsetof(struct GwMessage, inputs.items) + message->inputs.count * sizeof(struct GwInput);
}

static bool say_joined(const struct GwSender* sender, int32_t filmed) {
  struct GwMessage message = {kGwJoined, filmed};
  union {
    struct cmsghdr head;
    char bytes[CMSG_SPACE(sizeof(int))];
  } file = {.head = {.cmsg_len = CMSG_LEN(sizeof(int)),
                     .cmsg_level = SOL_SOCKET,
                     .cmsg_type = SCM_RIGHTS}};
  memcpy(CMSG_DATA(&file.head), &sender->memory, sizeof(int));
  struct iovec body = {&message, bytes_of(&message)};
  const struct msghdr whole = {
      .msg_iov = &body, .msg_iovlen = 1, .msg_control = &file, .msg_controllen = sizeof file};
  return sendmsg(sender->socket, &whole, MSG_NOSIGNAL) > 0;
}

bool gw_join(struct GwSender* sender, const char* socket_path, int32_t filmed) {
  *sender = (struct GwSender){NULL, socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0),
                              memfd_create("glitchwatch", MFD_CLOEXEC | MFD_ALLOW_SEALING)};
  struct sockaddr_un address = {AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "%s", socket_path);
  const int room = 1 << 20;  // For the swaps of a game with no frame cap.
  setsockopt(sender->socket, SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
  const bool joined = ftruncate(sender->memory, (off_t)shared_bytes) == 0 &&
                      fcntl(sender->memory, F_ADD_SEALS, F_SEAL_SHRINK) == 0 &&
                      connect(sender->socket, (struct sockaddr*)&address, sizeof address) == 0 &&
                      say_joined(sender, filmed);
  void* slots =
      joined ? mmap(NULL, shared_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, sender->memory, 0)
             : MAP_FAILED;
  if (slots != MAP_FAILED) {
    sender->slots = slots;
    return true;
  }
  close(sender->socket);
  close(sender->memory);
  return false;
}

void gw_leave(struct GwSender* sender) {
  if (!sender->slots) return;
  munmap(sender->slots, shared_bytes);
  sender->slots = NULL;
  close(sender->socket);
  close(sender->memory);
}

bool gw_is_due(struct GwSender* sender, double now, double rate) {
  if (now < sender->next_due) return false;
  const double step = 1 / rate;
  sender->next_due = now > sender->next_due + step ? now + step / 2 : sender->next_due + step;
  return true;
}

// The lowest, so that few pages are ever touched.
uint8_t* gw_claim_slot(struct GwSender* sender, struct GwMessage* message) {
  for (struct GwReply reply; gw_take_reply(sender, &reply, false);) continue;
  message->slot = __builtin_ctz(~sender->busy_slots);
  if (message->slot >= kGwSlots) return NULL;
  sender->busy_slots |= 1U << message->slot;
  return sender->slots + (size_t)message->slot * kGwSlotBytes;
}

bool gw_await_reply(const struct GwSender* sender) {
  enum { kMilliseconds = 20 };
  struct pollfd wanted = {sender->socket, POLLIN};
  poll(&wanted, 1, kMilliseconds);
  return !(wanted.revents & ~POLLIN);
}

void gw_free_slot(struct GwSender* sender, int32_t slot) {
  sender->busy_slots &= ~(1U << (uint32_t)slot % kGwSlots);
}

void gw_send(struct GwSender* sender, const struct GwMessage* message, bool wait) {
  ssize_t count = 0;
  do {
    count =
        send(sender->socket, message, bytes_of(message), MSG_NOSIGNAL | (wait ? 0 : MSG_DONTWAIT));
  } while (count < 0 && errno == EINTR);
  if (count > 0 || message->news != kGwPixels) return;
  if (errno == EAGAIN || wait) gw_free_slot(sender, message->slot);
}

bool gw_take_reply(struct GwSender* sender, struct GwReply* reply, bool wait) {
  ssize_t count = 0;
  do {
    count = recv(sender->socket, reply, sizeof *reply, wait ? 0 : MSG_DONTWAIT);
  } while (count < 0 && errno == EINTR);
  if (count > 0) gw_free_slot(sender, reply->slot);
  return count > 0;
}
