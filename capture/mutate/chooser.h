#ifndef GLITCHWATCH_CAPTURE_MUTATE_CHOOSER_H_
#define GLITCHWATCH_CAPTURE_MUTATE_CHOOSER_H_

#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "base/random.h"
#include "capture/link/mutation_board.h"

namespace glitchwatch {

std::string_view KindName(const GwMutation& mutation);

// Chooses what to break among the things that a frame is drawn with. So a thing is chosen as often
// as it is seen, whatever its size. What has shown nowhere, or has shown often, is tried less.
class MutationChooser {
 public:
  explicit MutationChooser(uint64_t seed) : random_(seed) {}

  // Nothing if none of them can be broken.
  std::optional<GwMutation> Choose(std::span<const GwThing> things);
  void Learn(const GwMutation& mutation, bool showed);
  // It has crashed or hung the game. No mutation of its kind touches its things again.
  void Ban(const GwMutation& mutation);
  bool IsBanned(const GwMutation& mutation) const;

 private:
  using Target = std::pair<int32_t, uint32_t>;  // A kind or a sort, and a thing's number.
  struct Tries {
    float shown = 0;
    float unseen = 0;

    float Hope() const { return (1 + shown) / (1 + shown + unseen); }
  };

  float WeightOf(int32_t kind, const GwThing& thing) const;

  Random random_;
  std::map<Target, Tries> of_things_;  // By any kind, for one that is hidden shows under none.
  std::map<Target, Tries> of_mutations_;
  std::array<Tries, kGwMutationKinds> of_kinds_;
  std::set<Target> banned_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_MUTATE_CHOOSER_H_
