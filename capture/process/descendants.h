#ifndef GLITCHWATCH_CAPTURE_PROCESS_DESCENDANTS_H_
#define GLITCHWATCH_CAPTURE_PROCESS_DESCENDANTS_H_

#include <sys/types.h>

#include <string_view>

namespace glitchwatch {

// Of this process. Orphans count too, since it adopts them.
bool IsDescendant(pid_t process);

// Ends each descendant that was started with this NAME=VALUE in its environment. It is for those
// that have left their process group, as Wine's server does, and would spoil the next test.
void EndDescendantsWith(std::string_view variable);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_PROCESS_DESCENDANTS_H_
