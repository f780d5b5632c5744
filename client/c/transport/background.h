#ifndef GLITCHWATCH_CLIENT_C_TRANSPORT_BACKGROUND_H_
#define GLITCHWATCH_CLIENT_C_TRANSPORT_BACKGROUND_H_

#include <functional>

namespace glitchwatch {

// Runs a call of the system's that cannot be cancelled on a thread that nothing waits for. The
// library then stays loaded for as long as the process runs. `work` must not throw.
void RunInBackground(std::function<void()> work);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_TRANSPORT_BACKGROUND_H_
