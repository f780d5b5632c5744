#include "eval/comparison.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"

namespace glitchwatch {

ModelComparison Compare(const Evaluation& before, const Evaluation& after) {
  ModelComparison comparison;
  const auto add = [&](std::string measure, std::optional<double> old, std::optional<double> now,
                       double allowed_fall) {
    if (old.has_value() && now.has_value())
      comparison.rows.push_back({std::move(measure), *old, *now, *now < *old - allowed_fall});
  };
  add("Mean AUC", before.mean_auc, after.mean_auc, 0.02);
  for (size_t i = 0; i < before.kinds.size(); ++i)
    add("AUC of " + before.kinds[i].name, before.kinds[i].auc, after.kinds[i].auc, 0.1);
  const RateFigures& old = before.rates.front();
  const RateFigures& now = after.rates.front();
  add("Share of bugs caught", old.caught, now.caught, 0.1);
  if (before.clean_minutes > 0) {
    // Counts of rare events vary by about their square root.
    const auto alarms = static_cast<double>(old.false_alarms);
    const double expected =
        std::max(alarms, now.thresholds.false_alarms_per_hour * after.clean_minutes / 60);
    const auto count = static_cast<double>(now.false_alarms);
    comparison.rows.push_back(
        {"False alarms", alarms, count, count > expected + 1 + 2 * std::sqrt(expected)});
    // One endless event would count as a single alarm.
    const double flagged = old.clean_share_in_events.value_or(0);
    const double flagged_now = now.clean_share_in_events.value_or(0);
    comparison.rows.push_back(
        {"Share of clean play flagged", flagged, flagged_now, flagged_now > flagged + 0.05});
  }
  return comparison;
}

bool ModelComparison::Worse() const { return std::ranges::any_of(rows, &Row::worse); }

std::vector<std::string> ModelComparison::Table() const {
  std::vector<std::string> lines = {absl::StrFormat("%-32s %8s %8s", "", "Old", "New")};
  for (const Row& row : rows)
    lines.push_back(absl::StrFormat("%-32s %8.3g %8.3g%s", row.measure, row.before, row.after,
                                    row.worse ? "  worse" : ""));
  lines.emplace_back(Worse() ? "The new model is worse." : "The new model is no worse.");
  return lines;
}

}  // namespace glitchwatch
