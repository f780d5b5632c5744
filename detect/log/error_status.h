#ifndef GLITCHWATCH_DETECT_LOG_ERROR_STATUS_H_
#define GLITCHWATCH_DETECT_LOG_ERROR_STATUS_H_

#include <cstdint>

namespace glitchwatch {

enum class ErrorStatus : uint8_t {
  kNormal,
  kNew,
  kUnknown,  // No good run tells what its source says.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_LOG_ERROR_STATUS_H_
