#ifndef GLITCHWATCH_CAPTURE_SECRETS_SECRET_MARKS_H_
#define GLITCHWATCH_CAPTURE_SECRETS_SECRET_MARKS_H_

#include <set>
#include <span>
#include <string>
#include <vector>

namespace glitchwatch {

// Where the secrets are in a command. They are known by the names that they are given under.
struct SecretMarks {
  std::vector<std::vector<bool>> letters;  // For each word, whether each letter is a secret's.
  std::set<std::string> values;            // As the game gets them, without a shell's quotes.
  std::set<std::string> variables;         // Those of a shell that a secret is taken from.

  static SecretMarks Of(std::span<const std::string> command);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_SECRETS_SECRET_MARKS_H_
