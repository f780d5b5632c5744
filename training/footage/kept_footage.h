#ifndef GLITCHWATCH_TRAINING_FOOTAGE_KEPT_FOOTAGE_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_KEPT_FOOTAGE_H_

#include <string>

#include "training/footage/footage.h"

namespace glitchwatch {

// A model remembers a little of its footage, as H.264 at its own size, so that it can be adapted to
// new levels and keep most of the old. docs/formats.md describes the bytes.

// An even sample of about `seconds`. Half comes from `remembered`, if that holds anything, and none
// from its copies in `footage`.
absl::StatusOr<std::string> EncodeKeptFootage(const Footage& footage, const Footage& remembered,
                                              const ModelSpec& spec, double seconds);

// Empty for an empty memory.
absl::StatusOr<Footage> DecodeKeptFootage(std::string_view memory, const ModelSpec& spec);

// Repeats the remembered clips until they are about a third of what is learned from.
void MixIn(Footage remembered, Footage& footage);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_KEPT_FOOTAGE_H_
