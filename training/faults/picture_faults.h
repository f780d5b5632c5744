#ifndef GLITCHWATCH_TRAINING_FAULTS_PICTURE_FAULTS_H_
#define GLITCHWATCH_TRAINING_FAULTS_PICTURE_FAULTS_H_

#include <span>
#include <vector>

#include "base/random.h"
#include "models/networks/example.h"
#include "opencv2/core/types.hpp"

namespace glitchwatch {

// Gives RGB pictures made-up faults of the kinds that a broken asset or draw call makes.
class AssetFaultMaker {
 public:
  // `pictures` are a sample of the game, all of one size.
  explicit AssetFaultMaker(std::span<const Image* const> pictures);

  // `elsewhere` is another moment of the game. Thread-safe.
  ColourExample Add(const Image& picture, const Image& elsewhere, Random& random) const;

  // A fault that looks like play, and can be told only beside the clean views: a thing that is gone
  // or has moved, or light, fog or colour that is lost or wrong. Thread-safe.
  ColourExample AddPlausible(const Image& picture, Random& random) const;

 private:
  // A box about something that stays in one place, with sides of at least twice `least`.
  cv::Rect AboutAFixture(cv::Size picture, float least, Random& random) const;

  // The running sum, over the pixels, of how sharp the mean picture is. Scenery blurs away in that
  // mean, and what stays in one place, such as the HUD, does not.
  std::vector<double> fixtures_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FAULTS_PICTURE_FAULTS_H_
