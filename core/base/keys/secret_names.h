#ifndef GLITCHWATCH_BASE_KEYS_SECRET_NAMES_H_
#define GLITCHWATCH_BASE_KEYS_SECRET_NAMES_H_

#include <string_view>

namespace glitchwatch {

// What stands where a secret was. It needs no quotes in a shell or a URL.
inline constexpr std::string_view kHidden = "HIDDEN";

// Whether an option or a variable of this name holds a secret, as rcon_password, apiKey and
// AWS_SECRET_ACCESS_KEY do, and token-file does not.
bool NamesASecret(std::string_view name);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_BASE_KEYS_SECRET_NAMES_H_
