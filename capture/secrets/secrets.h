#ifndef GLITCHWATCH_CAPTURE_SECRETS_SECRETS_H_
#define GLITCHWATCH_CAPTURE_SECRETS_SECRETS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glitchwatch {

// The passwords, tokens and keys that a game is given, in its command or in this process's
// environment, so that nothing that is kept holds them. docs/watching.md says how they are known.
class Secrets {
 public:
  explicit Secrets(std::span<const std::string> command);

  // The command without them.
  const std::vector<std::string>& command() const { return command_; }

  // A short one is hidden only where it is a word of its own.
  std::string Hide(std::string_view text) const;
  // How many letters at the end of the text may be the start of one.
  size_t UnfinishedAtEnd(std::string_view text) const;

 private:
  std::string Replace(std::string_view text, size_t least_letters) const;

  std::vector<std::string> values_;  // The longest first.
  std::vector<std::string> command_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_SECRETS_SECRETS_H_
