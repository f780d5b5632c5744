#ifndef GLITCHWATCH_PROJECT_INIT_INIT_OUTCOME_H_
#define GLITCHWATCH_PROJECT_INIT_INIT_OUTCOME_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "project/init/new_tests.h"

namespace glitchwatch {

// What one `init` has made, and measured.
struct InitOutcome {
  // Of the faults of one kind that were put into the game, and that nothing learned from.
  struct Catch {
    int caught = 0;
    int tried = 0;
  };

  ProjectFolder folder;
  ProjectSettings settings;
  int64_t tests = 0;
  std::string explored;  // In words. Empty if this call did not explore.
  NewTests new_tests;
  std::map<std::string, std::string> set_aside;  // Replays that make no test, each with why.
  bool became_free_play = false;                 // Since none of them repeats.
  std::map<std::string, Catch> catches;          // By kind of fault.
  std::string no_faults;  // Why the game could not be broken. Each of these may be empty.
  std::string no_model;   // Why training failed.

  // Whether there are tests, and each can be judged.
  bool IsReady() const { return tests > 0 && new_tests.unsteady.empty(); }

  // What the project covers and would catch, what it lacks, and what to do next.
  std::vector<std::string> Lines() const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_INIT_INIT_OUTCOME_H_
