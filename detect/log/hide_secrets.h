#ifndef GLITCHWATCH_DETECT_LOG_HIDE_SECRETS_H_
#define GLITCHWATCH_DETECT_LOG_HIDE_SECRETS_H_

#include <string>
#include <string_view>

namespace glitchwatch {

// A line of a log without the passwords, tokens and keys that it gives by name or by their form,
// as in token=X, "apiKey": "X", Bearer X and https://user:X@host.
std::string HideSecrets(std::string_view line);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_LOG_HIDE_SECRETS_H_
