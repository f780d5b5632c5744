#ifndef GLITCHWATCH_TESTS_SUPPORT_EXPECT_H_
#define GLITCHWATCH_TESTS_SUPPORT_EXPECT_H_

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "gtest/gtest.h"

namespace glitchwatch {

// Each throws on an error, which fails the test with the error's message.
inline void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}
template <typename T>
T Must(absl::StatusOr<T> result) {
  Must(result.status());
  return *std::move(result);
}

// Waits for what another thread or process is about to do. The limit only keeps a test from
// hanging.
template <typename Condition>
bool Eventually(Condition holds) {
  for (const absl::Time deadline = absl::Now() + absl::Minutes(2); absl::Now() < deadline;
       absl::SleepFor(absl::Milliseconds(20))) {
    if (holds()) return true;
  }
  return false;
}

inline testing::AssertionResult Contains(std::string_view text, std::string_view part) {
  if (absl::StrContains(text, part)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << text.substr(0, 2000) << "' lacks '" << part << "'";
}

inline testing::AssertionResult Fails(const absl::Status& status, std::string_view message) {
  if (status.ok())
    return testing::AssertionFailure() << "succeeded instead of failing with '" << message << "'";
  return Contains(status.message(), message);
}
template <typename T>
testing::AssertionResult Fails(const absl::StatusOr<T>& result, std::string_view message) {
  return Fails(result.status(), message);
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TESTS_SUPPORT_EXPECT_H_
