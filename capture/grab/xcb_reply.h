#ifndef GLITCHWATCH_CAPTURE_GRAB_XCB_REPLY_H_
#define GLITCHWATCH_CAPTURE_GRAB_XCB_REPLY_H_

#include <cstdlib>
#include <memory>

namespace glitchwatch {

// XCB leaves each reply and event to its caller to free.
template <typename Reply>
auto Own(Reply* reply) {
  return std::unique_ptr<Reply, decltype(&std::free)>(reply, std::free);
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_GRAB_XCB_REPLY_H_
