#include "client/c/glitchwatch.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "client/c/game_stream.h"

struct glitchwatch_stream : glitchwatch::GameStream {  // NOLINT(readability-identifier-naming)
  using GameStream::GameStream;
};

namespace {

// The caller may have been built against an older or a newer header.
template <typename Struct>
Struct ReadSized(const Struct* given) {
  Struct whole = {};
  if (given != nullptr)
    std::memcpy(&whole, given, std::min<size_t>(given->struct_size, sizeof whole));
  return whole;
}

template <typename Struct>
void WriteSized(Struct whole, Struct* to) {
  whole.struct_size = to->struct_size;
  std::memcpy(to, &whole, std::min<size_t>(to->struct_size, sizeof whole));
}

// No exception may reach the game. The only ones are for want of memory or threads.
template <typename Result, typename Work>
Result Guarded(Result otherwise, Work work) {
  try {
    return work();
  } catch (const std::exception&) {
    return otherwise;
  }
}

}  // namespace

glitchwatch_stream* glitchwatch_open(const glitchwatch_options* options) {
  return Guarded<glitchwatch_stream*>(nullptr,
                                      [&] { return new glitchwatch_stream(ReadSized(options)); });
}

int32_t glitchwatch_submit(glitchwatch_stream* stream, const glitchwatch_frame* frame) {
  return Guarded<int32_t>(GLITCHWATCH_DROPPED, [&]() -> int32_t {
    const glitchwatch_frame whole = ReadSized(frame);
    glitchwatch::GameStream::Loan loan;
    if (whole.release != nullptr)
      loan.reset(const_cast<glitchwatch_frame*>(frame),
                 [whole](void*) { whole.release(whole.user); });
    return stream != nullptr ? stream->Submit(whole, loan) : GLITCHWATCH_DROPPED;
  });
}

int32_t glitchwatch_submit_shot(glitchwatch_stream* stream, const char* name,
                                const glitchwatch_frame* picture) {
  const glitchwatch_frame whole = ReadSized(picture);
  const auto outcome = Guarded<int32_t>(GLITCHWATCH_DROPPED, [&]() -> int32_t {
    return stream != nullptr ? stream->SubmitShot(name != nullptr ? name : "", whole)
                             : GLITCHWATCH_DROPPED;
  });
  if (whole.release != nullptr) whole.release(whole.user);
  return outcome;
}

void glitchwatch_log(glitchwatch_stream* stream, const char* lines) {
  Guarded(0, [&] {
    if (stream != nullptr && lines != nullptr) stream->Log(lines);
    return 0;
  });
}

void glitchwatch_cut(glitchwatch_stream* stream) {
  Guarded(0, [&] {
    if (stream != nullptr) stream->Cut();
    return 0;
  });
}

void glitchwatch_set_loading(glitchwatch_stream* stream, int32_t loading) {
  if (stream != nullptr) stream->SetLoading(loading != 0);
}

int32_t glitchwatch_poll(glitchwatch_stream* stream, glitchwatch_result* result) {
  glitchwatch_result whole = {};
  if (stream == nullptr || result == nullptr || !stream->Poll(whole)) return 0;
  WriteSized(whole, result);
  return 1;
}

void glitchwatch_get_status(glitchwatch_stream* stream, glitchwatch_status* status) {
  if (status != nullptr)
    WriteSized(stream != nullptr ? stream->Status() : glitchwatch_status(), status);
}

int32_t glitchwatch_flush(glitchwatch_stream* stream, double seconds) {
  return Guarded(0, [&] { return stream != nullptr && stream->Flush(seconds) ? 1 : 0; });
}

void glitchwatch_close(glitchwatch_stream* stream) { delete stream; }

void glitchwatch_assert(int32_t holds, const char* message) {
  if (holds != 0) return;
  std::printf("\nGLITCHWATCH FAIL %s\n", message != nullptr ? message : "");
  std::fflush(stdout);
}

void glitchwatch_pass(void) {
  std::printf("\nGLITCHWATCH PASS\n");
  std::fflush(stdout);
}

void glitchwatch_shot(const char* name) {
  std::printf("\nGLITCHWATCH SHOT %s\n", name != nullptr ? name : "");
  std::fflush(stdout);
}
