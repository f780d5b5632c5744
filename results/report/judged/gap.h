#ifndef GLITCHWATCH_RESULTS_REPORT_JUDGED_GAP_H_
#define GLITCHWATCH_RESULTS_REPORT_JUDGED_GAP_H_

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frame/result.h"

namespace glitchwatch {

// A part of a test that was not judged. Everything between a test's first and last frame that is in
// no gap was, by every inspector.
struct Gap {
  enum class Cause : uint8_t {
    // What the user asked for, or what is the nature of the input. A test can pass with these.
    kSkipped,
    kNotPlay,
    kMasked,
    kNotRun,
    kOtherPlay,  // Its event decides whether the test passes.
    kHidden,     // Behind an event, which decides too. Only a history needs these.
    kByShots,    // A game with no replay is compared by its shots.
    kUnread,     // Text that is in none of the languages that were read.
    // It cannot pass with any of these.
    kError,
    kMissing,
    kNoBaseline,
    kNoPlay,
    kTooSmall,
    kUnfit,
    kLost,
    kFlaky,
  };

  Cause cause = Cause::kLost;
  std::string what;                     // Words that follow the test's name.
  std::vector<std::string> inspectors;  // With none, it is a gap for all of them.
  double from = -HUGE_VAL;              // The times of its first and last frame.
  double to = HUGE_VAL;
  Region region;

  bool BarsAPass() const { return cause >= Cause::kError; }
  bool IsFor(std::string_view inspector) const;

  bool operator==(const Gap&) const = default;
};

// As it is stored.
std::string_view CauseName(Gap::Cause cause);
std::optional<Gap::Cause> ParseCause(std::string_view name);

// Null if there is none.
const Gap* FindGap(std::span<const Gap> gaps, Gap::Cause cause);

// Where and when something could be seen, and by what.
struct Sight {
  std::string_view inspector;
  double from = 0;
  double to = 0;
  Region region;
};

// The gap that hid it, wholly or in good part. Null if it was judged.
const Gap* GapOver(std::span<const Gap> gaps, const Sight& sight);

// What an event of the picture may hide of another bug. Nothing for any other event.
std::optional<Gap> HiddenBy(const Sight& event);

// The seconds up to `time` that were spent on loading screens and menus.
double SecondsNotPlayed(std::span<const Gap> gaps, double time);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_JUDGED_GAP_H_
