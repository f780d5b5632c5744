#ifndef GLITCHWATCH_DETECT_INSPECTORS_INSPECTOR_H_
#define GLITCHWATCH_DETECT_INSPECTORS_INSPECTOR_H_

#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "base/text/settings.h"
#include "detect/events/event_tracker.h"
#include "detect/inspectors/fade.h"
#include "frame/allowances.h"

namespace glitchwatch {

// One frame, as inspectors see it.
struct FrameSample {
  const Score& score;  // Its number and times, and what the network made of it.
  const Allowances& allowances;
  const Image& picture;   // Gray and small, with masked parts painted over.
  const Image* previous;  // The same of the frame before. Null after a cut.
  const Fade& fade;       // As of this frame.
  std::optional<Sound> sound;
  // Gray and at most 960 pixels a side. Both are null unless the frame came with a second image.
  const Image* shadowed;
  const Image* unshadowed;
};

// All that an inspector remembers of one stream. It is empty at the start and after a cut, and
// moves with the stream to another server, so keep it to a few dozen numbers.
using InspectorState = std::vector<double>;

// Calls `use` with the state as a struct of doubles, which start as zeros, and keeps its changes.
template <typename Numbers, typename Use>
auto WithState(InspectorState& state, Use use) {
  Numbers numbers = {};
  state.resize(sizeof numbers / sizeof(double));
  std::memcpy(&numbers, state.data(), sizeof numbers);
  auto result = use(numbers);
  std::memcpy(state.data(), &numbers, sizeof numbers);
  return result;
}

// Whether a game may do on purpose what an inspector finds. If so, training and marks can excuse
// it.
enum class OnPurpose : uint8_t {
  kNever,
  kHoldingAPicture,  // Such as a pause. An excuse is for the picture that is held.
  kLeavingAPicture,  // Such as a cut to black. An excuse is for the place that it came at.
};

// A rule: it judges frames one after another, and knows of no other inspector. One object serves
// every stream, from any thread.
//
// Each file NAME.cc in rules/ defines rules::NAME::Make, which reads the section [NAME] of the
// configuration and returns an inspector. docs/architecture.md walks through writing one.
class Inspector {
 public:
  virtual ~Inspector() = default;

  virtual Finding Inspect(const FrameSample& sample, InspectorState& state) const = 0;

  // How long frames must be fine to end a streak.
  virtual double quiet_seconds() const { return kQuietSeconds; }

  virtual OnPurpose on_purpose() const { return OnPurpose::kNever; }

  // Whether a model finds the same. The rule is then not asked while the model reports a bug.
  virtual bool yields_to_model() const { return false; }
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_INSPECTOR_H_
