#ifndef GLITCHWATCH_PROJECT_INIT_NEW_TESTS_H_
#define GLITCHWATCH_PROJECT_INIT_NEW_TESTS_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "project/play/project_tests.h"

namespace glitchwatch {

// What became of the tests that had no baseline.
struct NewTests {
  int exact = 0;                                // Each of these plays the same frames every time,
  int loose = 0;                                // or with its camera a tick out,
  int noisy = 0;                                // or with parts that differ, which were learned.
  double seconds = 0;                           // Of all those.
  std::map<std::string, std::string> unsteady;  // The others, each with why. They have no baseline.
  std::set<std::string> strayed;      // Those of them that ran well, and only played another way.
  bool none_is_steady = false;        // Of all the project's tests.
  std::vector<std::string> findings;  // What the build showed as it is, for a person to see.
};

// Gives each test that has no baseline its first, from the build as it is. Tests that have one are
// left alone, here and by the next function. Both can be stopped, and called again.
absl::Status ApproveNewTests(const Project& project, const Progress& progress);

// Plays those tests until each has passed, and learns what differs between its runs as its noise.
absl::StatusOr<NewTests> SettleNewTests(const Project& project, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_INIT_NEW_TESTS_H_
