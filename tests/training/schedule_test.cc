#include "training/loop/schedule.h"

#include "tests/support/expect.h"

namespace glitchwatch {
namespace {

// A step needs a fifth of a second of two cores, and gets `share` of them. Returns the steps taken.
int RunSchedule(Schedule& schedule, double share) {
  int steps = 0;
  for (; !schedule.IsOver(); ++steps) schedule.NoteStep(0.2 / share, 0.4);
  return steps;
}

TEST(Schedule, WithNoDeadlineABusyMachineDoesNoLessWork) {
  const Schedule::Options options = {.seconds = 60, .fewest_steps = kFewestSteps, .cores = 2};
  Schedule idle(options, 0, 0);
  Schedule busy(options, 0, 0);
  EXPECT_NEAR(RunSchedule(idle, 1), 300, 1);
  EXPECT_GT(RunSchedule(busy, 0.1), 200);
  Must(busy.CheckEnough());
}

TEST(Schedule, ADeadlineOnABusyMachineFailsUntilRunsHaveAddedUp) {
  const Schedule::Options options = {
      .seconds = 240, .deadline = true, .fewest_steps = kFewestSteps, .cores = 2};
  Schedule idle(options, 0, 0);
  RunSchedule(idle, 1);
  Must(idle.CheckEnough());
  Schedule starved(options, 0, 0);
  RunSchedule(starved, 0.03);
  EXPECT_TRUE(Fails(starved.CheckEnough(), "of the 100 steps that are needed"));

  Schedule busy(options, 0, 0);
  const int steps = RunSchedule(busy, 0.25);
  EXPECT_TRUE(Fails(busy.CheckEnough(), "the machine is busy"));
  Schedule again(options, steps, busy.work_seconds());
  RunSchedule(again, 0.25);
  Must(again.CheckEnough());
}

TEST(Schedule, ASlowMachineWithNoDeadlineStillTakesEnoughSteps) {
  Schedule schedule({.seconds = 1, .fewest_steps = kFewestSteps, .cores = 2}, 0, 0);
  EXPECT_EQ(RunSchedule(schedule, 1), kFewestSteps);
}

}  // namespace
}  // namespace glitchwatch
