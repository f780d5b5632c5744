#ifndef GLITCHWATCH_TRAINING_COLOUR_FIXTURES_H_
#define GLITCHWATCH_TRAINING_COLOUR_FIXTURES_H_

#include <span>
#include <vector>

#include "models/appearance/colour_network.h"

namespace glitchwatch {

// The patches whose mean feature stands out most from those about them, with a level of 1.
// `ignored` is by patch.
std::vector<Fixture> FindFixtures(std::span<const PatchReading* const> views,
                                  const Appearance& appearance, std::span<const uint8_t> ignored);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_COLOUR_FIXTURES_H_
