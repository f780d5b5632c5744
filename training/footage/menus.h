#ifndef GLITCHWATCH_TRAINING_FOOTAGE_MENUS_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_MENUS_H_

#include <span>
#include <vector>

#include "frame/image.h"
#include "frame/masks.h"
#include "frame/tracing.h"

namespace glitchwatch {

// Finds what a game lays over the picture when it stops on purpose, such as its pause menu: what
// two of the stills share, and play does not show. So the HUD is never part of one, and under one
// frame of `play` in fifty shows any one menu. No two stills may be the same picture.
std::vector<Tracing> FindMenus(std::span<const Tracing> stills, std::span<const Image* const> play,
                               const Masks& masks);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_MENUS_H_
